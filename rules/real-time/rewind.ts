import { copyOf } from "../data.ts";

/** 400 ms: the largest `lag` that an input can have. */
export const MAX_LAG_TICKS = 12;

const KEPT = MAX_LAG_TICKS + 1;

/**
 * Keeps a copy of `moment`, such as the places of all targets, as it was at the end of `tick`.
 * `history` is an array in the world. Call it in `setup` for tick 0, and at the end of each `step`.
 */
export function remember<Moment>(history: Moment[], tick: number, moment: Moment): void {
  history[tick % KEPT] = copyOf(moment);
}

/**
 * What a player saw who was `lag` ticks behind `latest`, the last tick that was remembered, and the
 * tick that it is from.
 */
export function rewind<Moment>(
  history: readonly Moment[],
  latest: number,
  lag: number,
): { moment: Moment; tick: number } {
  const tick = Math.max(0, latest - Math.min(lag, MAX_LAG_TICKS));
  return { moment: history[tick % KEPT], tick };
}
