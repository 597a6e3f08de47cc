// A question as the rules write it.
import type { ZodType } from "zod";
import type { Seat } from "../contract.ts";

/** How many choices make an answer. */
export type Count = Size | ((seat: Seat) => Size);
type Size = number | readonly [least: number, most: number];

interface Asking<Answer> {
  /** The question in words. */
  title?: string | ((seat: Seat) => string);
  ms?: number;
  /**
   * Nobody learns who is asked, and the question always lasts its `ms`. `askFirst` hides who is asked
   * anyway, unless this is false.
   */
  secret?: boolean;
  /** In a game with secrets: the answer shows nobody one, and so can be taken back. */
  undoable?: boolean;
  /** The answer of a seat that is late or gone. Default: a random choice, or a pass where that is allowed. */
  otherwise?(seat: Seat): NoInfer<Answer>;
  /** Why this answer is not allowed. Only its seat is told. */
  refuse?(answer: NoInfer<Exclude<Answer, undefined>>, seat: Seat): string | false | undefined;
}

interface Choosing<Choice> {
  /** Plain data. It is called whenever the choices are needed, so it changes and draws nothing. */
  choices(seat: Seat): readonly Choice[];
  label?(choice: NoInfer<Choice>, seat: Seat): string;
}

interface Shaped<Answer> {
  shape: ZodType<Answer>;
  /** Answers for `check` to try, as they are sent, such as the right guess. No player sees them. */
  samples?(seat: Seat): readonly unknown[];
}

export type PickOne<Choice, Pass = never> = Choosing<Choice> &
  Asking<Choice | Pass> & { count?: never };
export type PickSeveral<Choice, Pass = never> = Choosing<Choice> &
  Asking<Choice[] | Pass> & { count: Count };
export type FreeAnswer<Answer, Pass = never> = Asking<Answer | Pass> & Shaped<Answer>;
/** No random value of a shape makes sense as a player's word or bid. */
export type NeededAnswer<Answer> = FreeAnswer<Answer> & Required<Pick<Asking<Answer>, "otherwise">>;

/** Any question, as the rules wrote it. */
export type QuestionRules = Partial<PickSeveral<unknown> & Shaped<unknown>>;
