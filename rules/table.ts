// The loop of a match with no server: it seats players, ticks, takes turns and lets deadlines pass.
import { isRealTime, type Inputs, type Rules, type Seat } from "../rules/contract.ts";
import type { Step } from "../rules/journal.ts";
import type { Machine } from "../rules/machine.ts";
import { isAwaited, seatsIn } from "../rules/state.ts";

const MAX_STEPS = 10_000;
/** Half an hour. */
const MAX_TICKS = 54_000;

export interface Table {
  readonly machine: Machine;
  /** Says whether the step was accepted. */
  take(step: Step): boolean;
}

export interface Players {
  /** Those of the awaited seats that get a chance to move before the deadline, in order. */
  order(awaited: Seat[]): Seat[];
  /** Makes the seat's move, and says whether it had one. */
  move(seat: Seat): boolean;
  inputs(seat: Seat): Inputs[Seat];
}

/** After so many steps, a match is taken to be endless. */
export function stepLimitOf(rules: Rules): number {
  return isRealTime(rules) ? MAX_TICKS : MAX_STEPS;
}

export function joining(seat: Seat, more?: Partial<Step & { type: "join" }>): Step {
  return { type: "join", player: `player-${seat}`, name: `Seat ${seat}`, ...more };
}

export function awaitedAt({ machine: { state } }: Pick<Table, "machine">): Seat[] {
  return [...state.seats.keys()].filter((seat) => isAwaited(state, seat));
}

/** Takes one step of a match in play. False if nobody has a move, and there is no deadline. */
export function advance(table: Table, players: Players): boolean {
  const { rules, state } = table.machine;
  if (isRealTime(rules)) {
    const inputs: Inputs = {};
    for (const seat of seatsIn(state)) {
      const given = players.inputs(seat);
      if (given?.length) inputs[seat] = given;
    }
    return table.take({ type: "tick", inputs });
  }
  if (players.order(awaitedAt(table)).some((seat) => players.move(seat))) return true;
  const at = state.wait?.dueAt;
  return at !== undefined && table.take({ type: "timeout", at });
}
