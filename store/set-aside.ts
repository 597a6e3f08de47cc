import type { MatchRecord } from "../match/stored.ts";
import type { Halt } from "../rules/journal.ts";
import { appendOf } from "./batches.ts";
import type { StoreClock } from "./clock.ts";
import { entriesIn, parseOr, type Run } from "./journal.ts";
import { dropReminders } from "./outbox.ts";
import { query, queryOne, type Database, type Work } from "./sql.ts";
import type { SetAsideMatch, SetAsideMatches } from "./store.ts";
import { applyWrite, closeMatch, type Roster } from "./writes.ts";

const MAX_REASON_LENGTH = 500;

/** Lets go of a match and stops its time. A match that was set aside before keeps its first date. */
export function* setAside(id: string, epoch: number, reason: string, now: number): Work {
  yield* query(
    `INSERT INTO set_aside (match_id, since, since_clock, reason)
     SELECT id, $3, $4, $5 FROM open_matches WHERE id = $1 AND epoch = $2
     ON CONFLICT (match_id) DO UPDATE SET reason = excluded.reason`,
    id,
    epoch,
    Date.now(),
    now,
    reason.slice(0, MAX_REASON_LENGTH).replaceAll("\0", ""),
  );
  const text = `UPDATE open_matches SET owner = '', paused_at = $3 WHERE id = $1 AND epoch = $2`;
  yield* query(text, id, epoch, now);
}

/** Ends a match with no rules and no journal. It must run in a transaction. */
function* end(id: string, reason: Halt, announced: boolean): Work<boolean> {
  const hold = yield* queryOne<{ epoch: number; length: number; ended: number }>(
    `UPDATE open_matches SET epoch = epoch + 1
     WHERE id = $1 AND owner = '' AND EXISTS (SELECT 1 FROM set_aside WHERE match_id = $1)
     RETURNING epoch, length, ended`,
    id,
  );
  if (!hold) return false;
  const { epoch, length, ended } = hold;
  const at = Date.now();
  const match = yield* readable(id);
  if (!ended && match) {
    const { seats, practice } = match;
    const result = { outcome: { winners: [], reason, halted: true as const }, world: "" };
    const append = appendOf({
      id,
      epoch,
      first: length,
      entries: [{ type: "halt", reason }],
      roster: { phase: "over", seats },
      ending: { result, rated: false, at, practice, announced },
    });
    yield* applyWrite(append, { owner: "", now: 0 });
  } else if (!ended) {
    // Nobody can be told whose match it was. It is only closed, so that pruning finds it.
    yield* query(`UPDATE matches SET phase = 'over', ended_at = $2 WHERE id = $1`, id, at);
    yield* query(`UPDATE open_matches SET ended = 1 WHERE id = $1`, id);
    yield* query(`DELETE FROM members WHERE match_id = $1`, id);
    yield* dropReminders(id);
  }
  yield* closeMatch(id, epoch);
  yield* query(`DELETE FROM set_aside WHERE match_id = $1`, id);
  return true;
}

/** Undefined if the match's record is damaged. */
function* readable(id: string): Work<{ seats: Roster["seats"]; practice: boolean } | undefined> {
  const text = `SELECT record::text AS record, seats::text AS seats FROM matches WHERE id = $1`;
  const row = (yield* queryOne<{ record: string; seats: string }>(text, id))!;
  const { header, creator } = parseOr<Partial<MatchRecord>>(row.record, {});
  if (!header) return undefined;
  const practice = header.seed !== undefined && creator !== "";
  return { seats: parseOr<Roster["seats"]>(row.seats, []), practice };
}

/** `release` forgets that this process holds the match. */
export function setAsideIn(
  database: Database,
  clock: StoreClock,
  release: (id: string, epoch: number) => void | Promise<void>,
): SetAsideMatches {
  return {
    async setAside(id, epoch, reason) {
      await release(id, epoch);
      await database.transact(setAside(id, epoch, reason, clock.now()));
    },
    async reinstate(id) {
      await database.run(query(`DELETE FROM set_aside WHERE match_id = $1`, id));
    },
    setAsideMatches: (limit) =>
      database.run(
        query<SetAsideMatch>(
          `SELECT match_id AS id, since, $1 - since_clock AS "forMs", reason FROM set_aside
           ORDER BY since_clock LIMIT $2`,
          clock.now(),
          limit,
        ),
      ),
    async countSetAside() {
      const text = `SELECT count(*) AS count FROM set_aside`;
      return (await database.run(queryOne<{ count: number }>(text)))!.count;
    },
    endSetAside: (id, reason, announced = false) => database.transact(end(id, reason, announced)),
    async journalOf(id) {
      const text = `SELECT first, entries::text AS entries, checksum FROM journal
        WHERE match_id = $1 ORDER BY first`;
      return entriesIn(await database.run(query<Run>(text, id)), 0);
    },
  };
}
