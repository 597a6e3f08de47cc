import type { BaseRules, Clock, GameEvent, Match, Outcome, Rules, Seat } from "../contract.ts";
import type { TurnRules, View } from "../contract.ts";
import type { Level } from "../journal.ts";
import type { ActionMoveOf, Actions } from "./actions.ts";
import type { FreeAnswer, NeededAnswer, PickOne, PickSeveral } from "./asking.ts";
import type { ActionMove, FlowMove } from "./question.ts";

declare const waiting: unique symbol;

/** What a round yields. It carries the moves of a turn's actions up to the type of the rules. */
export interface Waiting<Taking> {
  readonly [waiting]: Taking;
}

/** A part of the rules that asks and pauses, and in the end gives a value. `yield*` runs it. */
export type Flow<Value = void, Taking = ActionMove> = Generator<Waiting<Taking>, Value, unknown>;

type Seats = readonly Seat[];
type One<Answer> = Flow<Answer, never>;
type Each<Answer> = One<Record<Seat, Answer>>;
type First<Answer> = One<{ seat: Seat; answer: Answer } | undefined>;

/** What a flow may ask of the match that runs it. */
export interface FlowMatch<Event = GameEvent> extends Omit<
  Match<Event>,
  "endWait" | "keepWaiting"
> {
  /** The seats at the table. One whose player has left stays, unless the rules have a `leave`. */
  readonly seats: Seats;
  /** The seats in turn order, starting at this one or, if it is out, at the next. */
  from(seat: Seat): Seat[];
  /** Whether the seat's player has resigned, stayed away or been removed. */
  hasLeft(seat: Seat): boolean;
  pause(ms: number): One<void>;

  /**
   * The seat takes actions in any order, until one `ends` its turn, and gives that one's name. When
   * time is up, the first such action is taken.
   */
  turn<const Choices, Counts>(
    seat: Seat,
    actions: Actions<Choices, Counts>,
    settings?: { ms?: number },
  ): Flow<keyof Choices | undefined, ActionMoveOf<Choices, Counts>>;

  ask<const C>(seat: Seat, name: string, question: PickSeveral<C>): One<C[]>;
  ask<Answer>(seat: Seat, name: string, question: NeededAnswer<Answer>): One<Answer>;
  ask<const C>(seat: Seat, name: string, question: PickOne<C>): One<C>;

  /** All answers by seat. They stay sealed until the last is in. */
  askEach<const C>(seats: Seats, name: string, question: PickSeveral<C>): Each<C[]>;
  askEach<Answer>(seats: Seats, name: string, question: NeededAnswer<Answer>): Each<Answer>;
  askEach<const C>(seats: Seats, name: string, question: PickOne<C>): Each<C>;

  /** The first answer, or undefined once all have passed or time is up. */
  askFirst<const C>(seats: Seats, name: string, question: PickSeveral<C, undefined>): First<C[]>;
  askFirst<A>(seats: Seats, name: string, question: FreeAnswer<A, undefined>): First<A>;
  askFirst<const C>(seats: Seats, name: string, question: PickOne<C, undefined>): First<C>;
}

export interface FlowDefinition<
  Options = unknown,
  World = unknown,
  Shared = unknown,
  Own = unknown,
  Fixed = unknown,
  Event = GameEvent,
  Yielded extends Waiting<ActionMove> = Waiting<ActionMove>,
> extends Omit<BaseRules<Options, World, Shared, Own, Fixed, Event>, "leave"> {
  /** Called again and again until it returns an outcome. What outlives it is in the world. */
  round(world: World, match: FlowMatch<Event>): Generator<Yielded, Outcome | void, unknown>;
  /** A seat went out, for any reason, and is no longer at the table. An outcome ends the match. */
  leave?(world: World, seat: Seat, match: FlowMatch<Event>): Outcome | void;
  /** A bot of this level plays on for whoever leaves, and `leave` is not called for them. */
  standIn?: Level;
  /** Undefined for no clock. An empty bank is a missed deadline. */
  clock?(options: NoInfer<Options>): Clock | undefined;
  /** Lets players take answers back, in every match or only in unrated ones. */
  undo?: TurnRules["undo"];
  /** How well the seat stands; higher is better. It lets the stock bot stop at the end of a round. */
  standing?(world: World, seat: Seat): number;
}

/** Turn rules whose `next` and `play` run a generator. */
export type FlowRules<
  Options = unknown,
  World = unknown,
  Shared = unknown,
  Own = unknown,
  Fixed = unknown,
  Event = GameEvent,
  Taking = ActionMove,
> = TurnRules<Options, World, Shared, Own, FlowMove<Taking>, Fixed, Event> &
  Pick<FlowDefinition<Options, World, Shared, Own, Fixed, Event>, "round" | "standIn"> & {
    /** @internal The parts of a view that come from the running round. */
    flowView(world: World, seat: Seat | undefined): Pick<View, "question" | "actions" | "log">;
  };

export type TakingOf<Yielded extends Waiting<ActionMove>> = Yielded[typeof waiting];

export function isFlow(rules: Rules): rules is FlowRules {
  return "round" in rules;
}

/** The level of the bot that plays on for a seat, if its player has left and the rules want one. */
export function standInFor(rules: Rules, { out }: { out?: string }): Level | undefined {
  const hasLeft = out === "resigned" || out === "away" || out === "removed";
  return hasLeft && isFlow(rules) ? rules.standIn : undefined;
}
