import type { GameEvent, Match, Outcome, Rules, Seat, TurnRules, Wait } from "./contract.ts";
import { isRealTime, TICK_MS, type Inputs, type TickRules } from "./contract.ts";
import { banksAt, dueAtOf, outOfTime, startClock, stopClock } from "./waits/clock.ts";
import { throughJson } from "./data.ts";
import { isFlow, standInFor, type FlowDefinition } from "./flow/contract.ts";
import type { FlowMove } from "./flow/question.ts";
import { attachRun } from "./flow/replay.ts";
import type { Run } from "./flow/run.ts";
import { finalOutcome } from "./outcome.ts";
import { randomFrom, type Random } from "./random.ts";
import { REFUSALS } from "./text/refusal-codes.ts";
import { isAwaited, seatsIn, viewOf, type FinalOutcome, type MatchState } from "./state.ts";
import { beginWait, whyIllegal } from "./waits/wait.ts";

export interface Emitted {
  event: GameEvent;
  to?: Seat;
}

/** Runs a game's functions on a started match, and keeps its waits. They may throw. */
export class Referee implements Match {
  seats: readonly Seat[];
  readonly random: Random;
  /** Grows until the caller empties it. */
  readonly emitted: Emitted[] = [];

  readonly #rules: Rules;
  readonly #state: MatchState;
  /** Seats that are out, but whose `leave` has yet to run. */
  readonly #leaving: Seat[] = [];
  #lastOutReason: string | undefined;
  /** What the running function has asked of the wait. */
  #asked: "end" | "keep" | undefined;
  /** The generator of a flow. */
  #run: Run | undefined;

  constructor(rules: Rules, state: MatchState, random = randomFrom(state.random)) {
    this.#rules = rules;
    this.#state = state;
    this.seats = seatsIn(state);
    this.random = random;
    if (state.world !== undefined) this.#attachRun();
  }

