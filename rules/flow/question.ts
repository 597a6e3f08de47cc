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
  /** The answer is a list of this many choices, in any order. */
  count?: number;
  /** The JSON Schema of a free answer. Such a question has no choices. */
  shape?: Record<string, unknown>;
  canPass: boolean;
}

export interface LogLine {
  /** Counted from 1 over the whole match. */
  number: number;
  text: string;
}

/** `otherwise` leaves a free answer to the rules, which is all that a stock bot can do there. */
export type FlowMove = { answer: unknown } | { pass: true } | { otherwise: true };

export const flowMove = z
  .object({
    answer: z.unknown().optional(),
    pass: z.literal(true).optional(),
    otherwise: z.literal(true).optional(),
  })
  .refine(
    (move) => Object.values(move).filter((value) => value !== undefined).length === 1,
    "send { answer } or { pass: true }",
  ) as ZodType<FlowMove>;

/** A pick of several may have more combinations than there is memory. */
const MAX_LISTED_PICKS = 1000;

/** The legal moves, each once. Of a pick of several, the first thousand; of a free answer, none. */
export function movesFor(question: Question): FlowMove[] {
  const { choices = [], count, canPass } = question;
  const kinds = [...byValue(choices).values()];
  const answers = count === undefined ? kinds.map(([first]) => first) : picksOf(kinds, count);
  const moves = answers.map((answer): FlowMove => ({ answer }));
  return canPass ? [...moves, { pass: true }] : moves;
}

/** The moves for a bot to weigh: all, or `most` random ones if a pick of several has more. */
export function someMovesFor(question: Question, random: Random, most: number): FlowMove[] {
  const { choices, count, canPass } = question;
  if (!choices) return [{ otherwise: true }];
  if (count !== undefined && !hasMorePicks(choices.length, count, most)) return movesFor(question);
  const moves: FlowMove[] =
    count === undefined
      ? choices.map((answer) => ({ answer }))
      : Array.from({ length: most }, () => ({ answer: randomPick(choices, count, random) }));
  if (canPass) moves.push({ pass: true });
  return moves;
}

/** A pass is as likely as any one choice. Undefined if there is no move. */
export function randomMoveFor(question: Question, random: Random): FlowMove | undefined {
  const { choices, count, canPass } = question;
  if (!choices) return { otherwise: true };
  if (choices.length < (count ?? 1)) return canPass ? { pass: true } : undefined;
  if (canPass && random.int(choices.length + 1) === 0) return { pass: true };
  return { answer: randomPick(choices, count, random) };
}

/** One choice or, with a count, a list of so many. */
export function randomPick(
  choices: readonly unknown[],
  count: number | undefined,
  random: Random,
): unknown {
  if (count === undefined) return random.pick(choices);
  const rest = [...choices];
  return Array.from({ length: count }, () => {
    const index = random.int(rest.length);
    const choice = rest[index];
    rest[index] = rest[rest.length - 1];
    rest.pop();
    return choice;
  });
}

/** Why the move does not answer the question. A free answer is left to its zod shape. */
export function refusalOf(question: Question, move: FlowMove): string | undefined {
  const { choices, count, canPass } = question;
  if (!("answer" in move) || move.answer === undefined) {
    if ("pass" in move && move.pass) return canPass ? undefined : "You cannot pass now.";
    return choices ? "Pick from the choices." : undefined;
  }
  const { answer } = move;
  if (!choices) return undefined;
  if (count === undefined) {
    return choices.some((choice) => sameData(choice, answer))
      ? undefined
      : "That is not one of the choices.";
  }
  if (!Array.isArray(answer) || answer.length !== count) return `Pick exactly ${count}.`;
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
function picksOf(kinds: unknown[][], count: number): unknown[][] {
  const items = kinds.flat();
  const nextKind: number[] = [];
  for (const kind of kinds) {
    const end = nextKind.length + kind.length;
    while (nextKind.length < end) nextKind.push(end);
  }
  if (count > items.length) return [];
  const places = Array.from({ length: count }, (_, place) => place);
  const picks: unknown[][] = [];
  while (picks.push(places.map((place) => items[place])) < MAX_LISTED_PICKS) {
    const turns = places.findLastIndex((place, i) => nextKind[place] + count - i <= items.length);
    if (turns < 0) break;
    const from = nextKind[places[turns]];
    for (let i = turns; i < count; i++) places[i] = from + i - turns;
  }
  return picks;
}

function hasMorePicks(choices: number, count: number, most: number): boolean {
  let picks = count <= choices ? 1 : 0;
  for (let i = 0; i < Math.min(count, choices - count) && picks <= most; i++) {
    picks = (picks * (choices - i)) / (i + 1);
  }
  return picks > most;
}
