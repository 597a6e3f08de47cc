// Blames a match only during a call of its code in which the process has grown, or is told to exit.
// So a kill or a power cut at any other moment, even in an endless loop, counts against nobody.
import { workerData } from "node:worker_threads";
import { blameIn } from "../../store/kills.ts";
import { MODES, type Watch } from "./witness.ts";

const LOOK_MS = 20;
const LOOKS_BEFORE_REST = 50;
const GROWTH_BYTES = 16 * 1024 * 1024;
/** The guard tries a call again that it has cut off, and the process has by then grown already. */
const SUSPECT_MS = 10_000;
const RETRY_MS = 1000;

const { place, call, id, mode, blamed } = workerData as Watch;
const blame = await blameIn(place);
const current = (): number => Atomics.load(call, 0);
const currentMatch = (): string => Buffer.from(id.slice(0, call[1])).toString();

/** False once the process is ending. It costs a fraction of what a timer does. */
function sleep(ms: number): boolean {
  Atomics.wait(mode, 0, MODES.watching, ms);
  return Atomics.load(mode, 0) !== MODES.ending;
}

function restUntilCall(): void {
  Atomics.compareExchange(mode, 0, MODES.watching, MODES.resting);
  if (current() === 0) Atomics.wait(mode, 0, MODES.resting);
  Atomics.compareExchange(mode, 0, MODES.resting, MODES.watching);
}

async function blameDuring(number: number, match: string): Promise<void> {
  // A store that is away cannot be told.
  const takeBack = await blame(match).catch(() => undefined);
  while (current() === number) if (!sleep(LOOK_MS) && current() === number) leave();
  while (takeBack) {
    try {
      return await takeBack();
    } catch {
      if (!sleep(RETRY_MS)) return;
    }
  }
}

function leave(): never {
  Atomics.store(blamed, 0, 1);
  Atomics.notify(blamed, 0);
  process.exit();
}

let [seen, before, idleLooks] = [0, 0, 0];
let suspect = { match: "", until: 0 };
while (sleep(LOOK_MS)) {
  const number = current();
  if (number === 0 && ++idleLooks % LOOKS_BEFORE_REST === 0) restUntilCall();
  if (number === 0) continue;
  const [match, bytes] = [currentMatch(), process.memoryUsage.rss()];
  if (number !== seen) [seen, before] = [number, bytes];
  // The id is whole if the same call was under way before and after it was read.
  else if (current() === number) {
    const hasGrown = bytes - before > GROWTH_BYTES;
    if (hasGrown || (match === suspect.match && performance.now() < suspect.until)) {
      await blameDuring(number, match);
    }
    if (hasGrown) suspect = { match, until: performance.now() + SUSPECT_MS };
  }
}
if (current() !== 0) await blame(currentMatch()).catch(() => undefined);
leave();
