// A question as its seat sees it, and all that follows from that alone. Clients use this too.
import { z, type ZodType } from "zod";
import { canonicalJson, sameData } from "../data.ts";
import type { Random } from "../random.ts";

/** What one seat is being asked. */
export interface Question {
  name: string;
  title?: string;
  choices?: readonly unknown[];
  /** One for each choice. */
  labels?: readonly string[];
  /** The answer is a list of this many choices, or of from least to most, in any order. */
  count?: number | readonly [least: number, most: number];
  /** Where the rules refuse some lists: a few that they allow. */
  picks?: readonly unknown[][];
  /** The JSON Schema of a free answer. Such a question has no choices. */
  shape?: Record<string, unknown>;
  canPass: boolean;
}

/** What a seat may do in a turn. With neither choices nor a shape, it is a plain button. */
export interface Action extends Question {
  ends?: true;
}

export interface LogLine {
  /** Counted from 1 over the whole match. */
  number: number;
  text: string;
}

/** `otherwise` leaves a free answer to the rules, which is all that a stock bot can do there. */
export type FlowMove<Taking = ActionMove> =
  | { answer: unknown }
  | { pass: true }
  | { otherwise: true }
  | Taking;

export interface ActionMove {
  action: string;
  answer?: unknown;
}

export const flowMove = z
  .object({
    action: z.string().optional(),
    answer: z.unknown().optional(),
    pass: z.literal(true).optional(),
    otherwise: z.literal(true).optional(),
  })
  .refine(
    ({ action, answer, pass, otherwise }) =>
      [action ?? answer, pass, otherwise].filter((value) => value !== undefined).length === 1,
    "send { answer }, { action, answer } or { pass: true }",
  ) as ZodType<FlowMove>;

/** A pick of several may have more combinations than there is memory. */
const MAX_LISTED_PICKS = 1000;

/** The least and the most choices that a pick can have. */
export function rangeOf({ choices = [], count = 1 }: Question): [least: number, most: number] {
  return typeof count === "number"
    ? [count, count]
    : [count[0], Math.min(count[1], choices.length)];
}

/** The legal moves, each once. Of a pick of several, the first thousand; of a free answer, none. */
export function movesFor(question: Question): FlowMove[] {
  const moves = answersTo(question).map((answer): FlowMove => ({ answer }));
  return question.canPass ? [...moves, { pass: true }] : moves;
}

/** The same for a turn's actions. */
export function movesOfActions(actions: readonly Action[]): FlowMove[] {
  return actions.flatMap((each): FlowMove[] => {
    const action = each.name;
    if (!each.choices) return each.shape ? [] : [{ action }];
    return answersTo(each).map((answer) => ({ action, answer }));
  });
}

export function answersTo(question: Question, limit = MAX_LISTED_PICKS): readonly unknown[] {
  if (question.picks) return question.picks;
  const kinds = [...byValue(question.choices ?? []).values()];
  if (question.count === undefined) return kinds.map(([first]) => first);
  const [least, most] = rangeOf(question);
  const picks: unknown[][] = [];
  // Each size has its share, so that the largest picks are listed too.
  for (let size = least; size <= most && picks.length < limit; size++) {
    picks.push(...picksOf(kinds, size, (limit - picks.length) / (most - size + 1)));
  }
  return picks;
}

/** The moves for a bot to weigh: all, or `most` random ones if a pick of several has more. */
export function someMovesFor(question: Question, random: Random, most: number): FlowMove[] {
  const { choices, count, picks, canPass } = question;
  if (!choices || (picks?.length === 0 && !canPass)) return [{ otherwise: true }];
  if (picks ?? (count !== undefined && !hasMorePicks(question, most))) return movesFor(question);
  const moves: FlowMove[] =
    count === undefined
      ? choices.map((answer) => ({ answer }))
      : Array.from({ length: most }, () => ({ answer: randomPick(question, random) }));
  if (canPass) moves.push({ pass: true });
  return moves;
}

/** A pass is as likely as any one choice. Undefined if there is no move. */
export function randomMoveFor(question: Question, random: Random): FlowMove | undefined {
  const { choices, picks, canPass } = question;
  if (!choices || (picks?.length === 0 && !canPass)) return { otherwise: true };
  const isShort = picks?.length === 0 || choices.length < rangeOf(question)[0];
  if (isShort) return canPass ? { pass: true } : undefined;
  if (canPass && random.int(choices.length + 1) === 0) return { pass: true };
  return { answer: randomPick(question, random) };
}

