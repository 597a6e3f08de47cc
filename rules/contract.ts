import type { ZodType } from "zod";
import type { Action, LogLine, Question } from "./flow/question.ts";
import { expectKeys } from "./mistakes.ts";
import type { MoveList } from "./move-list.ts";
import type { Random } from "./random.ts";

/** Numbered from 0 in order of joining. After the start, a number is never reused. */
export type Seat = number;

/** Real-time games take this many fixed steps a second, unless they give `ticksPerSecond`. */
export const TICKS_PER_SECOND = 30;
export const TICK_MS = 1000 / TICKS_PER_SECOND;
const TICK_RATES = { least: 10, most: 120 };

/** What one seat or spectator may know. `own` and `fixed` exist if the rules define them. */
export interface View<Shared = unknown, Own = unknown, Fixed = unknown> {
  shared: Shared;
  own: Own;
  fixed: Fixed;
  /** In a flow: what this seat is being asked. */
  question?: Question;
  /** In a flow's turn: what this seat can do now, whoever's turn it is. */
  actions?: readonly Action[];
  /** The latest lines of `match.log`. */
  log?: readonly LogLine[];
}

/**
 * Ends when each seat has moved or gone out, or `ms` have passed. `[]` is a pause, and `"anyone"`
 * ends whenever a seat moves, joins or goes out. Only a new wait starts the clock.
 */
export interface Wait {
  wait: readonly Seat[] | "anyone";
  /** Up to a year. */
  ms?: number;
  /** Each seat learns only whether it may move itself, and the wait always lasts its `ms`. */
  secret?: boolean;
}

/** A time bank for each seat. It runs while the seat is awaited by name, and not in secret. */
export interface Clock {
  bankMs: number;
  /** What the bank gains at the end of each of its seat's turns. Default: 0. */
  incrementMs?: number;
}

/** Where a seat may write in the chat, by the channel's name, and who reads each channel. */
export type Channels = Record<string, readonly Seat[] | "everyone" | undefined>;

export interface Outcome {
  /** None for a draw. */
  winners: readonly Seat[];
  /** A word or a few, in lower case: "line", "most chips". */
  reason?: string;
  /** Without `ranks`, they order those who did not win, if the rules have a `bestScore`. */
  scores?: Record<Seat, number>;
  /** Seats that played together, and are rated together. A seat in no team played alone. */
  teams?: readonly (readonly Seat[])[];
  /** Each seat's place: 1 is first, equal ranks tie, and a seat without one comes last. */
  ranks?: Record<Seat, number>;
}

export interface GameEvent {
  type: string;
}

/** What the rules may ask of the match that runs them. */
export interface Match<Event = GameEvent> {
  /** The seats still in. In a game without `join`, the last of several wins. */
  readonly seats: readonly Seat[];
  readonly random: Random;
  /** Milliseconds of play since the start. Time in which no move could be taken does not count. */
  readonly now: number;
  /** In `play`: ends the wait now. Those who had not moved are not timed out. */
  endWait(): void;
  /** In `play`: the seat stays awaited, under the same deadline. */
  keepWaiting(): void;
  /** The name with which the seat was taken, safe beside text of either direction. */
  name(seat: Seat): string;
  /** A copy of the JSON that the application's `seatData` hook gave this seat, if any. */
  seatData(seat: Seat): unknown;
  /** The next seat that is still in, going round. `seat` itself may be out. */
  after(seat: Seat): Seat;
  /** Takes a seat out of the match. `leave` is called once the running function has returned. */
  out(seat: Seat): void;
  /** Adds a line to the log that everyone reads. */
  log(text: string): void;
  /** Notes the views as they are now, with no wait. Whoever's differs gets it, in `onStep`. */
  show(label: string): void;
  /** Sends plain data to one seat, or to everyone, after the commit. It is not sent again. */
  emit(event: Event, to?: Seat): void;
}

export interface SeatRange {
  min: number;
  max: number;
}

// Taken from a method, so that its parameter is bivariant like those of the other functions.
type SeatsOf<Options> = { range(options: Options): SeatRange }["range"];

