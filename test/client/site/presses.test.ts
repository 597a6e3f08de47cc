import assert from "node:assert/strict";
import { connect } from "../../../client/index.ts";
import { blobs } from "../../../examples/blobs/game.ts";
import { SIZE } from "../../../examples/blobs/rules.ts";
import { blackjack, nuggets, wolf } from "../../../games/index.ts";
import { cardName } from "../../../games/blackjack/view/card-face.ts";
import { roomOf, take } from "../../support/rooms.ts";
import { startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";
import { button, drawn, patient, sees, useSite, withoutBots } from "./site.ts";

const BLOBS = new URL("../../../examples/blobs/game.ts", import.meta.url);
const PHONE = { viewport: { width: 375, height: 553 }, hasTouch: true };
const CORRIDOR = `${".".repeat(40)}\n`;
const LONG_PAUSE = `{
  const now = performance.now.bind(performance);
  performance.now = () => now() + 1500;
}`;

describe("the games on the site", function () {
  this.timeout(180_000);
  const site = useSite({ games: [patient(blackjack), nuggets, wolf, BLOBS] });

  async function play(game: string, seats: number, options = {}, seed?: string, prepare?) {
    const { id, guests, rooms } = await startedMatch(site.server.url, game, seats, {
      options,
      seed,
    });
    const { driver } = roomOf(id);
    await prepare?.(driver);
    const page = await site.newPage(guests[0], PHONE);
    await page.goto(`/m/${id}`);
    await drawn(page);
    return { id, page, rooms, driver, state: () => driver.match.machine.state as any };
  }

  it("take a double tap on Insure for one move, and keep the result until the last card", async () => {
    const { id, page, state } = await play("blackjack", 1, { rules: "casino", rounds: 1 }, "i95");
    const usable = (name: string) => page.locator(`.bj-${name}[aria-disabled=false]`);
    await usable("bet").tap();
    const { x, y, width, height } = (await usable("insure").boundingBox())!;
    // The taps bear their own times, so that a slow machine cannot make two of them.
    const input = await page.context().newCDPSession(page);
    const began = Date.now();
    async function tap(afterMs: number) {
      const at = { x: x + width / 2, y: y + height - 10, timestamp: (began + afterMs) / 1000 };
      for (const type of ["mousePressed", "mouseReleased"] as const) {
        await input.send("Input.dispatchMouseEvent", {
          type,
          ...at,
          button: "left",
          clickCount: 1,
        });
        if (type === "mousePressed") await page.evaluate(LONG_PAUSE);
      }
    }
    await tap(0);
    await usable("hit").waitFor();
    await page.evaluate(`document.querySelector(".bj-hit").onclick = () => (window.struck = true)`);
    await tap(150);
    assert.ok(await page.evaluate("window.struck"));
    await usable("stand").tap();
    await until(() => state().outcome);
    assert.equal(state().world.players[0].hands[0].cards.length, 2);

    await page.goto(`/m/${id}?replay&t=2`);
    const dealers = page.getByRole("group", { name: "Dealer’s cards" }).getByRole("img");
    await dealers.and(page.getByLabel(cardName(state().world.dealer[1]))).waitFor();
    await page.getByLabel("Seen by").selectOption("0");
    await dealers.and(page.getByLabel(cardName("back"))).waitFor();
    await button(page, "Step forward").click();
    const tableWhenTold = await until(() =>
      page.evaluate(`/Game over|wins/.test(document.querySelector(".turn-bar").textContent) &&
        document.querySelector(".bj-summary").textContent`),
    );
    assert.match(tableWhenTold as string, /wins the match|match is over/);
  });

  it("check the salt of whoever salted last, after a rematch", async () => {
    const { id, page, driver } = await play("blackjack", 1, { rules: "casino" });
    await take(driver, { type: "halt", reason: "stopped" });
    await button(page, "Rematch").click();
    await until(() => !page.url().includes(id));
    await drawn(page);
    await roomOf(page.url().split("/").at(-1)!).halt("stopped");
    await button(page, "Check this shuffle").click();
    await sees(page, "Your salt went into the key.");
  });

  it("ask before Q quits Nuggets, then let the leaver watch, and rewind the minimap", async () => {
    const mapText = `${".".repeat(20)}#\n${" ".repeat(20)}#\n${".".repeat(20)}#\n`;
    const { id, page, rooms, driver, state } = await play("nuggets", 2, { mapText }, "1");
    await page.keyboard.press("q");
    await button(page, "Cancel").click();
    const walk = async (keys: string) => {
      for (const key of keys) await take(driver, { type: "move", seat: 0, move: { key } });
    };
    await walk("LJKh");
    const late = await (await site.guest("Late")).joinById(id);
    assert.equal(state().seats[0].out, undefined);
    await page.keyboard.press("q");
    await page.getByRole("dialog").getByRole("button", { name: "Quit" }).click();
    await page.getByTitle("Follow P1").waitFor();

    for (const room of [rooms[1], late]) await room.request("resign");
    const known = () =>
      page.locator(".nuggets-overview").evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((alpha, index) => index % 4 === 3 && alpha > 0).length;
      });
    await page.goto(`/m/${id}?replay&t=0&seat=0`);
    await drawn(page);
    const atFirst = await known();
    await button(page, "Go to the end").click();
    await until(async () => (await known()) > atFirst);
    await button(page, "Go to the start").click();
    await until(async () => (await known()) === atFirst);

    await page.getByLabel("Seen by").selectOption("2");
    await sees(page, "Late has not joined yet");
    await drawn(page);
    await page.getByRole("button", { name: "Whole map" }).click();
    assert.equal(await known(), 0);
  });

  it("let a finger quit Nuggets as Q does, so that the gold still wins", async () => {
    const { page, rooms, driver, state } = await play("nuggets", 2, { mapText: CORRIDOR }, "1");
    for (const key of "hH") await take(driver, { type: "move", seat: 0, move: { key } });
    const quit = page.locator(".nuggets").getByRole("button", { name: "Quit" });
    await quit.tap();
    await button(page, "Cancel").tap();
    assert.equal(state().seats[0].out, undefined);
    await quit.tap();
    await page.getByRole("dialog").getByRole("button", { name: "Quit" }).tap();
    await quit.waitFor({ state: "hidden" });
    await rooms[1].request("move", { move: { key: "Q" } });
    assert.deepEqual(state().outcome.winners, [0]);
  });

  it("leave Space to Wolf and to its replay once a button has been pressed, and close the menu on Escape", async () => {
    const { id, page, state } = await play("wolf", 1, { practice: true, enemies: 1 });
    await page.waitForSelector(".wolf-playing");
    const menu = button(page, "Seats, chat and menu");
    await menu.click();
    const { firedAt } = state().world.players[0].shot;
    await page.keyboard.down("Space");
    await until(() => state().world.players[0].shot.firedAt !== firedAt, 60_000);
    await page.keyboard.up("Space");
    assert.equal(await menu.getAttribute("aria-expanded"), "true");
    await page.keyboard.press("Escape");
    await page.locator(".side").waitFor({ state: "hidden" });

    await roomOf(id).halt("stopped");
    await page.getByRole("link", { name: "Replay" }).click();
    await button(page, "Go to the start").click();
    await page.getByLabel("Speed").selectOption("0.25");
    await page.keyboard.press("Space");
    await button(page, "Pause").waitFor();
  });

  it("stop a blob whose touch is cancelled", async () => {
    const { page, rooms, state } = await play("blobs", 2, {}, undefined, withoutBots);
    const watcher = await connect({
      url: site.server.url,
      token: (await site.guest("W")).token,
    }).join(blobs, rooms[0].roomId, { spectate: true });
    const x = () => watcher.view?.own?.blobs[0].x;
    const start = await until(x);
    const pond = page.locator(".blobs canvas");
    await pond.dispatchEvent("pointerdown", {
      pointerType: "touch",
      clientX: start < SIZE / 2 ? 370 : 5,
      clientY: 276,
    });
    await until(() => x() !== start);
    await pond.dispatchEvent("pointercancel", { pointerType: "touch" });
    // It rests for a whole second of the match's clock, long before it could reach the far bank.
    const places = new Map<number, number | undefined>();
    await until(() => {
      const second = Math.floor(state().world.ticks / 30);
      if (!places.has(second)) places.set(second, x());
      return places.has(second - 2) && places.get(second - 1) === places.get(second);
    });
    assert.ok(Math.abs(x()! - start) < SIZE / 2 - 50);
    watcher.leave();
  });

  it("say that Wolf is drawn only after its first frame", async () => {
    const guest = await site.guest("Slow");
    const page = await site.newPage(guest, PHONE);
    await page.addInitScript(`{
      let hasDrawn = false;
      WebGL2RenderingContext.prototype.drawElements = () => (hasDrawn = true);
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (bytes) {
        if (new TextDecoder().decode(bytes).includes("drawn")) window.told = { hasDrawn };
        send.call(this, bytes);
      };
    }`);
    await page.goto("/play/wolf");
    assert.deepEqual(await until(() => page.evaluate("window.told"), 60_000), { hasDrawn: true });
  });
});
