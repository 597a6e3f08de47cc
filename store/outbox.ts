// Ended matches that the application has yet to hear of. A row is written with the match's last
// commit, and deleted once `onMatchEnd` has succeeded.
import type { MatchEndEvent } from "../server/application/hooks.ts";
import { query, queryOne, type Database, type Work } from "./sql.ts";

export interface Outbox {
  /** Up to `limit` that are due at `now`. No process is given them again before `until`. */
  take(now: number, until: number, limit: number): Promise<Announcement[]>;
  postpone(match: string, until: number): Promise<void>;
  remove(match: string): Promise<void>;
  /** Makes all of them due. */
  release(): Promise<void>;
  size(): Promise<number>;
}

export interface Announcement {
  event: MatchEndEvent;
  /** This one included. */
  attempts: number;
}

/** The row holds the whole event, since the match may be pruned before it is delivered. */
export function* announce(event: MatchEndEvent): Work {
  const text = `INSERT INTO outbox (match_id, event, attempts, due_at) VALUES ($1, $2, 0, 0)`;
  yield* query(text, event.id, JSON.stringify(event));
}

export function outboxIn(database: Database): Outbox {
  const change = async (work: Work<unknown>): Promise<void> => void (await database.transact(work));
  return {
    async take(now, until, limit) {
      // Asked first, so that an idle server takes no write lock.
      const any = queryOne(`SELECT 1 FROM outbox WHERE due_at <= $1 LIMIT 1`, now);
      if (!(await database.run(any))) return [];
      // PostgreSQL checks the outer condition again on a row that another process has just taken.
      const rows = await database.transact(
        query<{ event: string; attempts: number }>(
          `UPDATE outbox SET attempts = attempts + 1, due_at = $2
           WHERE due_at <= $1 AND match_id IN (
             SELECT match_id FROM outbox WHERE due_at <= $1 ORDER BY due_at LIMIT $3)
           RETURNING event, attempts`,
          now,
          until,
          limit,
        ),
      );
      return rows.map((row) => ({ ...row, event: JSON.parse(row.event) as MatchEndEvent }));
    },
    postpone: (match, until) =>
      change(query(`UPDATE outbox SET due_at = $2 WHERE match_id = $1`, match, until)),
    remove: (match) => change(query(`DELETE FROM outbox WHERE match_id = $1`, match)),
    release: () => change(query(`UPDATE outbox SET due_at = 0 WHERE due_at > 0`)),
    async size() {
      const text = `SELECT count(*) AS size FROM outbox`;
      return Number((await database.run(queryOne<{ size: number }>(text)))!.size);
    },
  };
}
