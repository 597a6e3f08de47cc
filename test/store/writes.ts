import type { MatchRecord, Write } from "../../match/stored.ts";
import type { Entry } from "../../rules/journal.ts";
import type { FinalOutcome } from "../../rules/state.ts";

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

export function ending(
  id: string,
  first: number,
  { players = ["ann", "bob"], outcome = {} as Partial<FinalOutcome>, rated = true, at = 2000 } = {},
): Write {
  const result = { outcome: { winners: [0], reason: "won", ...outcome }, world: "hash" };
  return { ...moveAt(id, first), roster: roster("over", players), ending: { result, rated, at } };
}