  // Bound, because rules may take them out of `match`.
  readonly after = (seat: Seat): Seat => this.seats.find((s) => s > seat) ?? this.seats[0] ?? seat;
  readonly out = (seat: Seat): void => this.#takeOut(seat, "eliminated");
  // A copy, since the world moves on before it is sent. One that cannot travel throws in its step.
  readonly emit = (event: GameEvent, to?: Seat): void =>
    void this.emitted.push({ event: throughJson(event), to });
  readonly endWait = (): void => void (this.#asked = "end");
  readonly keepWaiting = (): void => void (this.#asked ??= "keep");
  readonly seatData = (seat: Seat): unknown => throughJson(this.#state.seats[seat]?.data);

  get now(): number {
    const { turns, at, startedAt = 0 } = this.#state;
    return isRealTime(this.#rules) ? turns * TICK_MS : at - startedAt;
  }

  start(options: unknown): void {
    const state = this.#state;
    state.startedAt = state.at;
    const clock = (this.#rules as TurnRules).clock?.(options);
    if (clock) startClock(state, clock);
    state.world = this.#rules.setup(options, this);
    if (state.world === undefined) throw new TypeError("setup() returned no world");
    for (const seat of this.seats) {
      if (typeof this.#rules.join?.(state.world, seat, this) !== "string") continue;
      // The world never took this seat in, so it is not told of its leaving.
      state.seats[seat].out = "refused";
      this.seats = seatsIn(state);
    }
    this.#attachRun();
    this.#settle(true);
  }

  /** Offers the newest seat to the rules, and takes it away again if they refuse. */
  joinLate(): string | undefined {
    const state = this.#state;
    const { position } = state.random;
    const emitted = this.emitted.length;
    this.seats = seatsIn(state);
    const seat = state.seats.length - 1;
    const refusal = this.#run ? this.#run.join(seat) : this.#rules.join?.(state.world, seat, this);
    if (typeof refusal !== "string") {
      state.clock?.banks.push(state.clock.bankMs);
      return void this.#settle(state.wait?.seats === "anyone" && !state.wait.secret);
    }
    this.#asked = undefined;
    state.seats.pop();
    state.random.position = position;
    this.emitted.length = emitted;
    this.seats = seatsIn(state);
    return refusal;
  }

  /** Why the seat may not make this move now. */
  refusal(seat: Seat, move: unknown): string | undefined {
    const rules = this.#rules as TurnRules;
    if (!isAwaited(this.#state, seat) && !rules.anytime?.(move)) return REFUSALS.notYourTurn;
    if (this.#run) return this.#run.open!.refusal(seat, move as FlowMove);
    if (!rules.refuse && !rules.moves) return undefined;
    return whyIllegal(rules, viewOf(rules, this.#state.world, seat), seat, move);
  }

  /** Plays a move that is known to be legal. */
  play(seat: Seat, move: unknown): void {
    const state = this.#state;
    const rules = this.#rules as TurnRules;
    const isTurn = !rules.anytime?.(move);
    state.turns++;
    rules.play(state.world, seat, move, this);
    this.#settle(isTurn && this.#asked !== "keep" && this.#stopAwaiting(seat, true));
  }

  /** The deadline passes: for all who are awaited, or just for those whose banks are empty. */
  expire(): void {
    const state = this.#state;
    const rules = this.#rules as TurnRules;
    const { seats, ms, since, dueAt, secret } = state.wait!;
    const isOver = ms !== undefined && since + ms <= dueAt!;
    const emptied = outOfTime(state);
    state.at = Math.max(state.at, dueAt!);
    state.turns++;
    let waitEnded = isOver;
    for (const seat of !isOver ? emptied : seats === "anyone" ? [] : seats) {
      // To put a seat out would tell everyone that it had been awaited in secret.
      if (!rules.timeout && !secret) this.#takeOut(seat, "timeout");
      else if (this.seats.includes(seat)) rules.timeout?.(state.world, seat, this);
      // A seat that stays in with an empty bank plays on with the increment alone.
      const playsOn = emptied.includes(seat) && this.seats.includes(seat);
      waitEnded = this.#stopAwaiting(seat, playsOn) || waitEnded;
    }
    this.#settle(waitEnded);
  }

  leave(seat: Seat, reason: string): void {
    this.#takeOut(seat, reason);
    this.#settle(false);
  }

  finishEarly(): void {
    const rules = this.#rules;
    if (rules.finish) return this.#finish(rules.finish(this.#state.world, this));
    if (!rules.join) return endMatch(this.#state, { winners: [], reason: "stopped", halted: true });
    // Rules that take latecomers give their own result once they are deserted.
    for (const seat of this.seats) this.#takeOut(seat, "stopped");
    this.#settle(false);
  }

  tick(inputs: Inputs): void {
    this.#state.turns++;
    const outcome = (this.#rules as TickRules).step(this.#state.world, inputs, this);
    if (outcome) this.#finish(outcome);
    else this.#settle(false);
  }

  #attachRun(): void {
    if (!isFlow(this.#rules)) return;
    this.#run = attachRun(this.#rules as FlowDefinition, this.#state, this);
  }

  #takeOut(seat: Seat, reason: string): void {
    if (!this.seats.includes(seat)) return;
    this.#state.seats[seat].out = this.#lastOutReason = reason;
    this.seats = seatsIn(this.#state);
    this.#leaving.push(seat);
  }

  /** Says whether that ends the wait. */
  #stopAwaiting(seat: Seat, earnsIncrement = false): boolean {
    const state = this.#state;
    const { wait } = state;
    if (!wait) return false;
    if (wait.seats === "anyone") return !wait.secret;
    if (!wait.seats.includes(seat)) return false;
    stopClock(state, seat, earnsIncrement);
    wait.seats = wait.seats.filter((other) => other !== seat);
    if (wait.seats.length === 0) return !wait.secret;
    wait.dueAt = dueAtOf(state, wait);
    return false;
  }

  /** Says whether that ends the wait: a secret one runs on, with nobody left to move. */
  #stopAwaitingAll(): boolean {
    const state = this.#state;
    const { wait } = state;
    if (!wait) return false;
    if (wait.seats !== "anyone") for (const seat of wait.seats) stopClock(state, seat, false);
    wait.seats = [];
    return !wait.secret;
  }

  /** Sees leavers off, and asks the rules what comes next if the wait has ended. */
  #settle(waitEnded: boolean): void {
    const state = this.#state;
    const rules = this.#rules;
    do {
      for (let seat; (seat = this.#leaving.shift()) !== undefined;) {
        if (this.#run) this.#run.leave(seat);
        else rules.leave?.(state.world, seat, this);
        if (standInFor(rules, state.seats[seat])) continue;
        waitEnded = this.#stopAwaiting(seat) || waitEnded;
      }
      if (this.#asked === "end") waitEnded = this.#stopAwaitingAll() || waitEnded;
      this.#asked = undefined;
      const reason = this.#lastOutReason;
      if (reason !== undefined && !rules.join && this.seats.length <= 1) {
        return this.#finish({ winners: [...this.seats], reason });
      }
      const deserted = reason !== undefined && this.seats.length === 0;
      if (!deserted && (!waitEnded || isRealTime(rules))) return;
      // A deserted game is asked once more, so that it can give its own result and scores.
      const next = isRealTime(rules)
        ? rules.step(state.world, {}, this)
        : rules.next(state.world, this);
      if (next && "winners" in next) return this.#finish(next);
      if (deserted) return this.#finish({ winners: [], reason });
      this.#await(next as Wait);
      waitEnded = false;
    } while (this.#leaving.length > 0);
  }

  #await(next: Wait | undefined): void {
    const state = this.#state;
    this.#asked = undefined;
    state.wait = beginWait(state, this.#run?.table ?? this.seats, next);
    state.wait.dueAt = dueAtOf(state, state.wait);
  }

  #finish(outcome: Outcome): void {
    endMatch(this.#state, finalOutcome(outcome, this.#state.seats.length));
  }
}

export function endMatch(state: MatchState, outcome: FinalOutcome): void {
  state.phase = "over";
  state.outcome = outcome;
  if (state.clock) state.clock.banks = banksAt(state, state.at)!;
  delete state.wait;
}