/** A class whose instances the world may hold. */
export interface KeptClass {
  of: { readonly prototype: object };
  /** All that the instance is, as data that a world may hold. */
  save(instance: object): unknown;
  restore(saved: unknown): object;
}

/** The same as a game writes it, so that `save` and `restore` need no annotations. */
type GivenClass<Instance> = {
  of: { readonly prototype: Instance };
  save(instance: Instance): unknown;
  // What `save` returned, which the compiler cannot carry over within one list.
  // oxlint-disable-next-line typescript/no-explicit-any
  restore(saved: any): NoInfer<Instance>;
};

/** Gives each item of `classes` the type of its own instances. */
export interface WithClasses<Instances extends readonly unknown[]> {
  classes?: { [Index in keyof Instances]: GivenClass<Instances[Index]> };
}

export interface BaseRules<Options, World, Shared, Own, Fixed, Event> {
  /** Only binds the matches that a release before 2.0 stored. Default: 1. */
  version?: number;
  /** Give every option a default. The lobby draws its form from this. */
  options?: ZodType<Options>;
  seats: number | SeatsOf<Options>;
  /** The classes whose instances the world may hold. Add new ones at the end. */
  classes?: readonly KeptClass[];
  /** Moves running matches onto these rules, and changes their worlds to fit. A second run changes nothing. */
  upgrade?(world: World): void;
  /** Makes the world at the start, after the lobby. */
  setup(options: Options, match: Match<Event>): World;
  /** Called for every seat, and may return a refusal. Without it there are no latecomers. */
  join?(world: World, seat: Seat, match: Match<Event>): string | void;
  /** A seat went out, for any reason. */
  leave?(world: World, seat: Seat, match: Match<Event>): void;
  /** What everyone may know. */
  shared(world: World): Shared;
  /** What this seat alone may know. Also called for seats that are out. */
  own?(world: World, seat: Seat): Own;
  /** Stands in for `own` once the match is over and, with the game's `spectators.live`, before. */
  spectator?(world: World): Own;
  /** False says that all may know the whole game, whatever `shared` leaves out. For undo and bots. */
  secrets?: boolean;
  /** Which end of the outcome's `scores` is good. It orders the losers, and a board of scores. */
  bestScore?: "highest" | "lowest";
  /** A seat that is still in has nothing left to do, like a dead player. It need not wait for bots. */
  done?(shared: Shared, seat: Seat): boolean;
  /** The result as it stands, for a match that is ended while only bots are playing. */
  finish?(world: World, match: Match<Event>): Outcome;
  /** A large public part that never changes after `setup`. It travels once, outside the schema. */
  fixed?(world: World): Fixed;
  /** The seat's chat channels during play. Default: one, which everyone reads. */
  chat?(world: World, seat: Seat): Channels;
  /**
   * Redraws all that the seat (or, for undefined, the public) must not know. `check` finds
   * leaks with it, and the stock bot searches with it: what it leaves as it was, that bot knows.
   */
  scramble?(world: World, seat: Seat | undefined, random: Random): void;
}

export interface TurnRules<
  Options = unknown,
  World = unknown,
  Shared = unknown,
  Own = unknown,
  Move = unknown,
  Fixed = unknown,
  Event = GameEvent,
  Moves = NoInfer<Move>[],
