import type { GameEvent, Match, Outcome, Rules, Seat, TurnRules, Wait } from "./contract.ts";
import { isArena, isRealTime, tickMsOf, type Inputs, type TickRules } from "./contract.ts";
import { acting, type Moment } from "./ambient.ts";
import { dueAtOf, outOfTime, startClock, stopClock } from "./waits/clock.ts";
import { isRecord, throughJson } from "./data.ts";
import { sameWorld } from "./digest.ts";
import { finishMatch, haltMatch } from "./ending.ts";
import { isFlow, standInFor, type FlowDefinition } from "./flow/contract.ts";
import type { FlowMove } from "./flow/question.ts";
import { attachExecution } from "./flow/replay.ts";
import type { Execution } from "./flow/execution.ts";
import type { SeatScore } from "./halt.ts";
import { Shown, withLine } from "./log.ts";
import { expectInPlace, expectNoAsync, expectNoGetters, settled } from "./mistakes.ts";
import { randomFrom, type Random } from "./random.ts";
import { REFUSALS, refused, type Refused } from "./text/refusals.ts";
import { hasLeft, isAwaited, nameOf, seatsIn, viewOf } from "./state.ts";
import type { MatchState, SeatState } from "./state.ts";
import { beginWait, canMove, turnMoves, whyIllegal } from "./waits/wait.ts";

/** Rules that await only leavers so many times in a row will never get to a player. */
const MAX_ABSENT_TURNS = 1000;
/** Of the views that are shown between two patches. Any later ones are left out. */
const MAX_SHOWN = 100;

export interface Emitted {
  event: GameEvent;
  to?: Seat;
}

/** Runs a game's functions on a started match, and keeps its waits. They may throw. */
export class Referee implements Match, Moment {
  seats: readonly Seat[];
  readonly random: Random;
  /** Grows until the caller empties it. */
  readonly emitted: Emitted[] = [];
  /** The same. Without it, `show` does nothing. */
  shown: Shown[] | undefined;

  /** What an arena's `leave` has given, until the caller takes it. */
  readonly scores: SeatScore[] = [];
  /** In a flow: asked between two rounds for other rules to go on with, and their world. */
  betweenRounds: (() => { rules: Rules; world: unknown } | undefined) | undefined;

  #rules: Rules;
  readonly #state: MatchState;
  /** Seats that are out, but whose `leave` has yet to run. */
  readonly #leaving: Seat[] = [];
  /** The last to go out: several, if they went at once. */
  #lastOut: Seat[] = [];
  /** What the running function has asked of the wait. */
  #asked: "end" | "keep" | undefined;
  /** The generator of a flow. */
  #execution: Execution | undefined;

  constructor(rules: Rules, state: MatchState, random = randomFrom(state.random)) {
    this.#rules = rules;
    this.#state = state;
    this.seats = seatsIn(state);
    this.random = random;
    if (state.world !== undefined) this.#attachExecution();
  }

