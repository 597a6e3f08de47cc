import { banksAt } from "../../../rules/waits/clock.ts";
import type { View } from "../../../rules/contract.ts";
import { throughJson } from "../../../rules/data.ts";
import { isFlow } from "../../../rules/flow/contract.ts";
import { canMove, legalMoves, waitSeenBy } from "../../../rules/waits/wait.ts";
import type { Turn } from "../../../schema/api.ts";
import { SPECTATOR_KEY, type Envelope } from "../../../schema/envelope.ts";
import { readViewAsSent } from "../../../schema/read.ts";
import type { Clock } from "../../system-time.ts";
import type { Runner } from "../../../match/driver.ts";
import type { Socket } from "../../socket.ts";

type Reader = Pick<Socket, "seat" | "watchesOn"> & { fixed?: unknown };
type State = Envelope & { shared: object; own?: Map<string, object> };

/**
 * Notes how the match stands for a seat, just after a patch. The function returned gives that turn
 * even while a later round awaits its commit. Undefined if the reader has no seat.
 */
export function noteTurn(
  runner: Runner,
  clock: Clock,
  shown: Envelope,
  reader: Reader,
): (() => Turn) | undefined {
  const { seat } = reader;
  if (seat === undefined) return undefined;
  const { machine, endsAt } = runner;
  const { rules, state } = machine;
  const { phase, outcome } = state;
  const { out } = state.seats[seat];
  const plays = phase === "playing" && out === undefined && !runner.countdown.before;
  const { mine, number } = waitSeenBy(state, seat);
  const timed = state.clock && {
    ...state,
    ...structuredClone({ clock: state.clock, wait: state.wait }),
  };
  const asked = isFlow(rules) && throughJson(rules.flowView(state.world, seat));
  return () => {
    const view = viewIn(shown as State, reader);
    if (view) Object.assign(view, asked);
    return {
      phase,
      seat,
      out,
      view,
      canMove: plays && view !== undefined && canMove(rules, view, seat, mine),
      moves: plays && view ? legalMoves(rules, view, seat, mine) : [],
      wait: number,
      msLeft: endsAt === undefined ? undefined : Math.max(0, Math.round(endsAt - clock.now())),
      banks: timed && banksAt(timed, runner.now)!.map(Math.round),
      outcome: outcome as Turn["outcome"],
    };
  };
}

/** Read from the room's state, so that it holds just what a socket is sent. */
function viewIn(
  { started, shared, own }: State,
  { seat, watchesOn, fixed }: Reader,
): View | undefined {
  if (!started) return undefined;
  const mine = own?.get(watchesOn ? SPECTATOR_KEY : String(seat));
  return { shared: readViewAsSent(shared), own: readViewAsSent(mine), fixed } as View;
}
