// The store's clock counts the milliseconds in which some server could take a move. A match's time
// is that clock less the match's `origin`, so neither a restart nor an outage changes a deadline.

import type { Write } from "../match/stored.ts";
import { queryOne, type Work } from "./sql.ts";

export const BEAT_MS = 1000;
/** A longer silence was an outage, and none of it counts. */
export const LONGEST_BEAT_MS = 3000;

export interface StoreClock {
  now(): number;
  beat(serving: boolean): Promise<void>;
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
}

export function* readClock(): Work<number> {
  return (yield* queryOne<{ ms: number }>(`SELECT ms FROM clock`))!.ms;
}

/** `advance` stores a beat, and gives the clock's new reading. */
export function storeClock(
  reading: number,
  advance: (beat: Beat) => Promise<number>,
  time: { now(): number } = performance,
): StoreClock {
  let beatAt = -Infinity;
  function sinceBeat(): number {
    const ms = Math.round(time.now() - beatAt);
    return ms > LONGEST_BEAT_MS ? 0 : ms;
  }
  return {
    now: () => reading + sinceBeat(),
    async latest(read) {
      if (time.now() - beatAt <= LONGEST_BEAT_MS) return reading + sinceBeat();
      const stored = await read();
      return stored > reading ? stored + BEAT_MS : reading;
    },
    async beat(serving) {
      const began = time.now();
      try {
        reading = await advance({ serving, servedMs: serving ? sinceBeat() : 0 });
        beatAt = serving ? began : -Infinity;
      } catch (error) {
        beatAt = -Infinity;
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
