import type { Awaiting } from "./clock.ts";
import { query, type Work } from "./sql.ts";
import type { Waiting } from "./store.ts";

interface TurnRow {
  id: string;
  origin: number | null;
  paused_at: number | null;
  due_at: number | null;
  awaited: string;
}

/** `unfiled` gives a match's turn if that is newer than its row. */
export function* turnsOf(
  player: string,
  now: number,
  unfiled?: (id: string) => Awaiting | undefined,
): Work<Map<string, Waiting>> {
  const rows = yield* query<TurnRow>(
    `SELECT id, origin, paused_at, due_at, awaited
     FROM members JOIN open_matches ON id = match_id WHERE player = $1`,
    player,
  );
  return new Map(
    rows.map((row) => {
      const [origin, dueAt, seats] = unfiled?.(row.id) ?? [row.origin, row.due_at, row.awaited];
      const waiting: Waiting = {
        awaited: seats === "anyone" ? seats : (seats.match(/\d+/g) ?? []).map(Number),
      };
      if (origin !== null && dueAt !== null) {
        waiting.msLeft = Math.max(0, origin + dueAt - (row.paused_at ?? now));
      }
      return [row.id, waiting];
    }),
  );
}
