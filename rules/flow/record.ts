// A generator cannot be stored. What is stored instead is all that it takes to play the round again.
import type { Seat } from "../contract.ts";
import type { FlowMove, LogLine } from "./question.ts";

/** Where a round began. */
export interface RoundStart {
  /** In JSON. */
  world: string;
  /** The seats at the table, and those whose players have left. */
  table: readonly Seat[];
  left: readonly Seat[];
  now: number;
}

/** Something that reached the round from outside. `next` is the end of a wait. */
export type Input = { now: number } & (
  | { type: "move"; seat: Seat; move: FlowMove }
  | { type: "join" | "leave"; seat: Seat }
  /** In a turn with a clock: what was left of the wait's `ms`. */
  | { type: "next"; msLeft?: number }
  | { type: "scramble"; world: string }
);

export interface FlowRecord {
  /** How many rounds are finished. */
  rounds: number;
  start: RoundStart;
  inputs: Input[];
  /** The random numbers that the round has drawn. They tell nothing of those to come. */
  draws: number[];
  /** The latest lines, from any round. */
  log: readonly LogLine[];
}