> extends BaseRules<Options, World, Shared, Own, Fixed, Event> {
  /** The shape of a move. The rules get what it parses to. */
  move: ZodType<Move>;
  /** The legal moves of an awaited seat. From the view, so that clients and bots use it too. */
  moves?(view: View<Shared, Own, Fixed>, seat: Seat): Moves;
  /** Why a move is not legal. From the view, so that it leaks nothing. It must be in `moves` too. */
  refuse?(view: View<Shared, Own, Fixed>, seat: Seat, move: Move): string | undefined;
  /** Such a move need not be in `moves`: `refuse` alone decides. */
  unlisted?(move: NoInfer<Move>): boolean;
  /** How well the seat stands; higher is better. It lets the stock bot stop at the end of a round. */
  standing?(world: World, seat: Seat): number;
  /** Such a move may be made out of turn, and touches neither the wait nor the deadline. */
  anytime?(move: NoInfer<Move>): boolean;
  /** Undefined for no clock. An empty bank is a missed deadline. */
  clock?(options: NoInfer<Options>): Clock | undefined;
  play(world: World, seat: Seat, move: Move, match: Match<Event>): void;
  /** Changes a copy of the seat's view as this move will, so that `frame()` shows it at once. */
  predict?(view: View<Shared, Own, Fixed>, seat: Seat, move: Move): void;
  /** An awaited seat let the deadline pass. Default: the seat is out, unless the wait was secret. */
  timeout?(world: World, seat: Seat, match: Match<Event>): void;
  /** Lets players take moves back, in every match or only in unrated ones. */
  undo?: boolean | "unrated";
  /** In a game with secrets: such a move shows nobody one, and so can be taken back. */
  undoable?(move: NoInfer<Move>): boolean;
  /** Called at the start, and whenever a wait ends. */
  next(world: World, match: Match<Event>): Wait | Outcome;
}

/** An input as the rules get it: `lag` is how many ticks old its sender's picture was. */
export type Lagged<Input> = Input & { lag: number };

/** Each seat's inputs for one tick, oldest first: usually one, none or several after a stall. */
export type Inputs<Input = object> = Record<Seat, readonly Lagged<Input>[] | undefined>;

export interface TickRules<
  Options = unknown,
  World = unknown,
  Shared = unknown,
  Own = unknown,
  Input = object,
  Fixed = unknown,
  Event = GameEvent,
  Command = unknown,
> extends BaseRules<Options, World, Shared, Own, Fixed, Event> {
  /** From 10 to 120. Default: 30. */
  ticksPerSecond?: number;
  /** The match never ends: players come and go, and seats are used again. It needs `join`. */
  arena?: boolean;
  /** A seat went out, for any reason. In an arena, its score goes to the leaderboard. */
  leave?(world: World, seat: Seat, match: Match<Event>): { score: number } | void;
  /** The shape of a command, which counts once and in order, unlike an input. */
  move?: ZodType<Command>;
  moves?(view: View<Shared, Own, Fixed>, seat: Seat): NoInfer<Command>[];
  refuse?(view: View<Shared, Own, Fixed>, seat: Seat, command: Command): string | undefined;
  /** Carries out a legal command, between two ticks. */
  play?(world: World, seat: Seat, command: Command, match: Match<Event>): void;
  /** A flat object of numbers, booleans and strings. Numbers are clamped to their `min` and `max`. */
  input: ZodType<Input>;
  step(world: World, inputs: Inputs<Input>, match: Match<Event>): Outcome | void;
  /**
   * Changes a copy of the seat's view as this input will, so that `frame()` shows it at once. Where
   * `shared` is the whole world, "step" has the client run `step`, with the others' last inputs held.
   */
  predict?: "step" | Predicting<View<Shared, Own, Fixed>, Input>;
}

// Taken from a method, so that its parameters are bivariant like those of the other functions.
type Predicting<Seen, Input> = { predict(view: Seen, seat: Seat, input: Input): void }["predict"];

export type Rules = TurnRules | TickRules;

export type NoOptions = Record<string, never>;

export const BASE_KEYS = [
  ..."version options seats setup join leave shared own spectator fixed chat".split(" "),
  ..."secrets scramble bestScore done finish classes upgrade".split(" "),
];
const TURN_KEYS = [
  ...BASE_KEYS,
  ..."move moves refuse unlisted anytime play predict timeout next".split(" "),
  ..."clock undo undoable standing drawOffers".split(" "),
];
const TICK_KEYS = [
  ...BASE_KEYS,
  ..."input step predict ticksPerSecond arena move moves refuse play".split(" "),
];

