import type { GameEvent, Match, Outcome, Rules, Seat, TurnRules, Wait } from "./contract.ts";
import { isRealTime, type Inputs, type TickRules } from "./contract.ts";
import { sameData, throughJson } from "./data.ts";
import { randomFrom, type Random } from "./random.ts";
import { isAwaited, seatsIn, viewOf, type FinalOutcome, type MatchState } from "./state.ts";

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

  constructor(rules: Rules, state: MatchState) {
    this.#rules = rules;
    this.#state = state;
    this.seats = seatsIn(state);
    this.random = randomFrom(state.random);
  }

  // Bound, because rules may take them out of `match`.
  readonly after = (seat: Seat): Seat => this.seats.find((s) => s > seat) ?? this.seats[0] ?? seat;
  readonly out = (seat: Seat): void => this.#takeOut(seat, "eliminated");
  // A copy, since the world moves on before it is sent. One that cannot travel throws in its step.
  readonly emit = (event: GameEvent, to?: Seat): void =>
    void this.emitted.push({ event: throughJson(event), to });

  start(options: unknown): void {
    const state = this.#state;
    state.world = this.#rules.setup(options, this);
    if (state.world === undefined) throw new TypeError("setup() returned no world");
    for (const seat of this.seats) {
      if (typeof this.#rules.join?.(state.world, seat, this) !== "string") continue;
      // The world never took this seat in, so it is not told of its leaving.
      state.seats[seat].out = "refused";
      this.seats = seatsIn(state);
    }
    this.#settle(true);
  }

  /** Offers the newest seat to the rules, and takes it away again if they refuse. */
  joinLate(): string | undefined {
    const state = this.#state;
    const { position } = state.random;
    const emitted = this.emitted.length;
    this.seats = seatsIn(state);
    const refusal = this.#rules.join?.(state.world, state.seats.length - 1, this);
    if (typeof refusal !== "string") return void this.#settle(state.wait?.seats === "anyone");
    state.seats.pop();
    state.random.position = position;
    this.emitted.length = emitted;
    this.seats = seatsIn(state);
    return refusal;
  }

  /** Why the seat may not make this move now. */
  refusal(seat: Seat, move: unknown): string | undefined {
    if (!isAwaited(this.#state, seat)) return "It is not your turn.";
    const rules = this.#rules as TurnRules;
    if (!rules.refuse && !rules.moves) return undefined;
    const view = viewOf(rules, this.#state.world, seat);
    if (rules.refuse) {
      const refusal = rules.refuse(view, seat, move);
      return typeof refusal === "string" ? refusal : undefined;
    }
    const listed = rules.moves!(view, seat).some((legal) => sameData(legal, move));
    return listed ? undefined : "That move is not legal now.";
  }

  /** Plays a move that is known to be legal. */
  play(seat: Seat, move: unknown): void {
    const state = this.#state;
    state.turns++;
    (this.#rules as TurnRules).play(state.world, seat, move, this);
    this.#settle(this.#stopAwaiting(seat));
  }

  expire(): void {
    const state = this.#state;
    const rules = this.#rules as TurnRules;
    const late = state.wait!.seats;
    state.turns++;
    for (const seat of late === "anyone" ? [] : late) {
      if (!rules.timeout) this.#takeOut(seat, "timeout");
      else if (this.seats.includes(seat)) rules.timeout(state.world, seat, this);
    }
    this.#settle(true);
  }

  leave(seat: Seat, reason: string): void {
    this.#takeOut(seat, reason);
    this.#settle(false);
  }

  tick(inputs: Inputs): void {
    this.#state.turns++;
    const outcome = (this.#rules as TickRules).step(this.#state.world, inputs, this);
    if (outcome) this.#finish(outcome);
    else this.#settle(false);
  }

  #takeOut(seat: Seat, reason: string): void {
    if (!this.seats.includes(seat)) return;
    this.#state.seats[seat].out = this.#lastOutReason = reason;
    this.seats = seatsIn(this.#state);
    this.#leaving.push(seat);
  }

  /** Says whether that ends the wait. */
  #stopAwaiting(seat: Seat): boolean {
    const { wait } = this.#state;
    if (!wait) return false;
    if (wait.seats === "anyone") return true;
    if (!wait.seats.includes(seat)) return false;
    wait.seats = wait.seats.filter((other) => other !== seat);
    return wait.seats.length === 0;
  }

  /** Sees leavers off, and asks the rules what comes next if the wait has ended. */
  #settle(waitEnded: boolean): void {
    const state = this.#state;
    const rules = this.#rules;
    do {
      for (let seat; (seat = this.#leaving.shift()) !== undefined;) {
        rules.leave?.(state.world, seat, this);
        waitEnded = this.#stopAwaiting(seat) || waitEnded;
      }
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
    const { wait, ms } = next ?? {};
    if (wait !== "anyone" && !Array.isArray(wait)) {
      throw new TypeError("next() must return { wait } or { winners }");
    }
    if (ms !== undefined && !(ms >= 0 && ms <= MAX_WAIT_MS)) {
      throw new RangeError(`next() waits ${ms} ms: give 0 to ${MAX_WAIT_MS}, or none`);
    }
    const seats = wait === "anyone" ? wait : [...new Set<Seat>(wait)];
    if (seats !== "anyone") {
      if (seats.length === 0 && ms === undefined) {
        throw new RangeError("next() waits for nobody, for ever: give a pause its ms");
      }
      const absent = seats.find((seat) => !this.seats.includes(seat));
      if (absent !== undefined) {
        throw new RangeError(`next() waits for seat ${absent}, which is not in the match`);
      }
    }
    const state = this.#state;
    const dueAt = ms === undefined ? undefined : state.at + ms;
    state.wait = { seats, ms, dueAt, serial: (state.wait?.serial ?? 0) + 1 };
  }

  #finish({ winners, reason, scores }: Outcome): void {
    for (const seat of winners) {
      if (Number.isInteger(seat) && seat in this.#state.seats) continue;
      throw new RangeError(`the winner ${JSON.stringify(seat)} is not a seat`);
    }
    if (typeof (reason ?? "") !== "string") throw new TypeError("the reason is not a string");
    for (const [seat, score] of Object.entries(scores ?? {})) {
      if (!Number.isFinite(score)) throw new RangeError(`the score of seat ${seat} is ${score}`);
    }
    endMatch(this.#state, {
      winners: [...winners],
      reason: reason ?? (winners.length > 0 ? "won" : "draw"),
      ...(scores && { scores: { ...scores } }),
    });
  }
}

/** A day. */
const MAX_WAIT_MS = 86_400_000;

export function endMatch(state: MatchState, outcome: FinalOutcome): void {
  state.phase = "over";
  state.outcome = outcome;
  delete state.wait;
}
