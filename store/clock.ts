// The store's clock counts the milliseconds in which some server could take a move. A match's time
// is that clock less the match's `origin`, so neither a restart nor an outage changes a deadline.

import type { MatchTime, Write } from "../match/stored.ts";
import { query, queryOne, type Work } from "./sql.ts";

export const BEAT_MS = 1000;
/** A longer silence was an outage, and none of it counts. */
export const LONGEST_BEAT_MS = 3000;

export interface StoreClock {
  now(): number;
  beat(serving: boolean, times?: readonly MatchTime[]): Promise<void>;
  /**
   * No earlier than the true reading, for a write: whatever that lagged would be taken from players.
   * A process that has missed its beats must `read`, since others may have wound the clock.
   */
  latest(read: () => Promise<number>): Promise<number>;
}

export interface Beat {
  serving: boolean;
  /** The time since this process's last beat if it has served throughout, and otherwise 0. */
  servedMs: number;
  times: readonly MatchTime[];
}

export function* readClock(): Work<number> {
  return (yield* queryOne<{ ms: number }>(`SELECT ms FROM clock`))!.ms;
}

/** Sets the time of these matches, if they are still the owner's. `locking` passes over rows in use. */
export function* setTimes(
  times: readonly MatchTime[],
  { owner, now, locking = "" }: { owner: string; now: number; locking?: string },
): Work {
  if (times.length === 0) return;
  yield* query(
    `UPDATE open_matches SET origin = $3 - told.at FROM (
       SELECT o.id, CAST(t.value ->> 1 AS BIGINT) AS at
       FROM json_each($1) t JOIN open_matches o ON o.id = t.key
       WHERE o.owner = $2 AND o.epoch = CAST(t.value ->> 0 AS INT) ${locking}) told
     WHERE open_matches.id = told.id`,
    JSON.stringify(Object.fromEntries(times.map(({ id, epoch, at }) => [id, [epoch, at]]))),
    owner,
    Math.round(now),
  );
}

/** `advance` stores a beat, and gives the clock's new reading. */
export function storeClock(
  reading: number,
  advance: (beat: Beat) => Promise<number>,
  time: { now(): number } = performance,
): StoreClock {
  let beatAt = -Infinity;
  /** After an outage, another process may count on from the same reading before this one does. */
  let wasUnwell = false;
  function sinceBeat(): number {
    const ms = Math.round(time.now() - beatAt);
    return ms > LONGEST_BEAT_MS ? 0 : ms;
  }
  return {
    now: () => reading + sinceBeat(),
    async latest(read) {
      if (time.now() - beatAt <= LONGEST_BEAT_MS) return reading + sinceBeat();
      const stored = await read();
      return stored > reading || wasUnwell ? stored + BEAT_MS : reading;
    },
    async beat(serving, times = []) {
      const began = time.now();
      wasUnwell = !serving;
      try {
        reading = await advance({ serving, servedMs: serving ? sinceBeat() : 0, times });
        beatAt = serving ? began : -Infinity;
      } catch (error) {
        beatAt = -Infinity;
        wasUnwell = true;
        throw error;
      }
    },
  };
}

/** The columns of `open_matches` that nearly every write changes. */
export type Awaiting = [origin: number | null, dueAt: number | null, awaited: string];

export function turnOf({ time }: Write, now: number): Awaiting {
  if (!time) return [null, null, ""];
  const { at, dueAt, awaited = [] } = time;
  return [
    Math.round(now - at),
    dueAt === undefined ? null : Math.ceil(dueAt),
    awaited === "anyone" ? awaited : awaited.join(" "),
  ];
}
