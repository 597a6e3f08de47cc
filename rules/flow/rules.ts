import { BASE_KEYS, type GameEvent, type NoOptions, type WithClasses } from "../contract.ts";
import { expectKeys } from "../mistakes.ts";
import type { FlowDefinition, FlowRules, TakingOf, Waiting } from "./contract.ts";
import { flowMove, movesFor, movesOfActions, refusalIn, type ActionMove } from "./question.ts";
import { executionOf } from "./replay.ts";

const FLOW_KEYS = [...BASE_KEYS, "round", "standIn", "clock", "undo", "standing"];

/** Infers the types of a game that is written as a generator, and makes turn rules of it. */
export function flowRules<
  World,
  Shared,
  Options = NoOptions,
  Own = undefined,
  Fixed = undefined,
  Event extends GameEvent = GameEvent,
  Instances extends readonly unknown[] = [],
  Yielded extends Waiting<ActionMove> = Waiting<ActionMove>,
>(
  definition: Omit<FlowDefinition<Options, World, Shared, Own, Fixed, Event, Yielded>, "classes"> &
    WithClasses<Instances>,
): FlowRules<Options, World, Shared, Own, Fixed, Event, TakingOf<Yielded>>;
export function flowRules(definition: FlowDefinition): FlowRules {
  if (typeof definition.round !== "function") {
    throw new TypeError("flowRules() needs a generator: write *round(world, match) { … }");
  }
  expectKeys("flowRules()", definition, FLOW_KEYS);
  return {
    ...(definition as Omit<FlowDefinition, "leave">),
    move: flowMove,
    moves: ({ question, actions = [] }) =>
      question ? movesFor(question) : movesOfActions(actions),
    refuse: (view, _seat, move) => refusalIn(view, move),
    unlisted: () => true,
    play: (world, seat, move) => executionOf(world)!.move(seat, move),
    // Whoever has not answered takes `otherwise` when the wait ends.
    timeout() {},
    next: (world) => executionOf(world)!.next(),
    flowView(world, seat) {
      const { open, host, record } = executionOf(world) ?? {};
      return {
        ...(seat !== undefined && host?.isPlaying && open?.shown(seat, host.isAwaited(seat))),
        ...(record?.log.length && { log: record.log }),
      };
    },
  };
}