/** Infers the types of a turn-based game from its rules. */
export function turnRules<
  World,
  Shared,
  // Without `const`, a literal such as "call" in `moves` would widen to a string.
  const Move,
  Options = NoOptions,
  Own = undefined,
  Fixed = undefined,
  Event extends GameEvent = GameEvent,
  Listed = Move[],
  Instances extends readonly unknown[] = [],
>(
  rules: Omit<
    TurnRules<Options, World, Shared, Own, Move, Fixed, Event, MoveList<Move, Listed>>,
    "classes"
  > &
    WithClasses<Instances>,
): TurnRules<Options, World, Shared, Own, Move, Fixed, Event> {
  expectKeys("turnRules()", rules, TURN_KEYS);
  return rules as TurnRules<Options, World, Shared, Own, Move, Fixed, Event>;
}

/** Infers the types of a real-time game from its rules. */
export function tickRules<
  World,
  Shared,
  Input extends object,
  Options = NoOptions,
  Own = undefined,
  Fixed = undefined,
  Event extends GameEvent = GameEvent,
  const Command = never,
  Instances extends readonly unknown[] = [],
>(
  rules: Omit<TickRules<Options, World, Shared, Own, Input, Fixed, Event, Command>, "classes"> &
    WithClasses<Instances>,
): TickRules<Options, World, Shared, Own, Input, Fixed, Event, Command>;
export function tickRules(rules: TickRules): TickRules {
  const { ticksPerSecond: rate = TICKS_PER_SECOND, arena, join, move, play, predict } = rules;
  const { least, most } = TICK_RATES;
  function mistake(what: string): never {
    throw new TypeError(`tickRules() ${what}`);
  }
  expectKeys("tickRules()", rules, TICK_KEYS);
  if (!(Number.isInteger(rate) && rate >= least && rate <= most)) {
    mistake(`has ticksPerSecond: ${rate}. Give a whole number from ${least} to ${most}`);
  }
  if (arena && !join) mistake("makes an arena, so it needs join(world, seat)");
  if (!move !== !play || (!move && (rules.moves ?? rules.refuse))) {
    mistake("needs both move and play for its commands");
  }
  if (typeof predict === "string" && predict !== "step")
    mistake('needs predict as a function, or "step"');
  return rules;
}

export function isRealTime(rules: Rules): rules is TickRules {
  return "step" in rules;
}

export function isArena(rules: Rules): boolean {
  return (rules as TickRules).arena === true;
}

export function tickMsOf(rules: Rules): number {
  return 1000 / ((rules as TickRules).ticksPerSecond ?? TICKS_PER_SECOND);
}

export function versionOf(rules: Rules): number {
  return rules.version ?? 1;
}

type Returned<F> = NonNullable<F> extends (...args: never[]) => infer Value ? Value : never;

export type OptionsOf<R extends Rules> = Parameters<R["setup"]>[0];
export type WorldOf<R extends Rules> = Returned<R["setup"]>;
export type SharedOf<R extends Rules> = Returned<R["shared"]>;
export type OwnOf<R extends Rules> = Returned<R["own"]>;
export type FixedOf<R extends Rules> = Returned<R["fixed"]>;
export type EventOf<R extends Rules> = Parameters<Parameters<R["setup"]>[1]["emit"]>[0];
export type ViewOf<R extends Rules> = View<SharedOf<R>, OwnOf<R>, FixedOf<R>>;
/** The input of a real-time game, or the move of a turn-based one: what a bot gives. */
export type InputOf<R extends Rules> = R extends { input: ZodType<infer Input> }
  ? Input
  : R extends { move: ZodType<infer Move> }
    ? Move
    : never;
/** A move or a command. For a real-time game without commands, its input. */
export type MoveOf<R extends Rules> = R extends { move?: ZodType<infer Move> }
  ? [Move] extends [never]
    ? InputOf<R>
    : Move
  : InputOf<R>;

/** The game itself or one of its earlier versions: whichever has the rules of a stored match. */
export function editionOf<Game extends { rules: Rules; earlier?: Game[] }>(
  game: Game,
  version: number,
): Game | undefined {
  return [game, ...(game.earlier ?? [])].find(({ rules }) => versionOf(rules) === version);
}
