// Blames a match only during a call of its code in which the process has grown. So a kill or a power
// cut at any other moment, even in an endless loop, counts against nobody.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { blameIn } from "../../store/kills.ts";
import type { Watch } from "./witness.ts";

const LOOK_MS = 20;
const GROWTH_BYTES = 16 * 1024 * 1024;
/** The guard tries a call again that it has cut off, and the process has by then grown already. */
const SUSPECT_MS = 10_000;
const RETRY_MS = 1000;

const { place, call, id } = workerData as Watch;
const blame = await blameIn(place);
const current = (): number => Atomics.load(call, 0);
const watch = { isOn: true };

async function blameDuring(number: number, match: string): Promise<void> {
  // A store that is away cannot be told.
  const takeBack = await blame(match).catch(() => undefined);
  while (current() === number) await sleep(LOOK_MS);
  while (takeBack) {
    try {
      return await takeBack();
    } catch {
      if (!watch.isOn) return;
      await sleep(RETRY_MS);
    }
  }
}

parentPort!.once("message", () => (watch.isOn = false));

let [seen, before, latest] = [0, 0, process.memoryUsage.rss()];
let suspect = { match: "", until: 0 };
while (watch.isOn) {
  await sleep(LOOK_MS);
  const bytes = process.memoryUsage.rss();
  // The id is read first. It is whole if the same call was under way before and after.
  const match = Buffer.from(id.slice(0, call[1])).toString();
  const number = current();
  if (number !== seen) [seen, before] = [number, latest];
  else if (number !== 0) {
    const hasGrown = bytes - before > GROWTH_BYTES;
    if (hasGrown || (match === suspect.match && performance.now() < suspect.until)) {
      await blameDuring(number, match);
    }
    if (hasGrown) suspect = { match, until: performance.now() + SUSPECT_MS };
  }
  latest = bytes;
}
process.exit();
