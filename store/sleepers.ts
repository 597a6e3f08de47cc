import { EARLIEST_WAKE_MS } from "../match/due.ts";
import type { MatchRecord } from "../match/stored.ts";
import type { ListedMatch, SeatSummary } from "../schema/api.ts";
import type { Claim } from "./claims.ts";
import type { StoreClock } from "./clock.ts";
import { parseOr } from "./journal.ts";
import { query, queryOne, type Database, type Work } from "./sql.ts";
import type { Claimed, Sleepers } from "./store.ts";

/**
 * A match is woken ahead of its deadline by this much for each match that falls due in the next
 * minute. That is about twice what waking one costs, so a crowd is awake by the time it is due.
 */
const HEAD_START_MS = 2;

interface SleeperParts {
  database: Database;
  clock: StoreClock;
  /** Ends a `SELECT` whose rows no other process may take meanwhile. */
  locking: string;
  /** Runs a statement that marks matches as this process's, and reads those that it has marked. */
  take(marking: (claim: Claim) => Work<unknown[]>): Promise<Claimed[]>;
}

const TAKE = `UPDATE open_matches SET owner = $1, claim = $2, epoch = epoch + 1,
  table_key = NULL, listed = NULL`;

export function sleepersIn({ database, clock, locking, take }: SleeperParts): Sleepers {
  async function countDue(until: number): Promise<number> {
    const text = `SELECT count(*) AS count FROM (
      SELECT 1 FROM open_matches WHERE owner = 'asleep' AND wake_at <= $1 LIMIT $2) due`;
    const most = EARLIEST_WAKE_MS / HEAD_START_MS;
    return (await database.run(queryOne<{ count: number }>(text, until, most)))!.count;
  }

  return {
    async wake(id) {
      const row = await database.run(
        queryOne<{ owner: string; aside: number | null }>(
          `SELECT owner, (SELECT 1 FROM set_aside WHERE match_id = $1) AS aside
           FROM open_matches WHERE id = $1`,
          id,
        ),
      );
      if (!row) return "closed";
      if (row.owner !== "asleep") return row.owner === "" && row.aside ? "set aside" : "held";
      const [match] = await take(({ owner, mark }) =>
        query(`${TAKE} WHERE id = $3 AND owner = 'asleep' RETURNING id`, owner, mark, id),
      );
      return match ?? "held";
    },

    async wakeDue(limit) {
      const soon = await countDue(clock.now() + EARLIEST_WAKE_MS);
      const until = clock.now() + soon * HEAD_START_MS;
      if (soon === 0 || (await countDue(until)) === 0) return [];
      return take(({ owner, mark }) =>
        query(
          `WITH due AS MATERIALIZED (
             SELECT id FROM open_matches WHERE owner = 'asleep' AND wake_at <= $3
             ORDER BY wake_at LIMIT $4 ${locking})
           ${TAKE} WHERE id IN (SELECT id FROM due) RETURNING id`,
          owner,
          mark,
          until,
          limit,
        ),
      );
    },

    async asleepAtTable(table) {
      const text = `SELECT id FROM open_matches WHERE table_key = $1 LIMIT 1`;
      return (await database.run(queryOne<{ id: string }>(text, table)))?.id;
    },

    async listedAsleep(limit) {
      const text = `SELECT listed FROM open_matches WHERE listed IS NOT NULL
        ORDER BY wake_at DESC LIMIT $1`;
      const rows = await database.run(query<{ listed: string }>(text, limit));
      return rows.flatMap(({ listed }) => parseOr<ListedMatch | []>(listed, []));
    },

    async countAsleep() {
      const text = `SELECT count(*) AS count FROM open_matches WHERE owner = 'asleep'`;
      return (await database.run(queryOne<{ count: number }>(text)))!.count;
    },

    async asleep(limit) {
      const rows = await database.run(
        query<{ id: string; record: string; seats: string; wake_at: number | null }>(
          `SELECT id, record::text AS record, seats::text AS seats, wake_at FROM (
             SELECT id, wake_at FROM open_matches WHERE owner = 'asleep'
             ORDER BY wake_at NULLS LAST LIMIT $1) soonest
           JOIN matches USING (id) ORDER BY wake_at NULLS LAST`,
          limit,
        ),
      );
      return rows.map(({ id, record, seats, wake_at }) => ({
        id,
        game: parseOr<Partial<MatchRecord>>(record, {}).header?.game ?? "",
        seats: parseOr<SeatSummary[]>(seats, []).map(({ name }) => name),
        wakesInMs: wake_at === null ? null : wake_at - clock.now(),
      }));
    },
  };
}
