import type { Rules, Seat, TurnRules, View, Wait } from "../contract.ts";
import { MAX_WAIT_MS } from "./clock.ts";
import { isDrawMove } from "./draw-offers.ts";
import { sameData } from "../data.ts";
import { isFlow } from "../flow/contract.ts";
import { expectKeys, settled } from "../mistakes.ts";
import { REFUSALS, refused, type Refused } from "../text/refusals.ts";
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
  /** See `PendingWait`. */
  turn?: number;
  /** The match's time at which the deadline passes. */
  dueAt: number | undefined;
}

export function waitSeenBy(state: MatchState, viewer: Viewer): SeenWait {
  const { seats = [], secret = false, number = 0, dueAt, turn } = state.wait ?? {};
  const mine = typeof viewer === "number" && isAwaited(state, viewer);
  const seen = { awaited: !secret ? seats : mine ? [viewer] : [], mine, secret, number, dueAt };
  return turn === undefined ? seen : { ...seen, turn };
}

/** What a seat that is still in may do: out of turn, only its `anytime` moves and its actions. */
export function legalMoves(rules: Rules, view: View, seat: Seat, awaited: boolean): unknown[] {
  const turns = rules as TurnRules;
  if (!awaited && !turns.anytime && !view.actions) return [];
  const moves = turns.moves?.(view, seat) ?? [];
  return awaited || view.actions ? moves : moves.filter((move) => isAnytime(turns, move));
}

/** `anytime` is given a move as `play` would get it. */
function isAnytime(rules: TurnRules, listed: unknown): boolean {
  return rules.anytime!(rules.move.safeParse(listed).data ?? listed);
}

/**
 * Why the rules forbid a move, whoever's turn it is: both `refuse` and `moves` must allow it. `sent`
 * is the move before the rules' shape parsed it, which is how `moves` lists it.
 */
export function whyIllegal(
  rules: TurnRules,
  view: View,
  seat: Seat,
  move: unknown,
  sent = move,
): Refused | undefined {
  const refusal = settled("refuse", rules.refuse?.(view, seat, move));
  if (typeof refusal === "string") return refused(refusal);
  if (!rules.moves || rules.unlisted?.(move)) return undefined;
  const listed = settled("moves", rules.moves(view, seat));
  const isListed =
    listed.some((each) => sameData(each, sent)) ||
    listed.some((each) => sameData(rules.move.safeParse(each).data, move));
  return isListed ? undefined : REFUSALS.illegalMove;
}

/** The listed moves with which an awaited seat can answer the wait: all but the `anytime` ones. */
export function turnMoves(rules: Rules, view: View, seat: Seat): unknown[] {
  const turns = rules as TurnRules;
  const moves = turns.moves?.(view, seat) ?? [];
  return turns.anytime ? moves.filter((move) => !isAnytime(turns, move)) : moves;
}

/** Whether the seat is awaited and has something to do. Rules that do not list all moves are believed. */
export function canMove(
  rules: Rules,
  view: View,
  seat: Seat,
  awaited: boolean,
  listed?: unknown[],
): boolean {
  const { moves, anytime, unlisted = isDrawMove } = rules as TurnRules;
  if (!awaited || view.question || view.actions || !moves || "step" in rules) return awaited;
  if (unlisted !== isDrawMove && !isFlow(rules)) return true;
  return (listed ?? moves(view, seat)).some(
    (move) => !anytime || !isAnytime(rules as TurnRules, move),
  );
}

/** A wait as a flow may give it. */
export type NextWait = Wait & Pick<PendingWait, "prompt" | "turn">;

const WAIT_KEYS = ["wait", "ms", "secret"];

/** The wait that `next` asked for, yet without its deadline. Throws if it cannot be waited for. */
export function beginWait(
  state: MatchState,
  seatsIn: readonly Seat[],
  next: NextWait | undefined,
): PendingWait {
  const { wait, ms, secret, prompt, turn } = next ?? {};
  if (wait !== "anyone" && !Array.isArray(wait)) {
    throw new TypeError("next() must return { wait } or { winners }, each with a list of seats");
  }
  if (!state.legacy && !state.flow) expectKeys("The wait from next()", next!, WAIT_KEYS);
  if (ms !== undefined && !(ms >= 0 && ms <= MAX_WAIT_MS)) {
    throw new RangeError(`next() waits ${ms} ms: give 0 to ${MAX_WAIT_MS}, or none`);
  }
  if (secret && !prompt && ms === undefined) {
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
  if (turn !== undefined) pending.turn = turn;
  if (prompt) {
    pending.prompt = true;
    // No bank runs in secret, and a match with a clock must not wait for ever.
    pending.ms ??= state.clock?.bankMs;
  }
  return pending;
}
