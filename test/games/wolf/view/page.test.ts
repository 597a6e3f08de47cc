import assert from "node:assert/strict";
import { matchMaker } from "@colyseus/core";
import type { Page } from "playwright-core";
import { PLAYER_COLORS } from "../../../../games/wolf/view/draw/palette.ts";
import { turnBetween } from "../../../../games/wolf/rules/angles.ts";
import { distanceBetween } from "../../../../games/wolf/rules/geometry.ts";
import type { World } from "../../../../games/wolf/rules/world.ts";
import { buildSite, PHONE, useBrowser } from "../../../support/browser.ts";
import { testServer, type TestServer } from "../../../support/server.ts";
import { until } from "../../../support/until.ts";

/** Software WebGL pays for every pixel. */
const SMALL = { viewport: { width: 400, height: 300 } };
/** It would also take all the CPU that there is, and starve the other page. */
const FEW_FRAMES = `{
  const request = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), 100);
  window.cancelAnimationFrame = (id) => clearTimeout(id);
}`;
const PATIENCE_MS = 90_000;

const soon = <T>(condition: () => T) => until(condition, PATIENCE_MS);

/** The middle of all that the game's own canvas shows in a colour, in pixels. */
async function whereIs(page: Page, color: number) {
  await page.evaluate(`document.querySelector(".wolf-hud").hidden = true`);
  const png = [...(await page.screenshot({ timeout: PATIENCE_MS }))];
  await page.evaluate(`document.querySelector(".wolf-hud").hidden = false`);
  return page.evaluate(
    async ({ png, color }) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const { width, height } = picture;
      const pen = new OffscreenCanvas(width, height).getContext("2d")!;
      pen.drawImage(picture, 0, 0);
      const { data } = pen.getImageData(0, 0, width, height);
      let [x, y, count] = [0, 0, 0];
      for (let i = 0; i < width * height; i++) {
        if (((data[4 * i] << 16) | (data[4 * i + 1] << 8) | data[4 * i + 2]) !== color) continue;
        [x, y, count] = [x + (i % width), y + Math.floor(i / width), count + 1];
      }
      return { x: x / count, y: y / count };
    },
    { png, color },
  );
}

describe("Wolf in Chromium", function () {
  this.timeout(4 * PATIENCE_MS);
  const browser = useBrowser();
  let server: TestServer;
  before(async () => (server = await testServer({ site: await buildSite() })));
  after(() => server?.stop());

  async function open(mapText: string, enemies: number, ...screens: object[]) {
    const options = { mapText, enemies, practice: true };
    const id = await server.openMatch("wolf", { options, seed: "1" });
    const room: any = matchMaker.getLocalRoomById(id);
    const pages: Page[] = [];
    for (const screen of screens) {
      const page = await browser.newPage(screen);
      page.setDefaultTimeout(PATIENCE_MS);
      await page.addInitScript(FEW_FRAMES);
      await page.goto(`${server.url}/m/${id}`);
      const seats = pages.push(page);
      await soon(() => room.driver.match.machine.state.seats.length === seats);
    }
    await pages[0].getByRole("button", { name: /^Start/ }).click();
    for (const page of pages) await page.waitForSelector(".wolf-playing");
    // The world is a new object after each batch that the guard has undone.
    const player = (seat = 0) => (room.driver.match.machine.state.world as World).players[seat];
    return { pages, player };
  }

  async function hold(page: Page, key: string, done: () => unknown) {
    await page.keyboard.down(key);
    await soon(done);
    await page.keyboard.up(key);
  }

  it("has two pages kill an enemy, move, and see each other", async () => {
    const { pages, player } = await open("0 300 220", 12, SMALL, SMALL);
    await pages[0].keyboard.down("ArrowRight");
    await hold(pages[0], "Space", () => player(0).kills > 0);
    await pages[0].keyboard.up("ArrowRight");
    for (const page of pages) {
      await page.locator(".wolf-kills", { hasNotText: /^0$/ }).waitFor();
      assert.equal(await page.locator(".wolf-mate").count(), 2);
      await page.keyboard.press("v");
      await page.waitForSelector("[data-mode=top-down]");
    }

    for (const [seat, page] of pages.entries()) {
      const seen = () => whereIs(pages[1 - seat], PLAYER_COLORS[seat]);
      const from = { ...player(seat) };
      let drawn = await seen();
      while (Number.isNaN(drawn.x)) drawn = await seen();
      // From above, with the mouse over the view, the keys go by the screen.
      const way = player(seat).x > 150 ? -1 : 1;
      await page.mouse.move(200, 280);
      await hold(page, way > 0 ? "d" : "a", () => way * (player(seat).x - from.x) > 40);
      await soon(async () => way * ((await seen()).x - drawn.x) > 15);
    }
  });

  it("turns with a locked mouse, and stops for a key released while unfocused", async () => {
    const { pages, player: me } = await open("0 3000 3000", 1, SMALL);
    const [page] = pages;
    const from = { ...me() };
    // The headless shell floods a page with mouse events while it has the lock, so that is kept short.
    // Its first may take the click's 200 px back, which must not cancel this one.
    await page.evaluate(`document.addEventListener("pointerlockchange", () => {
      const move = new PointerEvent("pointermove", { pointerType: "mouse", movementX: 300 });
      document.pointerLockElement.dispatchEvent(move);
      document.exitPointerLock();
    }, { once: true })`);
    await page.mouse.click(200, 200);
    await soon(() => me().angle !== from.angle);

    await page.keyboard.down("w");
    await soon(() => distanceBetween(me(), from) > 10);
    // The page loses the focus, and so never hears of the key again.
    await page.evaluate(`dispatchEvent(new Event("blur"))`);
    // Inputs keep their order, so once this shot is fired all the earlier ones have counted.
    await hold(page, "Space", () => me().shot.reach > 0);
    const stopped = { ...me() };
    await hold(page, "ArrowLeft", () => Math.abs(turnBetween(stopped.angle, me().angle)) > 100);
    assert.deepEqual([me().x, me().y], [stopped.x, stopped.y]);
    assert.ok(
      Math.min(me().x, me().y, 3000 - me().x, 3000 - me().y) > 11,
      "only a wall stopped it",
    );
  });

  it("moves, turns and fires by touch", async () => {
    const { pages, player: me } = await open("0 600 600", 1, {
      ...PHONE,
      viewport: { width: 320, height: 560 },
    });
    const [page] = pages;
    const from = { ...me() };
    const session = await page.context().newCDPSession(page);
    const touch = (type: any, ...points: number[][]) => {
      const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
      return session.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await touch("touchStart", [70, 490], [250, 490]);
    await touch("touchMove", [70, 440], [280, 490]);
    await soon(() => distanceBetween(me(), from) > 10 && me().angle !== from.angle);
    await touch("touchEnd");
    assert.equal(me().shot.reach, 0);
    await page.tap(".wolf-zone-fire");
    await soon(() => me().shot.reach > 0);
  });
});
