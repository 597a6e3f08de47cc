import assert from "node:assert/strict";
import { tictactoe } from "../../../games/index.ts";
import { PHONE } from "../../support/browser.ts";
import { startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";
import { button, cubeMatch, drawn, sees, useSite } from "./site.ts";

const example = (name) => new URL(`../../../examples/${name}/game.ts`, import.meta.url);
const named = (name) => `\u2068${name}\u2069`;
const KEEP_SOCKET = `window.WebSocket = class extends WebSocket {
  constructor(...parts) { super(...parts); window.socket = this; }
}`;
const STALL = new URL("../../fixtures/stall.ts", import.meta.url);
const PICNIC = new URL("../../fixtures/picnic.ts", import.meta.url);

describe("questions and undo on the site", function () {
  this.timeout(180_000);
  const site = useSite({
    games: [
      tictactoe,
      PICNIC,
      example("connect-four"),
      example("hearts"),
      example("rookery"),
      example("big-top"),
      STALL,
    ],
  });

  async function open(id, guest, screen = PHONE) {
    const page = await site.newPage(guest, screen);
    await page.addInitScript(KEEP_SOCKET);
    await page.goto(`m/${id}`);
    await drawn(page);
    return page;
  }

  it("takes a pick of two, an undo, a form and a pass in the generic view, and replays them", async () => {
    const { id, guests } = await startedMatch(site.server.url, "picnic", 2);
    const page = await open(id, guests[0]);
    const log = page.getByRole("log", { name: "What has happened" });
    async function pack(...things) {
      await page.getByRole("heading", { name: `Pack two things for ${named("P1")}` }).waitFor();
      assert.ok(await button(page, "Pick 2 more").isDisabled());
      for (const thing of things) await button(page, thing).tap();
      await page.locator(".prompt").getByRole("timer").waitFor();
      await button(page, "Confirm").tap();
    }
    await page.getByRole("row", { name: /P1 0$/ }).waitFor();
    await pack("olives", "figs", "bread");
    await log.getByText(`${named("P0")} packs bread and figs`).waitFor();
    await button(page, "Undo").tap();
    await pack("cheese", "olives");
    await log.getByText(`${named("P0")} packs cheese and olives`).waitFor();
    assert.doesNotMatch(await log.innerText(), /figs/);

    await page.getByLabel("Place").fill("<b>");
    await button(page, "Submit").tap();
    await sees(page, "Fill in “Miles”.");
    await page.getByLabel("Miles").fill("12");
    await button(page, "Submit").tap();
    await log.getByText("Off to <b>, 12 miles away").waitFor();
    await button(page, `Send ${named("P1")}`).waitFor();
    await button(page, "Pass").press("Enter");
    await sees(page, "You win");

    await page.goto(`m/${id}?replay`);
    const moves = page.locator(".moves li span:last-child");
    await moves.first().waitFor();
    const listed = ["figs, bread", "undo", "cheese, olives", "place <b>, miles 12", "pass"];
    assert.deepEqual(await moves.allInnerTexts(), listed);
    await page.getByLabel("Seen by").selectOption({ index: 1 });
    await moves.nth(1).click();
    await sees(page, `Pack two things for ${named("P1")}`);
    assert.ok(await button(page, "figs").isDisabled());
  });

  it("takes a turn's actions in the generic view, keeps a draft through others, and lists them", async () => {
    const { id, guests, rooms } = await startedMatch(site.server.url, "stall", 2);
    const page = await open(id, guests[0]);
    await page.getByLabel("Price").fill("3");
    await page.getByRole("group", { name: "Buy" }).getByText("Two apples").tap();
    await until(() => rooms[1].state.shared.bought === 2);
    await button(page, "Submit").tap();
    await until(() => rooms[1].state.shared.price === 3);
    await button(page, "Shut the stall").tap();
    await page.getByRole("group", { name: "Accept" }).waitFor();
    await rooms[1].request("move", { move: { action: "end" } });
    await page.getByRole("link", { name: "Replay" }).tap();
    const moves = page.locator(".moves li span:last-child");
    await moves.first().waitFor();
    assert.deepEqual(await moves.allInnerTexts(), [
      "buy: Two apples",
      "offer: price 3",
      "Shut the stall",
      "Shut the stall",
    ]);
  });

  it("shows a bought card in the ring before it is cleared, live and in the replay", async () => {
    const { id, guests, rooms } = await startedMatch(site.server.url, "big-top", 2);
    const page = await open(id, guests[0]);
    await page.evaluate(`new MutationObserver(() => {
      window.rang ||= document.querySelector(".ring")?.textContent.includes("Sweeper");
    }).observe(document.body, { subtree: true, childList: true })`);
    const cleared = page.locator(".spent", { hasText: "Sweeper" });
    await page.locator("[data-legal][data-piece=Sweeper]").tap();
    await cleared.waitFor();
    assert.equal(await page.evaluate("window.rang"), true);

    await rooms[1].request("resign");
    await page.getByRole("link", { name: "Replay" }).tap();
    await page.locator(".moves").waitFor();
    await drawn(page);
    await page.evaluate("window.rang = false");
    await page.locator(".moves").getByText("buy: Sweeper").tap();
    await cleared.waitFor();
    assert.equal(await page.evaluate("window.rang"), true);
  });

  it("keeps a pick and a half-typed answer through a reconnection", async () => {
    const { id, guests } = await startedMatch(site.server.url, "picnic", 2);
    const page = await open(id, guests[0]);
    async function reconnect() {
      const opened = page.waitForEvent("websocket");
      await page.evaluate("socket.close()");
      await opened;
      await page.locator(".meter[data-link=online]").waitFor();
    }
    await button(page, "figs").tap();
    await reconnect();
    await button(page, "bread").tap();
    await button(page, "Confirm").tap();
    await page.getByLabel("Place").fill("The ri");
    await reconnect();
    await page.keyboard.type("ver");
    await page.getByLabel("Miles").fill("2");
    await button(page, "Submit").tap();
    await sees(page, "packs bread and figs");
    await sees(page, "Off to The river, 2 miles away");
  });

  it("drops a half-typed answer when its time is up, though the same is asked again", async () => {
    const { id, guests } = await startedMatch(site.server.url, "toasts", 2);
    const field = (await open(id, guests[0])).getByLabel("Answer", { exact: true });
    await field.fill("To absent fr");
    await until(async () => (await field.inputValue()) === "");
  });

  it("hides none of Rookery's seats or choices in a box on a small phone", async () => {
    for (const seats of [3, 6]) {
      const { id, guests } = await startedMatch(site.server.url, "rookery", seats);
      const page = await open(id, guests[0], { ...PHONE, viewport: { width: 375, height: 667 } });
      await button(page, "Peck 1 seed").waitFor();
      assert.equal(await page.getByRole("row").count(), 1 + seats);
      const clipping = await page
        .locator(".surface, .generic-view, .generic-view *")
        .evaluateAll((all) =>
          all
            .filter((box) => getComputedStyle(box).overflowY !== "visible")
            .filter((box) => box.scrollHeight > box.clientHeight + 2)
            .map((box) => box.outerHTML.slice(0, 80)),
        );
      assert.deepEqual(clipping, []);

      // Where there is no room, the box says so.
      await page.setViewportSize({ width: 667, height: 330 });
      if (seats === 6) await page.locator(".prompt .scroller[data-below]").waitFor();
    }
  });

  it("undoes in Connect Four at once, and after the reply only with consent", async () => {
    const { id, guests } = await startedMatch(site.server.url, "connect-four", 2);
    const [red, blue] = [await open(id, guests[0]), await open(id, guests[1])];
    const drop = (page, column) => page.locator(".connect-four button").nth(column).tap();
    const shows = (page, discs) =>
      until(async () => (await page.locator(".connect-four span:not(:empty)").count()) === discs);
    assert.ok(await button(red, "Undo").isDisabled());
    await drop(red, 0);
    await shows(blue, 1);
    await button(red, "Undo").tap();
    await shows(blue, 0);

    await drop(red, 3);
    await shows(blue, 1);
    await drop(blue, 4);
    await shows(red, 2);
    await button(red, "Undo").tap();
    await sees(blue, "P0 asks to undo a move.");
    await button(blue, "Allow").tap();
    await shows(red, 0);

    await drop(red, 1);
    await shows(blue, 1);
    await drop(blue, 1);
    await shows(red, 2);
    await button(red, "Undo").tap();
    await button(blue, "Decline").tap();
    await sees(red, "No undo: play goes on.");
    await shows(blue, 2);
  });

  it("takes a mark off the cube", async () => {
    const guests = [await site.guest("Crosses"), await site.guest("Noughts")];
    const { id } = await cubeMatch(guests, 2, { options: { clock: "5+3" }, private: true });
    const page = await open(id, guests[1]);
    const mark = page.locator('.cube-layers [aria-label*="You:"]');
    await mark.waitFor();
    await button(page, "Undo").tap();
    await mark.waitFor({ state: "detached" });
    await sees(page, "Your turn");
  });

  it("passes and plays at the Hearts table, where a bot plays on for whoever leaves", async () => {
    const guests = [await site.guest("Stayer"), await site.guest("Leaver")];
    const host = await guests[0].create("hearts");
    const leaver = await guests[1].joinById(host.roomId);
    for (const level of ["easy", "easy"]) await host.request("addBot", { level });
    await until(() => leaver.state.phase === "playing");
    await leaver.request("resign");
    const page = await open(host.roomId, guests[0]);
    await sees(page, "Resigned · a bot plays on");
    await sees(page, "Pass three cards to the left");
    const hand = page.getByRole("group", { name: "Your hand" }).getByRole("button");
    const names = () => hand.evaluateAll((all) => all.map((card) => card.ariaLabel!));
    const passed = (await names()).slice(-3);
    for (const name of passed) await button(page, name).tap();

    await page.locator(".status-line.mine").waitFor();
    const held = await names();
    assert.deepEqual([held.length, held.filter((name) => passed.includes(name))], [13, []]);
    const legal = hand.and(page.locator('[aria-disabled="false"]')).first();
    const name = (await legal.getAttribute("aria-label"))!;
    // The last card of a trick lies there only briefly.
    await page.evaluate(`new MutationObserver(() => {
      window.laid ||= document.querySelector('.trick [role=img][aria-label="${name}"]')?.checkVisibility();
    }).observe(document.body, { subtree: true, childList: true })`);
    await legal.dragTo(page.locator(".middle"));
    await until(() => page.evaluate("window.laid"));
    assert.equal(await hand.count(), 12);
    await button(page, "Last trick").waitFor();
    await page.reload();
    await button(page, "Last trick").tap();
    await page.locator(".past").getByRole("img", { name }).waitFor();
  });
});
