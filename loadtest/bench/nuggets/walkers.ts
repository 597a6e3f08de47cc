import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import { seededRandom } from "../../../rules/index.ts";
import { Chart } from "../../../games/nuggets/rules/chart.ts";
import { pathOf, STEP_KEYS } from "../../../games/nuggets/rules/grid.ts";
import type { Own, Shared } from "../../../games/nuggets/rules/rules.ts";

const KEY_MS = 100;

export type NuggetsRoom = Room<unknown, { shared: Shared; own: Map<string, Own> }>;

/** Holds a direction for a while, as people do, and never wastes a key on a wall. */
export function walker(room: NuggetsRoom, seat: number, seed: string): () => Promise<unknown> {
  const random = seededRandom(seed, seat);
  const chart = new Chart(room.state.shared);
  const own = room.state.own.get(String(seat))!;
  chart.update(own.seen);
  let key = random.pick(STEP_KEYS);
  return () => {
    chart.update(own.seen);
    const open = STEP_KEYS.filter((step) => pathOf(chart, own.places[seat], step).length > 0);
    if (!open.includes(key) || random.int(6) === 0) key = random.pick(open);
    return room.request("move", { move: { key } });
  };
}

/** Each presses ten keys a second until the time or the match is over. Counts those that were taken. */
export async function pressKeys(walkers: (() => Promise<unknown>)[], ms: number): Promise<number> {
  const began = performance.now();
  const presses: Promise<unknown>[] = [];
  let [taken, over] = [0, false];
  for (let key = 0; !over; key++) {
    const dueMs = (key * KEY_MS) / walkers.length;
    if (dueMs >= ms) break;
    const waitMs = began + dueMs - performance.now();
    if (waitMs > 0) await sleep(waitMs);
    presses.push(
      walkers[key % walkers.length]().then(
        () => taken++,
        () => (over = true),
      ),
    );
  }
  await Promise.all(presses);
  return taken;
}
