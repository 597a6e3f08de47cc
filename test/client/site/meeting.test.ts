import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { holdCountdown } from "../../support/countdown.ts";
import { roomOf, take } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";
import { button, cubeMatch, sees, useSite } from "./site.ts";

const idOf = (page: Page) => /\/m\/([\w-]+)/.exec(page.url())![1];

describe("meeting on the site", () => {
  // These are about the page around a game, and drawing in software is slow.
  const site = useSite({}, { webgl: "absent" });

  async function nameTable(name: string) {
    const page = await site.newPage();
    await page.goto("/g/oneleft");
    await page.getByText("Table name, privacy and seed").click();
    await page.getByLabel("Table name").fill(name);
    return page;
  }

  it("joins a private table by Enter and by Invite friends, and keeps strangers out", async () => {
    const first = await nameTable("Attic");
    await first.keyboard.press("Enter");
    await sees(first, "Free seat");
    const stranger = await (await site.guest("Sam")).joinOrCreate("oneleft", { table: "Attic" });
    assert.notEqual(stranger.roomId, idOf(first));
    const link = await first.getByLabel("Link for watching").inputValue();
    assert.match(link, new RegExp(`/m/${idOf(first)}\\?watch$`));
    const second = await nameTable("attic");
    await button(second, "Invite friends").click();
    await sees(first, "Your turn");
    assert.equal(idOf(second), idOf(first));
  });

  it("keeps one search through Back, and pairs it with someone who came meanwhile", async () => {
    const page = await site.newPage();
    await page.goto("/");
    const ids = new Set<string>();
    for (let attempt = 0; attempt < 2; attempt++) {
      await page.click("[data-game=tictactoe] >> text=Quick match");
      await sees(page, "Looking for players");
      ids.add(idOf(page));
      await page.goBack();
    }
    assert.equal(ids.size, 1);
    await until(() => roomOf([...ids][0]).driver.match.visitors.length === 0);
    const waiting = await (await site.guest("Wes")).joinOrCreate("tictactoe");
    await page.getByRole("link", { name: /Resume/ }).click();
    await until(() => waiting.state.phase === "playing");
    await sees(page, "Wes to move");
  });

  it("takes someone who watches the replay along to the rematch, and says who has left", async () => {
    const guests = [await site.guest("Ann"), await site.guest("Bob")];
    const { id, rooms } = await cubeMatch(guests, 7, { private: true });
    const page = await site.newPage(guests[0]);
    await page.goto(`/m/${id}`);
    await page.getByRole("link", { name: "Replay" }).click();
    await sees(page, "Share moment");
    assert.equal((await rooms[1].request("rematch")).id, undefined);
    await button(page, "Accept the rematch").click();
    await page.waitForURL(`/m/${await until(() => rooms[1].state.rematch)}`);

    const next = await guests[1].joinById(rooms[1].state.rematch);
    await until(() => next.state.phase === "playing");
    await next.request("resign");
    await button(page, "Rematch").click();
    await sees(page, "Rematch offered");
    await next.leave();
    await sees(page, "Bob has left.");
    await page.getByRole("link", { name: "Bob" }).click();
    await page.getByRole("heading", { name: "Bob" }).waitFor();
  });

  it("says that an abandoned lobby has closed", async () => {
    const { roomId } = await (await site.guest("Gone")).create("oneleft", { private: true });
    await roomOf(roomId).halt("abandoned");
    const page = await site.newPage();
    await page.goto(`/m/${roomId}`);
    await sees(page, "This table has closed");
  });

  it("holds Wolf until its renderer has come, and tells of a lost seat and of bots left", async () => {
    const guest = await site.guest("Wolfie");
    const host = await guest.create("wolf", { options: { practice: true } });
    await host.request("addBot", {});
    const { driver } = roomOf(host.roomId);
    holdCountdown(driver.match);
    const page = await site.newPage();
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await page.route(/first-person/, (route) => released.then(() => route.continue()));
    await page.goto(`/m/${host.roomId}`);
    await sees(page, "Wolfie");
    await host.request("start");
    await sees(page, "The game is loading");
    release();
    await sees(page, "Starting in");

    await host.request("resign");
    await take(driver, { type: "leave", seat: 2, reason: "away" });
    await sees(page, "You were away for too long");
    await button(page, "End the match").click();
    await until(() => host.state.phase === "over");
  });

  it("shows a rename from another device, and signs that device out", async () => {
    const guest = await site.guest("Old");
    const [here, there] = [await site.newPage(guest), await site.newPage(guest)];
    await here.goto(`/p/${guest.id}`);
    await button(here, "Rename").click();
    await here.getByLabel("Name", { exact: true }).fill(" ");
    await here.keyboard.press("Enter");
    await sees(here, /^Enter a name\.$/);
    await here.getByLabel("Name", { exact: true }).fill("New");
    await here.keyboard.press("Enter");
    await here.locator(".masthead").getByText("New").waitFor();
    await there.goto("/g/oneleft");
    await there.locator(".masthead").getByText("New").waitFor();

    await button(here, "Play on another device").click();
    await sees(here, "Safari");
    await button(here, "Sign out other devices").click();
    await button(here, "Yes, sign them out").click();
    await sees(here, "Only the new link above works");
    await there.click(".brand");
    await sees(there, "New was signed out of this device");
  });

  it("shows which map will be played, and drops an error once it is mended", async () => {
    const page = await site.newPage();
    await page.goto("/g/nuggets");
    await page.locator("summary", { hasText: "Your own map" }).click();
    const empty = { name: "none.txt", mimeType: "text/plain", buffer: Buffer.from("\n") };
    await page.getByLabel("Upload: Your own map").setInputFiles(empty);
    await sees(page, "none.txt is empty");
    const [list, text] = [page.getByLabel("Map", { exact: true }), page.locator("textarea")];
    await text.fill("+---+\n|.x.|\n");
    assert.equal(await list.locator(":checked").innerText(), "Your own map");
    await button(page, "Invite friends").click();
    await page.locator(".starts").getByText("Line 2, column 3 of the map").waitFor();
    await text.fill("+----+\n|....|\n+----+\n\n\n");
    await sees(page, "3 rows, 6 columns");
    assert.equal(await page.locator(".refusal").count(), 0);
    await list.selectOption({ index: 0 });
    await sees(page, "This text is not used");
    await button(page, "Invite friends").click();
    await sees(page, "25 free seats");
  });

  it("counts each card's players, and offers One Left alone with no clock", async () => {
    const page = await site.newPage();
    await page.goto("/");
    await page.locator("[data-game=tictactoe]").getByText("1–8 players").waitFor();
    await page.locator("[data-game=oneleft]").getByText("1–2 players").waitFor();
    await page.click("[data-game=oneleft] >> text=Play alone");
    await sees(page, "Your turn");
    const { state } = roomOf(idOf(page));
    assert.deepEqual([state.seats.length, state.deadline], [1, 0]);
  });
});
