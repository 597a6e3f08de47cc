import type { Seat, TurnRules } from "../contract.ts";
import type { FlowMove } from "../flow/question.ts";
import { executionOf } from "../flow/replay.ts";
import { isOpen } from "../secrets.ts";
import type { MatchState } from "../state.ts";

/**
 * Whether the step that is about to be taken cannot show anybody a secret, by what the rules declare.
 * Without a seat, the step is the end of a pause.
 */
export function tellsNoSecret(
  rules: TurnRules,
  state: MatchState,
  seat: Seat | undefined,
  move: unknown,
): boolean {
  const open = executionOf(state.world)?.open;
  const request = open?.request;
  if (!request) return (seat !== undefined && rules.undoable?.(move)) || isOpen(rules, state);
  if (request.kind === "askEach" && request.seats.length > 1) {
    // The answers stay sealed until the last, which opens them all.
    return state.wait!.seats.length > 1;
  }
  if ((move && open!.isUndoable(move as FlowMove)) || rules.secrets === false) return true;
  // A draw, or another seat's answer, may so far be only in a variable of the round.
  const { draws, inputs } = state.flow!;
  const mover = seat ?? inputs.find((input) => input.type === "move")?.seat;
  const isOwn = inputs.every((input) => input.type !== "move" || input.seat === mover);
  return draws.length === 0 && isOwn && isOpen(rules, state);
}