/** One choice or, with a count, a list of so many: fewer if there are no more. */
export function randomPick(question: Question, random: Random): unknown {
  const { choices = [], count, picks } = question;
  if (picks ?? count === undefined) return random.pick(picks ?? choices);
  const [least, most] = rangeOf(question);
  const size = least < most ? least + random.int(most - least + 1) : least;
  const rest = [...choices];
  return Array.from({ length: Math.min(size, rest.length) }, () => {
    const index = random.int(rest.length);
    const choice = rest[index];
    rest[index] = rest[rest.length - 1];
    rest.pop();
    return choice;
  });
}

/** Why the move is none of those that a view shows. A free answer is left to its zod shape. */
export function refusalIn({ question, actions }: Asked, move: FlowMove): string | undefined {
  if (!("action" in move)) return question ? refusalOf(question, move) : "It is not your turn.";
  const action = actions?.find(({ name }) => name === move.action);
  if (!action) return "That action is not open to you now.";
  return action.choices && refusalOf(action, { answer: move.answer });
}

interface Asked {
  question?: Question;
  actions?: readonly Action[];
}

/** The same for one question. */
export function refusalOf(question: Question, move: FlowMove): string | undefined {
  const { choices, count, picks, canPass } = question;
  if ("action" in move) return "Answer the question first.";
  if (!("answer" in move) || move.answer === undefined) {
    if ("pass" in move && move.pass) return canPass ? undefined : "You cannot pass now.";
    return choices && picks?.length !== 0 ? "Pick from the choices." : undefined;
  }
  const { answer } = move;
  if (!choices) return undefined;
  if (count === undefined) {
    return choices.some((choice) => sameData(choice, answer))
      ? undefined
      : "That is not one of the choices.";
  }
  const [least, most] = rangeOf(question);
  if (!Array.isArray(answer) || answer.length < least || answer.length > most) {
    return least >= most ? `Pick exactly ${least}.` : `Pick from ${least} to ${most}.`;
  }
  return picked(choices, answer) ? undefined : "Pick only from the choices, and none twice.";
}

/** The choices that these values stand for, each used once. Undefined if one is not there. */
export function picked(choices: readonly unknown[], values: unknown[]): unknown[] | undefined {
  const kinds = byValue(choices);
  const found = values.map((value) => kinds.get(keyOf(value))?.pop());
  return found.includes(undefined) ? undefined : found;
}

function keyOf(value: unknown): string {
  return typeof value === "object" ? canonicalJson(value) : JSON.stringify(value);
}

/** Equal choices together, such as two of the same card. */
function byValue(choices: readonly unknown[]): Map<string, unknown[]> {
  const kinds = new Map<string, unknown[]>();
  for (const choice of choices) {
    const key = keyOf(choice);
    if (!kinds.get(key)?.push(choice)) kinds.set(key, [choice]);
  }
  return kinds;
}

/** Steps through the picks as an odometer does, and skips those that only swap equal choices. */
function picksOf(kinds: unknown[][], count: number, most: number): unknown[][] {
  const items = kinds.flat();
  const nextKind: number[] = [];
  for (const kind of kinds) {
    const end = nextKind.length + kind.length;
    while (nextKind.length < end) nextKind.push(end);
  }
  if (count > items.length) return [];
  const places = Array.from({ length: count }, (_, place) => place);
  const picks: unknown[][] = [];
  while (picks.push(places.map((place) => items[place])) < Math.floor(most)) {
    const turns = places.findLastIndex((place, i) => nextKind[place] + count - i <= items.length);
    if (turns < 0) break;
    const from = nextKind[places[turns]];
    for (let i = turns; i < count; i++) places[i] = from + i - turns;
  }
  return picks;
}

function hasMorePicks(question: Question, limit: number): boolean {
  const choices = question.choices!.length;
  const [least, most] = rangeOf(question);
  let total = 0;
  for (let count = least; count <= most && total <= limit; count++) {
    let picks = count <= choices ? 1 : 0;
    for (let i = 0; i < Math.min(count, choices - count) && picks <= limit; i++) {
      picks = (picks * (choices - i)) / (i + 1);
    }
    total += picks;
  }
  return total > limit;
}
