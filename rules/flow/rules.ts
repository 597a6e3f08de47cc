import { BASE_KEYS, type GameEvent, type NoOptions, type WithClasses } from "../contract.ts";
import { expectKeys } from "../mistakes.ts";
import type { FlowDefinition, FlowRules } from "./contract.ts";
import { flowMove, movesFor, refusalOf } from "./question.ts";
import { runOf } from "./replay.ts";

const FLOW_KEYS = [...BASE_KEYS, "round", "standIn", "clock", "undo", "standing"];

/** Infers the types of a game that is written as a generator, and makes turn rules of it. */
export function flowRules<
  World,
  Shared,
  Options = NoOptions,
  Own = undefined,
  Fixed = undefined,
  Event extends GameEvent = GameEvent,
  Instances extends unknown[] = [],
>(
  definition: Omit<FlowDefinition<Options, World, Shared, Own, Fixed, Event>, "classes"> &
    WithClasses<Instances>,
): FlowRules<Options, World, Shared, Own, Fixed, Event> {
  if (typeof definition.round !== "function") {
    throw new TypeError("flowRules() needs a generator: write *round(world, match) { … }");
  }
  expectKeys("flowRules()", definition, FLOW_KEYS);
  return {
    ...(definition as Omit<FlowDefinition<Options, World, Shared, Own, Fixed, Event>, "leave">),
    move: flowMove,
    moves: ({ question }) => (question ? movesFor(question) : []),
    refuse: ({ question }, _seat, move) =>
      question ? refusalOf(question, move) : "It is not your turn.",
    unlisted: () => true,
    play: (world, seat, move) => runOf(world)!.move(seat, move),
    // Whoever has not answered takes `otherwise` when the wait ends.
    timeout() {},
    next: (world) => runOf(world)!.next(),
    flowView(world, seat) {
      const { open, host, record } = runOf(world) ?? {};
      return {
        ...(seat !== undefined && host?.isAwaited(seat) && { question: open!.describe(seat) }),
        ...(record?.log.length && { log: record.log }),
      };
    },
  };
}
