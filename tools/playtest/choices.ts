import type { View } from "../../rules/contract.ts";
import { rangeOf, type ActionMove } from "../../rules/flow/question.ts";
import { inWords, traitsOf } from "./declared.ts";

/** Different moves that one match, or one variant, keeps count of. Later ones are left out. */
export const MAX_MOVES = 5000;

export interface MoveCounts {
  /** The decisions in which it was one of several legal moves. */
  offered: number;
  /** Those in which it was chosen. */
  chosen: number;
  /** The seats that chose it. */
  seats: number[];
}

/** What the players of one match could choose, and what they chose. */
export interface Choices {
  /** How many ways there were to answer each decision, in order. */
  widths: number[];
  moves: Map<string, MoveCounts>;
  /** The fields of every move that was ever legal, as `traitsOf` words them. */
  legal: Set<string>;
}

export function noChoices(): Choices {
  return { widths: [], moves: new Map(), legal: new Set() };
}

export function noteDecision(
  choices: Choices,
  view: View,
  legal: unknown[],
  seat: number,
  move: unknown,
): void {
  // A pick of several has too many combinations to count each.
  const picks = view.question
    ? [view.question]
    : (view.actions ?? []).filter(({ count }) => count !== undefined);
  const action = view.actions && (move as ActionMove).action;
  const listed = view.actions
    ? legal.filter((each) => !picks.some(({ name }) => name === (each as ActionMove).action))
    : legal;
  const asked = picks.map((each) =>
    answering(each, view.question || each.name === action ? move : {}),
  );
  const parts = [moving(listed, move), ...asked];
  const [offered, chosen] = [
    parts.flatMap((each) => each.offered),
    parts.flatMap((each) => each.chosen),
  ];
  const width = parts.reduce((sum, each) => sum + each.width, 0);
  if (width === 0) return;
  choices.widths.push(width);
  for (const trait of [...listed.flatMap(traitsOf), ...asked.flatMap((each) => each.offered)]) {
    if (choices.legal.size < MAX_MOVES) choices.legal.add(trait);
  }
  for (const name of width > 1 ? new Set(offered) : []) {
    if (!choices.moves.has(name) && choices.moves.size >= MAX_MOVES) continue;
    const counts = choices.moves.get(name) ?? { offered: 0, chosen: 0, seats: [] };
    choices.moves.set(name, counts);
    counts.offered++;
    if (!chosen.includes(name)) continue;
    counts.chosen++;
    if (!counts.seats.includes(seat)) counts.seats.push(seat);
  }
}

interface Decision {
  offered: string[];
  chosen: string[];
  width: number;
}

function moving(legal: unknown[], move: unknown): Decision {
  const nameOf = (each: unknown): string => traitsOf(each).sort().join(", ") || "{}";
  return { offered: legal.map(nameOf), chosen: [nameOf(move)], width: legal.length };
}

/** In a pick of several, each thing counts by itself. */
function answering(question: NonNullable<View["question"]>, move: unknown): Decision {
  const { name, choices = [], labels, count, canPass } = question;
  const { answer, pass } = move as { answer?: unknown; pass?: true };
  const names = choices.map((choice, index) => `${name}: ${labels?.[index] ?? inWords(choice)}`);
  const picked = (count === undefined ? [answer] : ((answer ?? []) as unknown[])).map(inWords);
  const passing = `${name}: pass`;
  const [least, most] = rangeOf(question);
  let width = 0;
  for (let size = 0, picks = Math.min(1, choices.length); size <= most; size++) {
    if (size >= least) width += picks;
    picks = (picks * (choices.length - size)) / (size + 1);
  }
  return {
    offered: canPass ? [...names, passing] : names,
    chosen: pass ? [passing] : names.filter((_, index) => picked.includes(inWords(choices[index]))),
    width: width + (canPass && choices.length > 0 ? 1 : 0),
  };
}
