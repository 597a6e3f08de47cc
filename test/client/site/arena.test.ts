import assert from "node:assert/strict";
import { PHONE } from "../../support/browser.ts";
import { roomOf } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";
import { button, drawn, useSite } from "./site.ts";

const games = ["blobs", "scarabs"].map(
  (name) => new URL(`../../../examples/${name}/game.ts`, import.meta.url),
);

describe("the real-time examples on the site", () => {
  const site = useSite({ games });
  const stateAt = (url: string) => roomOf(url.split("/").at(-1)!).driver.match.machine.state as any;

  it("go from Play straight into an arena, sell an upgrade, and offer the board and a new life", async () => {
    const guest = await site.guest("Ann");
    const page = await site.newPage(guest);
    await page.goto("/");
    await page
      .locator("[data-game=blobs]")
      .getByRole("link", { name: "Play", exact: true })
      .click();
    await drawn(page);
    assert.equal(await page.locator(".countdown").count(), 0);
    const { world, seats } = stateAt(page.url());
    const seatNow = () => seats.findIndex(({ player, out }) => player === guest.id && !out);
    const seat = seatNow();
    world.blobs[seat].mass = 199;
    await page.getByRole("button", { name: "Swim faster" }).click();
    await until(() => world.kits[seat].fins === 1);

    const hunter = seats.findIndex(({ bot, out }) => bot && !out);
    Object.assign(world.blobs[hunter], world.blobs[seat], { mass: 900 });
    const row = page.locator(".next-life tr[aria-current=true]");
    assert.match(await row.innerText(), /^1\s+Ann\s+\d{3}\s+1$/);
    await page.getByRole("link", { name: "Play again" }).click();
    await page.locator(".blobs .shop").waitFor();
    assert.equal(await page.locator(".next-life").count(), 0);
    assert.equal(stateAt(page.url()).world.kits[seatNow()].fins, 0);
  });

  it("let a beetle choose its team, and run by key and by touch", async () => {
    const page = await site.newPage(await site.guest("Ann"), PHONE);
    await page.goto("/play/scarabs");
    await page.waitForURL("**/m/*");
    const world = await until(() => stateAt(page.url()).world, 45_000);
    const [me] = world.beetles;
    // The bots stand still for as long as teams are being chosen.
    Object.defineProperty(world, "pause", { get: () => 600, set() {} });
    await page.locator(".teams .carnelian").tap();
    await until(() => me.team === "carnelian");

    // On a phone the court's x points up.
    const start = { ...me };
    await page.keyboard.down("ArrowUp");
    await until(() => me.x > start.x + 1);
    await page.keyboard.up("ArrowUp");
    const touch = await page.context().newCDPSession(page);
    for (const [type, x] of [
      ["touchStart", 250],
      ["touchMove", 150],
    ] as const) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y: 450 }] });
    }
    await until(() => me.y < start.y - 1);
    await touch.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
    await button(page, "Flick").dispatchEvent("pointerdown");
    await until(() => me.rest > 0);
  });
});
