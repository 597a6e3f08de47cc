// Matches that are in the store before a scenario's server starts.
import type { Entry } from "../../../rules/journal.ts";
import { openStore } from "../../../store/open.ts";
import { MOST_PILLARS, openRoom } from "../hard-maps.ts";
import { addMatch, key, ticks } from "../replays.ts";

/** One player's keys on the largest map, which the rules can play again. */
function walk(n: number): Entry {
  if (n === 0) return { type: "join", player: "walker", name: "Walker" };
  return n === 1 ? { type: "start" } : { type: "move", seat: 0, move: { key: "hl"[n % 2] } };
}

function answer(n: number): Entry {
  if (n < 2) return { type: "join", player: `runner-${n}`, name: "Runner" };
  return n === 2 ? { type: "start" } : { type: "move", seat: (n - 3) % 2, move: { answer: 1 } };
}

const FINISHED = {
  round: [1000, answer, { game: "marathon" }],
  keys: [378_000, key],
  hour: [7200, ticks],
  walk: [4000, walk, { game: "nuggets", options: { map: "", mapText: openRoom(0, MOST_PILLARS) } }],
} as const;

export function finished(name: keyof typeof FINISHED): (data: string) => Promise<string[]> {
  return async (data) => {
    const store = await openStore({ data });
    const [length, entryAt, header] = FINISHED[name];
    const id = await addMatch(store, length, entryAt, header);
    // Or the server would open its room again.
    await store.close(id, 1);
    await store.shutdown();
    return [id];
  };
}
