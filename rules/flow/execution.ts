import { acting, looking, type Moment } from "../ambient.ts";
import type { GameEvent, Match, Outcome, Seat } from "../contract.ts";
import { throughJson } from "../data.ts";
import { withLine } from "../log.ts";
import { settled } from "../mistakes.ts";
import { nearestToWinner } from "../outcome.ts";
import { stringify } from "../pack.ts";
import type { NextWait } from "../waits/wait.ts";
import { randomWith, type Random } from "../random.ts";
import type { ActionRules } from "./actions.ts";
import type { QuestionRules } from "./asking.ts";
import type { FlowDefinition, FlowMatch } from "./contract.ts";
import { OpenQuestion, type Look, type Open } from "./open-question.ts";
import { OpenTurn, type Taken } from "./open-turn.ts";
import type { FlowMove } from "./question.ts";
import type { FlowRecord, RoundStart } from "./record.ts";
import { endless, isGenerator, notAGenerator, notWaitedFor, Request, starless } from "./request.ts";

/** Questions, turns and pauses in one round. It bounds the work of playing a round again. */
export const MAX_ROUND_LENGTH = 10_000;
const MAX_IDLE_ROUNDS = 1000;

/** The match around a flow: its referee or, while a round is played again, its record. */
export interface Host extends Pick<
  Match,
  "random" | "now" | "out" | "emit" | "endWait" | "seatData" | "name"
> {
  readonly seatCount: number;
  readonly legacy: boolean;
  /** That of the match's generator. */
  readonly key: string;
  readonly isPlaying: boolean;
  /** What is left of the wait's `ms`. */
  readonly msLeft: number | undefined;
  show(label: string, world: object): void;
  isAwaited(seat: Seat): boolean;
  /** Between two rounds: other rules to go on with, and their world. */
  changeRules(run: Execution): FlowDefinition | undefined;
}

/** Runs the rounds of one match, and records all that the present one has been told. */
export class Execution implements Moment {
  world: object;
  readonly record: FlowRecord;
  host: Host;
  open: Open | undefined;
  /** Off in a match that is only played again or imagined, to save the time. */
  checksQuestions = true;

  #rules: FlowDefinition;
  readonly #match: FlowMatch;
  readonly #random: Random;
  #round: Generator | undefined;
  #length = 0;
  #table: readonly Seat[];
  #left: readonly Seat[];
  /** Seats that are off the table, but whose `leave` has yet to run. */
  readonly #leaving: Seat[] = [];
  #outcome: Outcome | undefined;
  /** The turns under way, outermost first, and each one's place in the round. */
  readonly #turns: { turn: OpenTurn; place: number }[] = [];
  /** Those whose clocks run in the present wait, and how long that was to last. */
  #timed: { turns: OpenTurn[]; ms: number } | undefined;
  readonly #look: Look = (run) => looking(this, run);
  /** The latest request, until the round yields it. */
  #made: Request | undefined;
  /** What `choices` or `title` drew or did could not be played again. */
  #mayAct = false;

