import type { Clock, Seat } from "../contract.ts";
import { expectKeys } from "../mistakes.ts";
import type { MatchState, PendingWait } from "../state.ts";

/** The longest wait, and the fullest time bank: a leap year. */
export const MAX_WAIT_MS = 366 * 86_400_000;

/** The least that a seat with an empty bank has for a turn, and the most that it is given for one. */
const GRACE_MS = { least: 1000, most: 5000 };

export function startClock(state: MatchState, clock: Clock): void {
  const { bankMs, incrementMs = 0 } = clock;
  if (!state.legacy) expectKeys("What clock() gives", clock, ["bankMs", "incrementMs"]);
  if (!(bankMs > 0 && bankMs <= MAX_WAIT_MS)) {
    throw new RangeError(`clock() gives a bankMs of ${bankMs}: give 1 to ${MAX_WAIT_MS}`);
  }
  if (!(incrementMs >= 0 && incrementMs <= MAX_WAIT_MS)) {
    throw new RangeError(
      `clock() gives an incrementMs of ${incrementMs}: give 0 to ${MAX_WAIT_MS}`,
    );
  }
  state.clock = { bankMs, incrementMs, banks: state.seats.map(() => bankMs) };
}

/** Whose banks run. Banks are public, so in a secret wait none does. */
export function onTheClock({ clock, wait }: MatchState): readonly Seat[] {
  return !clock || !wait || wait.secret || wait.seats === "anyone" ? [] : wait.seats;
}

/** What each seat's bank holds at a time in the present wait. Undefined without a clock. */
export function banksAt(state: MatchState, at: number): number[] | undefined {
  const running = onTheClock(state);
  return state.clock?.banks.map((bank, seat) =>
    running.includes(seat) ? Math.max(0, bank - (at - state.wait!.since)) : bank,
  );
}

/** Charges a seat for its time in this wait. Call it just before the seat ceases to be awaited. */
export function stopClock(state: MatchState, seat: Seat, earnsIncrement: boolean): void {
  if (!onTheClock(state).includes(seat)) return;
  const { banks, bankMs, incrementMs } = state.clock!;
  const left = Math.max(0, banks[seat] - (state.at - state.wait!.since));
  banks[seat] = Math.min(MAX_WAIT_MS, earnsIncrement ? left + incrementMs : left);
  // With no time at all, seats that play on would be late again and again, as fast as the server runs.
  if (left === 0 && earnsIncrement && incrementMs < GRACE_MS.least && !state.legacy) {
    banks[seat] = Math.max(GRACE_MS.least, Math.min(GRACE_MS.most, bankMs));
  }
}

/** The end of the wait's own `ms`, or the first moment at which a running bank is empty. */
export function dueAtOf(state: MatchState, { since, ms }: PendingWait): number | undefined {
  let allowed = ms ?? Infinity;
  for (const seat of onTheClock(state)) allowed = Math.min(allowed, state.clock!.banks[seat]);
  return allowed === Infinity ? undefined : since + allowed;
}

/** The seats whose banks are empty when the deadline passes. */
export function outOfTime(state: MatchState): Seat[] {
  const { since, dueAt } = state.wait!;
  return onTheClock(state).filter((seat) => since + state.clock!.banks[seat] <= dueAt!);
}
