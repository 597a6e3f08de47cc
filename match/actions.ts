// Within a turn of many actions, a move is stale only if what was shown for its action has changed.
import type { Seat } from "../rules/contract.ts";
import { isRecord } from "../rules/data.ts";
import type { Action } from "../rules/flow/question.ts";
import type { Match, SeenActions } from "./match.ts";
import type { Sight } from "../rules/sight.ts";

/** Notes what a seat is being shown. An action that is away for a while keeps what is known of it. */
export function noteActions(match: Match, { seat, view, wait }: Sight): void {
  if (seat === undefined || !view?.actions) return;
  const known = match.seenActions[seat];
  const actions = new Map(known?.turn === wait.turn ? known!.actions : []);
  for (const action of view.actions) {
    const text = JSON.stringify(action);
    if (actions.get(action.name)?.text !== text)
      actions.set(action.name, { text, since: wait.number });
  }
  const seen: SeenActions = { turn: wait.turn, actions };
  match.seenActions = Object.assign([...match.seenActions], { [seat]: seen });
}

/** Whether a move that was chosen in the wait of that number takes an action which is still the same. */
export function isUnchanged(match: Match, seat: Seat, move: unknown, wait: number): boolean {
  const { machine } = match;
  const { turn, number = 0 } = machine.state.wait ?? {};
  const known = match.seenActions[seat];
  if (!isRecord(move) || turn === undefined || known?.turn !== turn || wait >= number) return false;
  const seen = known.actions.get(move.action as string);
  if (!seen || seen.since > wait) return false;
  const isIt = ({ name }: Action): boolean => name === move.action;
  return JSON.stringify(machine.view(seat)!.actions?.find(isIt)) === seen.text;
}