  constructor(rules: FlowDefinition, world: object, start: RoundStart, host: Host) {
    this.#rules = rules;
    this.world = world;
    this.host = host;
    this.#table = start.table;
    this.#left = start.left;
    this.record = { rounds: 0, start, inputs: [], draws: [], log: [] };
    const recorded = (value: number): number => (this.record.draws.push(value), value);
    this.#random = randomWith(
      (below) => recorded(this.#acting("match.random").random.int(below)),
      () => recorded(this.#acting("match.random").random.float()),
    );
    this.#match = this.#makeMatch();
  }

  get table(): readonly Seat[] {
    return this.#table;
  }

  get now(): number {
    return this.host.now;
  }

  get legacy(): boolean {
    return this.host.legacy;
  }

  /** It stays while a question is open, and is the same when the round is played again. */
  get seed(): string {
    return `${this.host.key} ${this.record.start.now} ${this.#length}`;
  }

  move(seat: Seat, given: FlowMove): void {
    const isObject = "answer" in given && typeof given.answer === "object";
    const move = isObject ? throughJson(given) : given;
    this.record.inputs.push({ type: "move", seat, move, now: this.host.now });
    this.open!.take(seat, move);
    if (this.open!.isDecided) this.host.endWait();
  }

  /** Whether the seat's last move leaves it in its turn, so that its bank gains nothing yet. */
  isMidTurn(seat: Seat): boolean {
    return this.#turns.some(({ turn }) => turn.seat === seat && !turn.isEnding);
  }

  /** Returns the refusal of the game's `join`, if there is one. */
  join(seat: Seat): string | void {
    const table = this.#table;
    const { draws, log } = this.record;
    const drawn = draws.length;
    this.#table = [...table, seat];
    const refusal = this.#act(() => this.#rules.join?.(this.world, seat, this.#match as never));
    if (typeof refusal !== "string") {
      return void this.record.inputs.push({ type: "join", seat, now: this.host.now });
    }
    this.#table = table;
    draws.length = drawn;
    this.record.log = log;
    return refusal;
  }

  /** A player has left. The referee also reports those whom the rules put out, long seen off. */
  leave(seat: Seat): void {
    if (!this.#table.includes(seat)) return;
    this.record.inputs.push({ type: "leave", seat, now: this.host.now });
    this.#left = [...this.#left, seat];
    if (!this.#rules.leave || this.#rules.standIn) return;
    this.#act(() => this.#takeOff(seat));
  }

  /** Runs on from the end of a wait to the next one. */
  next(): NextWait | Outcome {
    const { now, msLeft = 0 } = this.host;
    if (this.#round) this.record.inputs.push({ type: "next", now, ...(this.#timed && { msLeft }) });
    for (const turn of this.#timed?.turns ?? []) {
      turn.msLeft = Math.max(0, turn.msLeft! - this.#timed!.ms + msLeft);
    }
    this.#timed = undefined;
    const { rounds } = this.record;
    let unanswered: Request | undefined;
    while (!this.#isOver()) {
      if (this.record.rounds - rounds > MAX_IDLE_ROUNDS) throw endless(MAX_IDLE_ROUNDS, unanswered);
      const request = this.#act(() => this.#resume());
      if (!request || this.#isOver()) continue;
      const wait = this.#put(request);
      if (wait) return wait;
      unanswered = request;
    }
    // With no outcome, too few seats are in, and the referee ends the match itself.
    if (!this.#outcome) return { wait: [], ms: 0 };
    return this.host.legacy ? this.#withoutLeavers(this.#outcome) : this.#outcome;
  }

  /** Gives the round its answer. Returns its next request, or undefined at its end. */
  #resume(): Request | undefined {
    let step: IteratorResult<unknown>;
    try {
      const answer = this.open?.close(this.#random);
      this.open = undefined;
      step = (this.#round ??= this.#beginRound()).next(answer);
    } catch (error) {
      // To use a request as if it were its answer fails in ways that do not name the cause.
      throw this.#made && this.#round ? notWaitedFor(this.#made, error) : error;
    }
    const { done, value } = step;
    if (!done && !(value instanceof Request && value.isRunning)) throw starless(value);
    if (this.#made && (done || this.#made !== value)) throw notWaitedFor(this.#made);
    this.#made = undefined;
    if (!done) return value as Request;
    if (value !== undefined && !Array.isArray((value as Outcome | null)?.winners)) {
      throw new TypeError("round() must return { winners } or nothing.");
    }
    this.#outcome ??= value as Outcome | undefined;
    this.#round = undefined;
    this.record.rounds++;
    return undefined;
  }

  #beginRound(): Generator {
    const { record } = this;
    if (record.rounds > 0) this.#rules = this.host.changeRules(this) ?? this.#rules;
    const { world } = this;
    const start = { table: this.#table, left: this.#left, now: this.host.now };
    if (record.rounds > 0)
      record.start = { world: stringify(this.#rules, world, this.legacy), ...start };
    record.inputs = [];
    record.draws = [];
    this.#length = 0;
    const round: unknown = this.#rules.round(world, this.#match);
    if (isGenerator(round)) return round;
    throw notAGenerator(round, () => this.#made);
  }

  /** Opens the question. Returns its wait, or undefined if nobody is there to answer. */
  #put(request: Request): NextWait | undefined {
    const { turn, place } = (request.kind === "turn" && this.#turns.at(-1)) || {};
    if (!turn && ++this.#length > MAX_ROUND_LENGTH) throw tooLong(request);
    const wait = request.seats.filter((seat) => this.#canAnswer(seat));
    this.open = turn ?? new OpenQuestion(request, this.#look);
    if (this.checksQuestions) this.open.check(this.host.seatCount, wait, this.host.legacy);
    const next = turn
      ? wait.length > 0 && { wait, turn: this.record.rounds * MAX_ROUND_LENGTH + place! }
      : this.#waitFor(request, wait);
    return next ? this.#withinTurns(next, request) : undefined;
  }

  /** A turn's clock runs while its seat alone is awaited. Once it has run out, nothing waits for that seat. */
  #withinTurns(next: NextWait, { seats }: Request): NextWait | undefined {
    // A secret question with a time of its own must not show on that clock.
    const isHidden = next.secret && next.ms !== undefined;
    if (this.#turns.length === 0 || seats.length !== 1 || isHidden) return next;
    const turns = this.#turns.flatMap(({ turn }) =>
      turn.seat === seats[0] && turn.msLeft !== undefined ? turn : [],
    );
    if (turns.length === 0) return next;
    const left = Math.min(...turns.map(({ msLeft }) => msLeft!));
    if (left === 0) return undefined;
    this.#timed = { turns, ms: Math.min(left, next.ms ?? left) };
    return { ...next, ms: this.#timed.ms };
  }

  #waitFor(request: Request, wait: Seat[]): NextWait | undefined {
    const { ms, secret } = request.question;
    if (request.kind === "askFirst" && secret === undefined && !this.host.legacy) {
      // Who is asked would tell who holds the card, and so would a question that is left out.
      if (wait.length > 0) return { wait, ms, secret: true, prompt: true };
      return request.seats.length === 0 && ms ? { wait, ms, secret: true } : undefined;
    }
    const isWaited = wait.length > 0 || secret || request.kind === "pause";
    return isWaited ? { wait, ms, secret } : undefined;
  }

  #canAnswer(seat: Seat): boolean {
    return this.#table.includes(seat) && (!this.#left.includes(seat) || !!this.#rules.standIn);
  }

  #isOver(): boolean {
    let present = 0;
    for (const seat of this.#table) if (!this.#left.includes(seat)) present++;
    const fewest = this.#rules.join ? 1 : Math.min(2, this.host.seatCount);
    return this.#outcome !== undefined || present < fewest;
  }

  /** As flows did before 2.0. Since then the referee does more than this, for all rules. */
  #withoutLeavers(outcome: Outcome): Outcome {
    const stayed = (seat: Seat): boolean => !this.#left.includes(seat);
    const { winners, scores = {} } = outcome;
    if (winners.length === 0 || winners.some(stayed)) {
      return { ...outcome, winners: winners.filter(stayed) };
    }
    const others = this.#table.filter((seat) => stayed(seat) && seat in scores);
    return { ...outcome, winners: nearestToWinner(outcome, others) };
  }

  /** Runs a function of the game that may change things, and then sees off whoever went out. */
  #act<Value>(run: () => Value): Value {
    this.#mayAct = true;
    const value = acting(this, this.#random, run);
    for (let seat; (seat = this.#leaving.shift()) !== undefined;) {
      const outcome = acting(this, this.#random, () =>
        this.#rules.leave?.(this.world, seat, this.#match),
      );
      if (!outcome || !Array.isArray(outcome.winners)) continue;
      this.#outcome ??= outcome;
      this.host.endWait();
    }
    this.#mayAct = false;
    return value;
  }

  #acting(what: string): Host {
    if (this.#mayAct) return this.host;
    const rest = `uses ${what} in choices, count, title, label, when or refuse: do that before asking`;
    throw this.open?.request.mistake(rest) ?? new TypeError(`${what} is used outside round().`);
  }

  #takeOff(seat: Seat): void {
    if (!this.#table.includes(seat)) return;
    this.#table = this.#table.filter((other) => other !== seat);
    this.#leaving.push(seat);
  }

  #request(
    kind: Request["kind"],
    seats: readonly Seat[],
    name: string,
    question: QuestionRules = {},
  ): never {
    if (this.#made) throw notWaitedFor(this.#made);
    const distinct = seats.length > 1 ? [...new Set(seats)] : [...seats];
    return (this.#made = new Request(kind, distinct, name, question)) as never;
  }

  /** `request` is made at the call, so that a turn which is not waited for is noticed. */
  *#turn(request: Request, actions: Record<string, ActionRules>): Generator<Request, unknown> {
    const turn = new OpenTurn(request, actions, this.#look, (seat) => this.#canAnswer(seat));
    const place = ++this.#length;
    if (place > MAX_ROUND_LENGTH) throw tooLong(request);
    this.#turns.push({ turn, place });
    for (;;) {
      const taken = (yield* request) as Taken | undefined;
      let done = taken && settled("do", taken.rules.do?.(taken.answer, taken.seat));
      if (isGenerator(done) || done instanceof Request) done = yield* done as Request;
      if (Array.isArray((done as Outcome | undefined)?.winners)) this.#outcome ??= done as Outcome;
      if (this.#made) throw notWaitedFor(this.#made);
      // Players decide how many actions there are, so only the turn itself counts towards the round.
      this.#length = place;
      if (!taken || (taken.rules.ends && !this.#outcome)) {
        this.#turns.pop();
        return taken?.name;
      }
      this.#made = request;
    }
  }

  #makeMatch(): FlowMatch {
    const table = (): readonly Seat[] => this.#table;
    const now = (): number => this.host.now;
    return {
      get seats() {
        return table();
      },
      get now() {
        return now();
      },
      random: this.#random,
      after: (seat) => table().find((other) => other > seat) ?? table()[0] ?? seat,
      from(seat) {
        const first = table().findIndex((other) => other >= seat);
        return first <= 0 ? [...table()] : [...table().slice(first), ...table().slice(0, first)];
      },
      hasLeft: (seat) => this.#left.includes(seat),
      name: (seat) => this.host.name(seat),
      seatData: (seat) => this.host.seatData(seat),
      out: (seat) => {
        this.#acting("match.out").out(seat);
        this.#takeOff(seat);
      },
      emit: (event: GameEvent, to) => this.#acting("match.emit").emit(event, to),
      show: (label) => this.#acting("match.show").show(label, this.world),
      turn: (seat, actions, settings) =>
        this.#turn(this.#request("turn", [seat], "turn", settings), actions as never) as never,
      log: (text) => {
        this.#acting("match.log");
        this.record.log = withLine(this.record.log, text);
      },
      pause: (ms) => this.#request("pause", [], "", { ms }),
      ask: (seat: Seat, name: string, rules: object) => this.#request("ask", [seat], name, rules),
      askEach: (seats: readonly Seat[], name: string, rules: object) =>
        this.#request("askEach", seats, name, rules),
      askFirst: (seats: readonly Seat[], name: string, rules: object) =>
        this.#request("askFirst", seats, name, rules),
    };
  }
}

function tooLong(request: Request): TypeError {
  const limit = `${MAX_ROUND_LENGTH} questions and pauses`;
  return request.mistake(`comes after ${limit} in one round: return from round() more often`);
}