  // Bound, because rules may take them out of `match`.
  readonly after = (seat: Seat): Seat => this.seats.find((s) => s > seat) ?? this.seats[0] ?? seat;
  readonly out = (seat: Seat): void => this.#takeOut(seat, "eliminated");
  // A copy, since the world moves on before it is sent. One that cannot travel throws in its step.
  readonly emit = (event: GameEvent, to?: Seat): void =>
    void this.emitted.push({ event: throughJson(event), to });
  readonly log = (text: string): void => {
    const keeper = this.#state.flow ?? this.#state;
    keeper.log = withLine(keeper.log, text);
  };
  readonly show = (label: string): void => {
    if (!this.shown || this.shown.length >= MAX_SHOWN || this.#state.world === undefined) return;
    this.shown.push(new Shown(this.#rules, this.#state, label));
  };
  readonly endWait = (): void => void (this.#asked = "end");
  readonly keepWaiting = (): void => void (this.#asked ??= "keep");
  readonly name = (seat: Seat): string => nameOf(this.#state, seat);
  readonly seatData = (seat: Seat): unknown => throughJson(this.#state.seats[seat]?.data);

  get now(): number {
    const { turns, at, startedAt = 0 } = this.#state;
    return isRealTime(this.#rules) ? turns * this.tickMs : at - startedAt;
  }

  get tickMs(): number {
    return tickMsOf(this.#rules);
  }

  get legacy(): boolean {
    return this.#state.legacy === true;
  }

  get seed(): string {
    const { random, turns, wait } = this.#state;
    // A view that changed with each secret move would tell of it.
    return `${random.key} ${wait?.secret && !this.legacy ? `wait ${wait.serial}` : turns}`;
  }

  /** For a flow's execution, which calls it once a round is over. */
  changeRules(): { rules: Rules; world: unknown } | undefined {
    const changed = this.betweenRounds?.();
    if (changed) this.#rules = changed.rules;
    return changed;
  }

  start(options: unknown): void {
    const state = this.#state;
    state.startedAt = state.at;
    // A flow says what is wrong with its round in words of its own.
    if (!state.legacy) expectNoAsync({ ...this.#rules, round: undefined });
    const clock = (this.#rules as TurnRules).clock?.(options);
    if (clock) startClock(state, clock);
    state.world = this.#act("setup", () => this.#rules.setup(options, this));
    if (state.world === undefined) throw new TypeError("setup() returned no world");
    for (const seat of this.seats) {
      if (typeof this.#offer(seat) !== "string") continue;
      // The world never took this seat in, so it is not told of its leaving.
      state.seats[seat].out = "refused";
      this.seats = seatsIn(state);
    }
    if (!state.legacy) expectNoGetters(state.world);
    if (
      this.#rules.predict === "step" &&
      !sameWorld(this.#rules, this.#rules.shared(state.world), state.world)
    ) {
      throw new TypeError('predict: "step" needs all the world: write shared: (world) => world');
    }
    this.#attachExecution();
    this.#settle(true);
  }

  /** Offers a seat that has just been taken to the rules. If they refuse, it goes back to `before`. */
  joinLate(seat = this.#state.seats.length - 1, before?: SeatState): Refused | undefined {
    const state = this.#state;
    // What is on its way to the seat's last holder is not for this one.
    if (before) {
      this.emitted.splice(0, Infinity, ...this.emitted.filter(({ to }) => to !== seat));
      for (const shown of this.shown ?? []) shown.forget(seat);
    }
    const { position } = state.random;
    const [emitted, shown, { log }] = [this.emitted.length, this.shown?.length, state];
    this.seats = seatsIn(state);
    const refusal = this.#execution ? this.#execution.join(seat) : this.#offer(seat);
    if (typeof refusal !== "string") {
      state.clock?.banks.push(state.clock.bankMs);
      return void this.#settle(state.wait?.seats === "anyone" && !state.wait.secret);
    }
    this.#asked = undefined;
    if (before) state.seats[seat] = before;
    else state.seats.pop();
    state.random.position = position;
    this.emitted.length = emitted;
    this.shown?.splice(shown!);
    if (state.log) state.log = log;
    this.seats = seatsIn(state);
    return refused(refusal);
  }

  /** Why the seat may not make this move now. `sent` is the move before it was parsed. */
  refusal(
    seat: Seat,
    move: unknown,
    sent = move,
    rules = this.#rules as TurnRules,
  ): Refused | undefined {
    const awaited = isRealTime(rules) || isAwaited(this.#state, seat);
    if (this.#execution?.open) return this.#execution.open.refusal(seat, move as FlowMove, awaited);
    if (!awaited && !rules.anytime?.(move)) return REFUSALS.notYourTurn;
    if (!rules.refuse && !rules.moves) return undefined;
    return whyIllegal(rules, viewOf(rules, this.#state.world, seat), seat, move, sent);
  }

  /** Plays a move that is known to be legal. */
  play(seat: Seat, move: unknown): void {
    const state = this.#state;
    const rules = this.#rules as TurnRules;
    const isTurn = !rules.anytime?.(move);
    // In real time, turns are ticks, and a command comes between two.
    if (!isRealTime(rules)) state.turns++;
    const returned: unknown = this.#act("play", () => rules.play(state.world, seat, move, this));
    if (returned && !state.legacy) expectInPlace("play", returned, state.world);
    this.#settle(
      isTurn &&
        this.#asked !== "keep" &&
        this.#stopAwaiting(seat, !this.#execution?.isMidTurn(seat)),
    );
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
      else if (this.seats.includes(seat)) this.#timeOut(seat);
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
    if (rules.finish)
      return this.#finish(this.#act("finish", () => rules.finish!(this.#state.world, this)));
    if (!rules.join) return haltMatch(this.#state, "stopped");
    // Rules that take latecomers give their own result once they are deserted.
    for (const seat of this.seats) this.#takeOut(seat, "stopped");
    this.#settle(false);
  }

  tick(inputs: Inputs): void {
    this.#state.turns++;
    const { world } = this.#state;
    const outcome = this.#act("step", () => (this.#rules as TickRules).step(world, inputs, this));
    if (outcome && isArena(this.#rules)) {
      throw new TypeError(
        "step() returns an outcome, but an arena never ends: use match.out(seat)",
      );
    }
    if (outcome) this.#finish(outcome);
    else this.#settle(false);
  }

  #timeOut(seat: Seat): void {
    this.#act("timeout", () => (this.#rules as TurnRules).timeout?.(this.#state.world, seat, this));
  }

  #offer(seat: Seat): string | void {
    return this.#act("join", () => this.#rules.join?.(this.#state.world, seat, this));
  }

  /** Calls one of the functions that may change the world. A flow's execution sees to its own draws. */
  #act<Value>(name: string, call: () => Value): Value {
    const isExecuted = this.#execution && name !== "finish";
    const value = isExecuted ? call() : acting(this, this.random, call);
    return this.#state.legacy ? value : settled(name, value);
  }

  #attachExecution(): void {
    if (!isFlow(this.#rules)) return;
    this.#execution = attachExecution(this.#rules as FlowDefinition, this.#state, this);
  }

  #takeOut(seat: Seat, reason: string): void {
    if (!this.seats.includes(seat)) return;
    this.#state.seats[seat].out = reason;
    this.seats = seatsIn(this.#state);
    this.#lastOut = this.#leaving.push(seat) > 1 ? [...this.#lastOut, seat] : [seat];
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
    if (wait.seats.length === 0) return !wait.secret || wait.prompt === true;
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
    return !wait.secret || wait.prompt === true;
  }

  /** Sees leavers off, and asks the rules what comes next if the wait has ended. */
  #settle(waitEnded: boolean): void {
    const state = this.#state;
    const rules = this.#rules;
    // The leavers whose turn has just been passed over, and how many such turns came in a row.
    let passed = "";
    let absentTurns = 0;
    do {
      waitEnded = this.#seeOff() || waitEnded;
      if (this.#asked === "end") waitEnded = this.#stopAwaitingAll() || waitEnded;
      this.#asked = undefined;
      if (isArena(rules)) return;
      const reason = this.#lastOut.length > 0 ? state.seats[this.#lastOut.at(-1)!].out : undefined;
      if (reason !== undefined && !rules.join && this.seats.length <= 1) {
        return this.#finish({ winners: [...this.seats], reason });
      }
      const deserted = reason !== undefined && this.seats.length === 0;
      if (!deserted && (!waitEnded || isRealTime(rules))) return;
      // A deserted game is asked once more, so that it can give its own result and scores.
      const next = isRealTime(rules)
        ? this.#act("step", () => rules.step(state.world, {}, this))
        : this.#act("next", () => rules.next(state.world, this));
      if (next && "winners" in next) return this.#finish(next);
      if (deserted && reason === "stopped" && !state.legacy) return haltMatch(state, reason);
      if (deserted) return this.#finish({ winners: [], reason });

      const absent = this.#await(next as Wait);
      waitEnded = absent !== undefined;
      if (absent && (++absentTurns > MAX_ABSENT_TURNS || !this.#passOver(absent, passed))) {
        return this.#finish({ winners: [...this.seats], reason: state.seats[absent[0]].out });
      }
      passed = absent?.join() ?? "";
    } while (waitEnded || this.#leaving.length > 0);
  }

  /** Tells the rules of those who have gone out, and says whether that ends the wait. */
  #seeOff(): boolean {
    if (this.#leaving.length === 0) return false;
    const state = this.#state;
    const rules = this.#rules;
    let waitEnded = false;
    for (let seat; (seat = this.#leaving.shift()) !== undefined;) {
      if (this.#execution) this.#execution.leave(seat);
      else
        this.#noteScore(
          seat,
          this.#act("leave", () => rules.leave?.(state.world, seat, this)),
        );
      if (standInFor(rules, state.seats[seat])) continue;
      waitEnded = this.#stopAwaiting(seat) || waitEnded;
    }
    const awaited = state.wait?.seats;
    if (state.legacy || !Array.isArray(awaited)) return waitEnded;
    for (const seat of awaited) {
      if (this.#isStuck(seat)) waitEnded = this.#stopAwaiting(seat) || waitEnded;
    }
    return waitEnded;
  }

  #noteScore(seat: Seat, left: unknown): void {
    if (!isArena(this.#rules) || !isRecord(left) || left.score === undefined) return;
    if (!Number.isFinite(left.score))
      throw new TypeError("leave() gives a score that is no number");
    this.scores.push({ seat, score: left.score as number });
  }

  /** Whether an awaited seat has been left with nothing to do, and no deadline will see to it. */
  #isStuck(seat: Seat): boolean {
    const { world, wait } = this.#state;
    if (this.#execution) return this.#execution.open?.isStuck(seat) ?? false;
    if (wait!.dueAt !== undefined) return false;
    return !canMove(this.#rules, viewOf(this.#rules, world, seat), seat, true);
  }

  /**
   * Treats leavers as late. If the rules then await the same ones again, only a move gets the game
   * on, so one is drawn for them. False if they have none.
   */
  #passOver(absent: Seat[], lastPassed: string): boolean {
    const { world } = this.#state;
    const rules = this.#rules as TurnRules;
    const isAgain = absent.join() === lastPassed;
    for (const seat of absent) {
      const moves = isAgain ? turnMoves(rules, viewOf(rules, world, seat), seat) : undefined;
      if (!moves) this.#timeOut(seat);
      else if (moves.length === 0) return false;
      else
        this.#act("play", () =>
          rules.play(world, seat, rules.move.parse(this.random.pick(moves)), this),
        );
    }
    this.#asked = undefined;
    return true;
  }

  /** Begins the wait, less those who have left. If it was for them alone, it gives their seats. */
  #await(next: Wait | undefined): Seat[] | undefined {
    const state = this.#state;
    const { seats, legacy } = state;
    const named = next?.wait as Seat[];
    if (this.seats.length < seats.length && !legacy && !this.#execution && Array.isArray(named)) {
      const left = named.filter((seat) => seat in seats && hasLeft(seats[seat]));
      const wait = named.filter((seat) => !left.includes(seat));
      if (left.length > 0 && wait.length === 0 && !next!.secret) return left;
      next = { ...next, wait };
    }
    this.#asked = undefined;
    state.wait = beginWait(state, this.#execution?.table ?? this.seats, next);
    state.wait.dueAt = dueAtOf(state, state.wait);
    return undefined;
  }

  #finish(given: Outcome): void {
    finishMatch(this.#rules, this.#state, given, this.#lastOut);
  }
}
