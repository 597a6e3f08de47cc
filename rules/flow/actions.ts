// The types of `match.turn`, by which each action's answer is inferred with no annotation.
import type { ZodType } from "zod";
import type { Seat } from "../contract.ts";
import type { Count, QuestionRules } from "./asking.ts";

/** Any action, as the rules wrote it. */
export interface ActionRules extends Omit<QuestionRules, "ms" | "secret"> {
  /** Whether the seat can take it now. An action that has too few choices is left out anyway. */
  when?(seat: Seat): unknown;
  /** The seats that may take it, whose turn it need not be. Default: the seat whose turn it is. */
  by?: readonly Seat[];
  /** A function or a generator. An outcome that it returns ends the match. */
  do?(answer: unknown, seat: Seat): unknown;
  ends?: boolean;
}

interface Given<Choice, Answer> extends Pick<ActionRules, "when" | "by" | "ends" | "title"> {
  choices?(seat: Seat): readonly Choice[];
  shape?: ZodType<Choice>;
  count?: unknown;
  label?(choice: NoInfer<Choice>, seat: Seat): string;
  samples?: ActionRules["samples"];
  /** In a game with secrets: the action shows nobody one, and so can be taken back. */
  undoable?: boolean;
  /** Why this answer is not allowed. Only its seat is told. */
  refuse?(answer: NoInfer<Answer>, seat: Seat): string | false | undefined;
  /** For an action that `ends` the turn: its answer when time is up. Default: a random choice. */
  otherwise?(seat: Seat): NoInfer<Answer>;
  /** A function or a generator. An outcome that it returns ends the match. */
  do?(answer: NoInfer<Answer>, seat: Seat): unknown;
}

type AnswerTo<Name, Choice, Counts> = Name extends keyof Counts
  ? unknown extends Counts[Name]
    ? Choice
    : Choice[]
  : Choice;

/** The compiler infers each of the two from the same object: what is chosen, and whether several are. */
export type Actions<Choices, Counts> = {
  [Name in keyof Choices]: Given<Choices[Name], AnswerTo<Name, Choices[Name], Counts>>;
} & {
  [Name in keyof Counts]: { count?: Counts[Name] & Count } & Omit<Loose, "count">;
};

type Loose = { [Key in keyof ActionRules]: unknown };

/** The moves that take these actions. */
export type ActionMoveOf<Choices, Counts> = {
  [Name in keyof Choices & string]: unknown extends Choices[Name]
    ? { action: Name; answer?: unknown }
    : { action: Name; answer: AnswerTo<Name, Choices[Name], Counts> };
}[keyof Choices & string];
