// The calls that the application has yet to hear, in the table `calls`. A row is written with the
// commit that causes it: one for a match's end, one for each score in an arena, and one for each
// player's latest reminder. A reminder that has been heard has no `due_at`, and stays while its
// match could still repeat that commit.

import type { Reminder } from "../match/stored.ts";
import type { MatchEndEvent, ScoreEvent, TurnEvent } from "../server/application/hooks.ts";
import { query, queryOne, type Database, type Work } from "./sql.ts";

export type StoredHook = "onTurn" | "onMatchEnd" | "onScore";

export interface Call {
  match: string;
  hook: StoredHook;
  /** Empty for a match's end. A score's has a space, which no player's id has. */
  player: string;
  /** The hook's argument, as JSON. */
  event: string;
  /** How long the journal was. With `event`, it tells a reminder from the one that replaces it. */
  entries: number;
  /** This one included. */
  attempts: number;
}

/** Neither `postpone` nor `settle` touches a reminder that has replaced the given one. */
export interface Outbox {
  /** Up to `limit` that are due at `now`. No process is given them again before `until`. */
  take(hook: StoredHook, now: number, until: number, limit: number): Promise<Call[]>;
  postpone(call: Call, until: number): Promise<void>;
  /** The application has heard it. */
  settle(call: Call): Promise<void>;
  /** Makes all of them due. */
  release(hook: StoredHook): Promise<void>;
  size(hook: StoredHook): Promise<number>;
}

const ADD = `INSERT INTO calls (match_id, player, hook, event, entries, attempts, due_at)
  VALUES ($1, $2, $3, $4, $5, 0, 0)`;
const DROP = `DELETE FROM calls WHERE match_id = $1 AND player = $2`;

/** The row holds the whole event, since the match may be pruned before it is delivered. */
export function* announceEnd(event: MatchEndEvent): Work {
  yield* query(ADD, event.id, "", "onMatchEnd", JSON.stringify(event), 0);
}

export function* announceScore(event: ScoreEvent): Work {
  yield* query(ADD, event.id, `life ${event.life}`, "onScore", JSON.stringify(event), 0);
}

/** The same reminder at the same length of the journal is a repeat, and changes nothing. */
export function* remind(id: string, entries: number, { player, deadline, over }: Reminder): Work {
  if (over) return void (yield* query(DROP, id, player));
  yield* query(
    `${ADD} ON CONFLICT (match_id, player) DO UPDATE SET
       event = excluded.event, entries = excluded.entries, attempts = 0, due_at = 0
     WHERE calls.event <> excluded.event OR calls.entries <> excluded.entries`,
    id,
    player,
    "onTurn",
    JSON.stringify({ id, player, deadline } satisfies TurnEvent),
    entries,
  );
}

export function* dropReminders(id: string): Work {
  yield* query(`DELETE FROM calls WHERE match_id = $1 AND hook = 'onTurn'`, id);
}

function* schedule({ match, player, event, entries }: Call, dueAt: number | null): Work {
  yield* query(
    `UPDATE calls SET due_at = $5
     WHERE match_id = $1 AND player = $2 AND event = $3 AND entries = $4 AND due_at IS NOT NULL`,
    match,
    player,
    event,
    entries,
    dueAt,
  );
}

/** `locking` ends a `SELECT` whose rows no other process may take meanwhile. */
export function outboxIn(database: Database, locking: string): Outbox {
  const change = async (work: Work<unknown>): Promise<void> => void (await database.transact(work));
  return {
    async take(hook, now, until, limit) {
      const due = `FROM calls WHERE hook = $1 AND due_at <= $2`;
      // Asked first, so that an idle server takes no write lock.
      if (!(await database.run(queryOne(`SELECT 1 ${due} LIMIT 1`, hook, now)))) return [];
      return database.transact(
        query<Call>(
          `WITH due AS MATERIALIZED (
             SELECT match_id, player ${due} ORDER BY due_at LIMIT $4 ${locking})
           UPDATE calls SET attempts = attempts + 1, due_at = $3
           WHERE (match_id, player) IN (SELECT match_id, player FROM due)
           RETURNING match_id AS "match", hook, player, event::text AS event, entries, attempts`,
          hook,
          now,
          until,
          limit,
        ),
      );
    },
    postpone: (call, until) => change(schedule(call, until)),
    settle: (call) =>
      change(call.hook === "onTurn" ? schedule(call, null) : query(DROP, call.match, call.player)),
    release: (hook) =>
      change(query(`UPDATE calls SET due_at = 0 WHERE hook = $1 AND due_at > 0`, hook)),
    async size(hook) {
      const text = `SELECT count(*) AS size FROM calls WHERE hook = $1 AND due_at IS NOT NULL`;
      return (await database.run(queryOne<{ size: number }>(text, hook)))!.size;
    },
  };
}
