import type { Rules, Seat, TurnRules, View, Wait } from "../contract.ts";
import { MAX_WAIT_MS } from "./clock.ts";
import { sameData } from "../data.ts";
import { REFUSALS } from "../text/refusal-codes.ts";
import { isAwaited, type MatchState, type PendingWait, type Viewer } from "../state.ts";

/** All that a viewer may know of the wait, whether it looks through a socket, HTTP or a replay. */
export interface SeenWait {
  /** In a secret wait this is the viewer alone, or nobody. */
  awaited: readonly Seat[] | "anyone";
  /** Whether the viewer is awaited. It may still have nothing to do: see `canMove`. */
  mine: boolean;
  secret: boolean;
  /** What a move names as the wait that it answers; 0 while there is none. */
  number: number;
  /** The match's time at which the deadline passes. */
  dueAt: number | undefined;
}

export function waitSeenBy(state: MatchState, viewer: Viewer): SeenWait {
  const { seats = [], secret = false, number = 0, dueAt } = state.wait ?? {};
  const mine = typeof viewer === "number" && isAwaited(state, viewer);
  return { awaited: !secret ? seats : mine ? [viewer] : [], mine, secret, number, dueAt };
}

/** What a seat that is still in may do: out of turn, only its `anytime` moves. */
export function legalMoves(rules: Rules, view: View, seat: Seat, awaited: boolean): unknown[] {
  const turns = rules as TurnRules;
  if (!awaited && !turns.anytime) return [];
  const moves = turns.moves?.(view, seat) ?? [];
  return awaited ? moves : moves.filter((move) => turns.anytime!(move));
}

/** Why the rules forbid a move, whoever's turn it is: `refuse` decides, or else `moves`. */
export function whyIllegal(
  rules: TurnRules,
  view: View,
  seat: Seat,
  move: unknown,
): string | undefined {
  if (rules.refuse) {
    const refusal = rules.refuse(view, seat, move);
    return typeof refusal === "string" ? refusal : undefined;
  }
  const listed = rules.moves?.(view, seat).some((legal) => sameData(legal, move)) ?? true;
  return listed ? undefined : REFUSALS.illegalMove;
}

/** The listed moves with which an awaited seat can answer the wait: all but the `anytime` ones. */
export function turnMoves(rules: Rules, view: View, seat: Seat): unknown[] {
  const turns = rules as TurnRules;
  const moves = turns.moves?.(view, seat) ?? [];
  return turns.anytime ? moves.filter((move) => !turns.anytime!(move)) : moves;
}

/** Whether the seat is awaited and has something to do. Rules that list no moves are believed. */
export function canMove(rules: Rules, view: View, seat: Seat, awaited: boolean): boolean {
  if (awaited && view.question) return true;
  return awaited && (!(rules as TurnRules).moves || turnMoves(rules, view, seat).length > 0);
}

/** The wait that `next` asked for, yet without its deadline. Throws if it cannot be waited for. */
export function beginWait(
  state: MatchState,
  seatsIn: readonly Seat[],
  next: Wait | undefined,
): PendingWait {
  const { wait, ms, secret } = next ?? {};
  if (wait !== "anyone" && !Array.isArray(wait)) {
    throw new TypeError("next() must return { wait } or { winners }, each with a list of seats");
  }
  if (ms !== undefined && !(ms >= 0 && ms <= MAX_WAIT_MS)) {
    throw new RangeError(`next() waits ${ms} ms: give 0 to ${MAX_WAIT_MS}, or none`);
  }
  if (secret && ms === undefined) {
    throw new RangeError("next() gives a secret wait no ms: it lasts that long, whoever moves");
  }
  const seats = wait === "anyone" ? wait : [...(wait.length > 1 ? new Set<Seat>(wait) : wait)];
  if (seats !== "anyone") {
    if (seats.length === 0 && ms === undefined) {
      throw new RangeError("next() waits for nobody, for ever: give a pause its ms");
    }
    const absent = seats.find((seat) => !seatsIn.includes(seat));
    if (absent !== undefined) {
      throw new RangeError(`next() waits for seat ${absent}, which is not in the match`);
    }
  }
  const last = state.wait;
  const serial = (last?.serial ?? 0) + 1;
  const goesOn = seats === "anyone" && !secret && last?.seats === "anyone" && !last.secret;
  const number = goesOn ? last.number : (last?.number ?? 0) + 1;
  const pending: PendingWait = { seats, ms, since: state.at, dueAt: undefined, serial, number };
  if (secret) pending.secret = true;
  return pending;
}
