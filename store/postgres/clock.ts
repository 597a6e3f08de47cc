import { BEAT_MS, LONGEST_BEAT_MS, readClock, setTimes, type Beat } from "../clock.ts";
import { query, queryOne, type Work } from "../sql.ts";
import { LOCKING } from "./pool.ts";

/**
 * All processes wind one clock, by the database's time since the last beat of any of them. Each
 * also leaves its reading, at which its matches' time stops if it dies.
 */
export function* beat({ serving, servedMs, times }: Beat, owner: string): Work<number> {
  // A process that has only just come vouches for no more than a running process's beat.
  const longestMs = servedMs > 0 ? LONGEST_BEAT_MS : BEAT_MS;
  const ms = serving ? yield* wind(longestMs) : yield* readClock();
  yield* setTimes(times, { owner, now: ms, locking: LOCKING });
  yield* query(
    `INSERT INTO heartbeats (owner, clock) VALUES ($1, $2)
     ON CONFLICT (owner) DO UPDATE SET clock = excluded.clock`,
    owner,
    ms,
  );
  return ms;
}

function* wind(longestMs: number): Work<number> {
  const row = yield* queryOne<{ ms: number }>(
    `UPDATE clock SET (ms, beat_at) = (
       SELECT ms + CASE WHEN at - beat_at BETWEEN 0 AND $1 THEN at - beat_at ELSE 0 END, at
       FROM (SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS at) wall)
     RETURNING ms`,
    longestMs,
  );
  return row!.ms;
}
