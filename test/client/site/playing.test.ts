import assert from "node:assert/strict";
import { until } from "../../support/until.ts";
import { button, cubeMatch, lingering, sees, TOAST_MS, useSite } from "./site.ts";

describe("playing on the site", () => {
  // These are about the page around a game, and drawing in software is slow.
  const site = useSite({}, { webgl: "absent" });

  it("pairs two strangers, who chat, are rated and play again", async () => {
    const page = await site.newPage();
    await page.goto("/");
    await page.click("[data-game=tictactoe] >> text=Quick match");
    await sees(page, "Looking for players");
    await button(page, "Change your name").click();
    await page.getByLabel("Name", { exact: true }).fill("Ann");
    await button(page, "Save").click();
    await page.locator(".masthead").getByText("Ann").waitFor();

    const bob = await (await site.guest("Bob")).joinOrCreate("tictactoe");
    await until(async () => (await page.title()) === "Your turn · 3D tic-tac-toe · Roomwright");
    assert.equal(bob.state.seats[0].name, "Ann");
    await page.getByLabel("Say something").fill("Good luck");
    await page.keyboard.press("Enter");
    await until(() => bob.messages.some(({ body }) => body.text === "Good luck"));
    await bob.request("chat", { text: "Boo" });
    await button(page, "Mute Bob").click();
    await page.getByRole("log").getByText("Boo").waitFor({ state: "detached" });
    await button(page, "Unmute Bob").click();
    await page.getByRole("log").getByText("Boo").waitFor();

    await button(page, "Show it as text").click();
    await page.locator(".generic-view .prompt button").first().click();
    await sees(page, "Bob to move");
    await bob.request("move", { move: { x: 3, y: 2, z: 1 } });
    await bob.request("resign");
    await page.locator("#announcements").getByText("You win. By resignation").waitFor();
    const gain = Number(/\d+/.exec(await page.locator(".change.good").innerText())![0]);
    await bob.request("rematch");
    await button(page, "Accept the rematch").click();
    await page.waitForURL(`/m/${await until(() => bob.state.rematch)}`);
    await page.getByRole("button", { name: "Rename" }).waitFor();
    assert.deepEqual(await page.locator(".toasts p").allInnerTexts(), []);

    await page.click(".masthead .me");
    await sees(page, String(1000 + gain));
    await page.getByRole("link", { name: /With Bob.*Won/ }).waitFor();
    assert.equal(await button(page, "Older matches").count(), 0);
    await page.getByRole("link", { name: /tic-tac-toe.*1 win/ }).click();
    await sees(page, "Meet three different opponents");
  });

  it("offers a bot when nobody comes, and puts the unfinished match first", async () => {
    const page = await site.newPage();
    await page.clock.install();
    await page.goto("/g/tictactoe");
    await page.getByLabel("Size").selectOption("3");
    await page.getByLabel("Easy").check();
    await button(page, "Quick match").click();
    await sees(page, "Size: 3");
    await until(async () => {
      await page.clock.fastForward(3000);
      return button(page, "Play a bot instead").isVisible();
    });
    await button(page, "Play a bot instead").click();
    await sees(page, "Your turn");
    await page.click(".brand");
    await page.getByRole("link", { name: /With Easy bot.*Resume/ }).click();
    await sees(page, "Your turn");
  });

  it("frees the seat of someone who leaves a lobby", async () => {
    const host = await (await site.guest("Host")).create("blackjack", { table: "Friday" });
    const page = await site.newPage();
    await page.goto("/");
    await page.getByRole("link", { name: /Friday.*Join/ }).click();
    await until(() => host.state.seats.length === 2);
    await button(page, "Leave").click();
    await sees(page, "Pick a room.");
    await until(() => host.state.seats.length === 1);
  });

  it("shows no lobby to someone who was removed from it", async () => {
    const host = await (await site.guest("Host")).create("blackjack");
    const page = await site.newPage(await site.guest("Pest"));
    await page.goto(`/m/${host.roomId}`);
    await until(() => host.state.seats.length === 2);
    await sees(page, "At the table");
    await host.request("removeSeat", { seat: 1 });
    await sees(page, "You were removed from this match.");
    assert.equal(await page.getByRole("list", { name: "Seats" }).count(), 0);
  });

  it("keeps a match that ended unseen on the front page, until its result has been seen", async () => {
    const guests = [await site.guest("Away"), await site.guest("Here")];
    await cubeMatch(guests, 7);
    const page = await site.newPage(guests[0]);
    await page.goto("/");
    await sees(page, "Ended while you were away");
    await page.getByRole("link", { name: /With Here.*Won/ }).click();
    await sees(page, "Share moment");
    await page.click(".brand");
    await sees(page, "Pick a room.");
    assert.equal(await page.getByText("Ended while you were away").count(), 0);
  });

  it("lets anyone watch a public match, and shows chat that is out of sight", async () => {
    const { rooms } = await cubeMatch([await site.guest("Cat"), await site.guest("Dan")], 0);
    const page = await site.newPage(undefined, { viewport: { width: 390, height: 600 } });
    await page.addInitScript(lingering(TOAST_MS));
    await page.goto("/");
    await page.getByRole("link", { name: /Cat and Dan.*Watch/ }).click();
    await sees(page, "You are watching");
    await rooms[0].request("move", { move: { x: 0, y: 0, z: 0 } });
    await sees(page, "Dan to move");
    await rooms[1].request("chat", { text: "Hmm" });
    await page.locator(".toasts").getByText("Dan: Hmm").waitFor();
  });

  it("carries an identity to another device, and asks before replacing one", async () => {
    const first = await site.newPage(await site.guest("Eve"));
    await first.goto("/");
    await first.click(".masthead .me");
    await button(first, "Play on another device").click();
    const link = await first.getByLabel("Your secret link").inputValue();

    const fresh = await site.newPage();
    await fresh.goto(link.slice(0, -5));
    await sees(fresh, "This link does not work");
    await fresh.goto(link);
    await sees(fresh, "You now play as Eve");
    assert.equal(new URL(fresh.url()).hash, "");

    const used = await site.newPage(await site.guest("Fay"));
    await used.goto(link);
    await button(used, "Become Eve").click();
    await used.locator(".masthead").getByText("Eve").waitFor();
  });

  it("makes a new guest of someone whose token the server does not know", async () => {
    const page = await site.newPage({ ...(await site.guest("Gus")), token: "from.another.server" });
    await page.goto("/");
    await page.click("[data-game=oneleft] >> text=Invite friends");
    await sees(page, "This server no longer knows Gus");
    await sees(page, "Free seat");
  });

  it("says when the server has a notice, cannot save or does not answer", async () => {
    const { roomServices, store } = site.server.service;
    const page = await site.newPage();
    await page.clock.install();
    await page.goto("/g/oneleft");
    await sees(page, "Nobody is waiting");
    const comesToSay = (text: string, says = true) =>
      until(async () => {
        await page.clock.fastForward(5000);
        return (await page.locator(".notices").getByText(text).isVisible()) === says;
      });
    const trouble = store.trouble.bind(store);
    try {
      roomServices.notice = "Back at noon";
      store.trouble = () => "the disk is full";
      await comesToSay("Back at noon");
      await comesToSay("cannot save matches");
    } finally {
      roomServices.notice = "";
      store.trouble = trouble;
    }
    await page.context().setOffline(true);
    await comesToSay("does not answer");
    await page.context().setOffline(false);
    await comesToSay("The server", false);
  });
});
