// How the example plays in real Chromium at 150 ms of round trip, with ±20 ms of jitter each way.
// Usage: npm run build && npm run bench -- blobs-chromium [SECONDS_PER_TRIAL]
import { setTimeout as sleep } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import type { Page } from "playwright-core";
import { SIZE, type Blob } from "../../../examples/blobs/rules.ts";
import type { MatchRoom } from "../../../rooms/match-room.ts";
import { secondsAsked } from "../rows.ts";
import { slowSite } from "../slow-site.ts";
import type { Drawn } from "./probe.ts";

/** In units of the pond, of which a pixel has about one: rounding, not a correction. */
const UNSEEN = 0.01;
const MOVING_SHARE = 0.95;
const viewport = { width: 800, height: 600 };

const seconds = secondsAsked(20);
const { server, browser } = await slowSite(new URL("probe.ts", import.meta.url));

/** The frames that a player draws during `play`, having started at this place. */
async function trial(
  game: string,
  start: Partial<Blob>,
  play: (page: Page) => Promise<void>,
): Promise<Drawn[]> {
  const page = await browser.newPage({ viewport });
  await page.goto(`${server.url}/play/${game}`);
  await page.waitForFunction(() => (globalThis as { drawn?: Drawn[] }).drawn?.length);
  const room = matchMaker.getLocalRoomById(page.url().split("/").at(-1)!) as MatchRoom;
  const world = room.driver.match.machine.state.world as { blobs: Blob[] };
  Object.assign(world.blobs[0], start, { id: -1 });
  await sleep(1500);
  await page.evaluate("drawn.length = 0");
  await play(page);
  const drawn = await page.evaluate<Drawn[]>("drawn");
  await page.close();
  return drawn;
}

function pairsOf(drawn: Drawn[]): [Drawn, Drawn][] {
  return drawn.slice(1).map((frame, index) => [drawn[index], frame]);
}

// Alone, the blob only ever starts and stops on its way to the right.
const alone = await trial("alone", { x: 0, y: SIZE / 2 }, async (page) => {
  const box = (await page.locator(".blobs canvas").boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  for (let press = 0; press < Math.min(2 * seconds, 40); press++) {
    await page.mouse.move(x + 150, y);
    await sleep(180 + ((press * 7) % 33));
    await page.mouse.move(x, y);
    await sleep(280);
  }
});
const stride = ([before, after]: Drawn[]): number => after.blobs[0].x - before.blobs[0].x;
const presses = pairsOf(alone).filter(([before, after]) => after.steered && !before.steered);
const answered = presses.filter((pair) => stride(pair) > UNSEEN).length;
const pulledBack = pairsOf(alone).filter((pair) => stride(pair) < -UNSEEN).length;

const crowd = await trial("crowd", { x: SIZE / 2, y: SIZE / 2 }, () => sleep(seconds * 1000));
const moves = pairsOf(crowd).flatMap(([before, after]) =>
  Object.entries(after.blobs).flatMap(([seat, { id, x, y }]) => {
    const was = before.blobs[seat];
    return seat === "0" || was?.id !== id ? [] : x !== was.x || y !== was.y;
  }),
);
const moving = moves.filter(Boolean).length / moves.length;

console.table({
  "frames a second": Math.round((1000 * crowd.length) / (crowd.at(-1)!.atMs - crowd[0].atMs)),
  presses: presses.length,
  "shown in the next frame": answered,
  "frames alone": alone.length,
  "pulled back": pulledBack,
  "other blobs drawn": moves.length,
  "% that moved": Number((100 * moving).toFixed(1)),
});
const met =
  answered > 0 && answered === presses.length && pulledBack === 0 && moving >= MOVING_SHARE;
console.log(
  "targets: every press shows in the next frame, nothing pulls back,",
  `and others move in ${100 * MOVING_SHARE}% of frames: ${met ? "met" : "missed"}`,
);
if (!met) process.exitCode = 1;
await browser.close();
await server.stop();
