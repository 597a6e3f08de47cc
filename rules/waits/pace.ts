import { isRealTime } from "../contract.ts";
import { Machine } from "../machine.ts";
import { turnMoves } from "./wait.ts";

/** A deadline this far away can be met by someone who was not there at the start. */
const LONG_CLOCK_MS = 3_600_000;
/** Enough for some pauses, and a turn of each seat. */
const TRIAL_STEPS = 24;

/** How soon a match needs its players after its start. */
export interface Pace {
  clock: "short" | "long" | "none";
  /** Everyone acts at once from the first moment, so whoever sees it first is ahead. */
  race: boolean;
}

/**
 * Rules say nothing of their clock before the start, so this plays the first turns of a copy of
 * the lobby. The copy has a secret of its own, and so shows nothing of the real match.
 */
export function paceOf(lobby: Machine): Pace {
  const { rules, header } = lobby;
  if (isRealTime(rules)) return { clock: "short", race: true };
  const trial = new Machine(rules, { ...header, secret: "0".repeat(64) }, lobby.snapshot());
  for (let seat = trial.state.seats.length; seat < trial.range.min; seat++) {
    trial.apply({ type: "join", player: `stand-in ${seat}`, name: "Player" });
  }
  trial.apply({ type: "start" });
  let shortestMs = Infinity;
  let race: boolean | undefined;
  for (let step = 0; step < TRIAL_STEPS && trial.state.wait; step++) {
    const { seats, dueAt = Infinity, since } = trial.state.wait;
    if (seats.length === 0) {
      trial.apply({ type: "timeout", at: dueAt });
      continue;
    }
    race ??= seats === "anyone";
    shortestMs = Math.min(shortestMs, dueAt - since);
    if (seats === "anyone" || shortestMs < LONG_CLOCK_MS || !tryMove(trial, seats[0])) break;
  }
  const clock = shortestMs === Infinity ? "none" : shortestMs < LONG_CLOCK_MS ? "short" : "long";
  return { clock, race: race ?? false };
}

function tryMove(trial: Machine, seat: number): boolean {
  try {
    const [move] = turnMoves(trial.rules, trial.view(seat)!, seat);
    return move !== undefined && trial.apply({ type: "move", seat, move }) === undefined;
  } catch {
    // The real match will meet this fault too, and report it.
    return false;
  }
}
