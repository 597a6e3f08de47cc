import { presentTickMs } from "../ambient.ts";
import { TICK_MS } from "../contract.ts";

const MAX_LAG_MS = 400;

/** The largest `lag` that an input can have. */
export function maxLagOf(tickMs = presentTickMs() ?? TICK_MS): number {
  return Math.round(MAX_LAG_MS / tickMs);
}

/**
 * Keeps a copy of `moment`, such as the places of all targets, as it was at the end of `tick`.
 * `history` is an array in the world. Call it in `setup` for tick 0, and at the end of each `step`.
 */
export function remember<Moment>(history: Moment[], tick: number, moment: Moment): void {
  history[tick % (maxLagOf() + 1)] = deepCopy(moment);
}

/** `structuredClone` is many times slower, so it gets only what is not made of fields. */
function deepCopy<Data>(data: Data): Data {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(deepCopy) as Data;
  // oxlint-disable-next-line no-restricted-globals -- It reads no clock.
  if (Symbol.toStringTag in data || data instanceof Date) return structuredClone(data);
  const copy = { ...data };
  for (const key in copy) copy[key] = deepCopy(copy[key]);
  return copy;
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
  const most = maxLagOf();
  const tick = Math.max(0, latest - Math.min(lag, most));
  return { moment: history[tick % (most + 1)], tick };
}
