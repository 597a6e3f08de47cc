import type { MatchRecord, Write } from "../../match/stored.ts";
import type { Entry } from "../../rules/journal.ts";
import { SNAPSHOT_FORMAT } from "../../rules/machine.ts";
import type { FinalOutcome } from "../../rules/state.ts";
import type { Store } from "../../store/store.ts";

export const move = (n: number): Entry => ({ type: "move", seat: n % 2, move: { n }, id: n });

export function roster(phase: "lobby" | "playing" | "over", players: string[]) {
  const seats = players.map((player) => ({
    player,
    name: player.toUpperCase(),
    bot: player.startsWith("bot"),
    left: false,
  }));
  return { phase, seats };
}

/** Creates a match that is being played, and has no entries yet. */
export function creation(id: string, players = ["ann", "bob"], more: Partial<MatchRecord> = {}) {
  const record: MatchRecord = {
    id,
    createdAt: 1000,
    header: { game: "duel", version: 1, options: {}, secret: `secret of ${id}` },
    creator: players[0] ?? "",
    creatorWatches: false,
    private: false,
    table: "",
    matchmakingKey: "",
    ratable: true,
    starts: "full",
    ...more,
  };
  return { id, epoch: 1, first: 0, entries: [], record, roster: roster("playing", players) };
}

export function moveAt(id: string, first: number, epoch = 1): Write {
  return { id, epoch, first, entries: [move(first)] };
}

export function arenaCreation(id: string, more: Partial<MatchRecord> = {}) {
  return creation(id, undefined, { arena: true, ...more });
}

/** One more entry, and a snapshot that takes the place of the whole journal. */
export function cutAt(id: string, first: number) {
  const snapshot = { format: SNAPSHOT_FORMAT, entries: first + 1, state: `{"after":${first}}` };
  return { ...moveAt(id, first), snapshot, cut: true as const };
}

interface How extends Partial<NonNullable<Write["ending"]>> {
  players?: string[];
  outcome?: Partial<FinalOutcome>;
  /** The seats that are out. */
  left?: number[];
}

/** Without `places`, the winners share the first and all others the second. */
export function ending(id: string, first: number, how: How = {}): Write {
  const { players = ["ann", "bob"], outcome, left = [], ...more } = how;
  const result = { outcome: { winners: [0], reason: "won", ...outcome }, world: "hash" };
  const places = players.map((_, seat) => (result.outcome.winners.includes(seat) ? 1 : 2));
  const over = roster("over", players);
  for (const seat of left) over.seats[seat].left = true;
  const end = { result, rated: true, at: 2000, places, ...more };
  return { ...moveAt(id, first), roster: over, ending: end };
}

/** Stores a whole match. */
export async function playOn(store: Store, id: string, how: How = {}, record = {}) {
  await store.append(creation(id, how.players, record));
  await store.append(ending(id, 0, how));
  await store.close(id, 1);
}
