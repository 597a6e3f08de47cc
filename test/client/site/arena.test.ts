import assert from "node:assert/strict";
import { matchMaker } from "@colyseus/core";
import { PHONE } from "../../support/browser.ts";
import { roomOf } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";
import {
  beforeEachTick,
  button,
  changeWorld,
  drawn,
  swallow,
  useSite,
  withoutBots,
} from "./site.ts";

const games = ["blobs", "scarabs"].map(
  (name) => new URL(`../../../examples/${name}/game.ts`, import.meta.url),
);

describe("the real-time examples on the site", () => {
  const site = useSite({ games });

  /** The game's match as soon as it is in play, which may be long before a page shows it. */
  const opening = (name: string) =>
    until(async () => {
      const [listed] = await matchMaker.query({ name });
      const room = listed && roomOf(listed.roomId);
      return room?.driver?.match.machine.state.phase === "playing" ? room : undefined;
    }, 90_000).then((room) => room!);

  it("go from Play straight into an arena, sell an upgrade, and offer the board and a new life", async () => {
    const guest = await site.guest("Ann");
    const page = await site.newPage(guest);
    await page.goto("/");
    const [{ driver, roomId }] = await Promise.all([
      opening("blobs").then((room) => withoutBots(room.driver).then(() => room)),
      page.locator("[data-game=blobs]").getByRole("link", { name: "Play", exact: true }).click(),
    ]);
    await drawn(page);
    assert.equal(await page.locator(".countdown").count(), 0);
    const state = () => driver.match.machine.state as any;
    const seatOf = ({ id }) => state().seats.findIndex(({ player, out }) => player === id && !out);
    const seat = seatOf(guest);
    changeWorld(driver, ({ blobs }) => (blobs[seat].mass = 199));
    await page.getByRole("button", { name: "Swim faster" }).click();
    await until(() => state().world.kits[seat].fins === 1);

    const hunter = await site.guest("Hunter");
    await hunter.joinById(roomId);
    await until(() => seatOf(hunter) >= 0);
    swallow(driver, seatOf(hunter), seat);
    const row = page.locator(".next-life tr[aria-current=true]");
    assert.match(await row.innerText(), /^1\s+Ann\s+\d{3}\s+1$/);
    await page.getByRole("link", { name: "Play again" }).click();
    await page.locator(".blobs .shop").waitFor();
    assert.equal(await page.locator(".next-life").count(), 0);
    assert.equal(state().world.kits[seatOf(guest)].fins, 0);
  });

  it("let a beetle choose its team, and run by key and by touch", async () => {
    const page = await site.newPage(await site.guest("Ann"), PHONE);
    await page.goto("/play/scarabs", { waitUntil: "commit" });
    const { driver } = await opening("scarabs");
    const me = () => (driver.match.machine.state.world as any).beetles[0];
    // The bots stand still for as long as teams are being chosen.
    beforeEachTick(driver, (world) => (world.pause = 300));
    await page.locator(".teams .carnelian").tap();
    await until(() => me().team === "carnelian");

    // On a phone the court's x points up.
    const start = { ...me() };
    await page.keyboard.down("ArrowUp");
    await until(() => me().x > start.x + 1);
    await page.keyboard.up("ArrowUp");
    const touch = await page.context().newCDPSession(page);
    for (const [type, x] of [
      ["touchStart", 250],
      ["touchMove", 150],
    ] as const) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y: 450 }] });
    }
    await until(() => me().y < start.y - 1);
    await touch.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
    // The rest after a flick is too short to poll for.
    let hasFlicked = false;
    beforeEachTick(driver, ({ beetles }) => (hasFlicked ||= beetles[0].rest > 0));
    await button(page, "Flick").dispatchEvent("pointerdown");
    await until(() => hasFlicked);
  });
});
