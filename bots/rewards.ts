import type { Rules } from "../rules/contract.ts";
import type { FinalOutcome } from "../rules/state.ts";

/** The part of a finished match's reward that its scores decide. Winning decides the rest. */
const SCORE_WEIGHT = 0.2;
/** A game's scores have a scale of their own, which is taken from the first so many playouts. */
const SAMPLES_FOR_SCALE = 30;

/** What the others score counts against a seat, but not fully: where all score alike, more is better. */
const RIVALRY = 0.9;

/** The mean of the numbers so far, and their standard deviation. */
export class Spread {
  count = 0;
  mean = 0;
  #squares = 0;

  add(value: number): void {
    const step = value - this.mean;
    this.mean += step / ++this.count;
    this.#squares += step * (value - this.mean);
  }

  get deviation(): number {
    return this.count === 0 ? 0 : Math.sqrt(this.#squares / this.count);
  }
}

/** For each seat: 1 for a win, 0 for a loss, and a fair share for a draw or no result. */
export function resultsOf(outcome: FinalOutcome | undefined, seats: number): number[] {
  const winners = outcome?.winners ?? [];
  const results = new Array<number>(seats).fill(winners.length > 0 ? 0 : 1 / Math.max(2, seats));
  for (const seat of winners) results[seat] = 1;
  return results;
}

/** Whether there is nothing more to play for. Where all win or lose together, scores still count. */
export function isDecisive({ winners, scores }: FinalOutcome, seats: number): boolean {
  return scores === undefined || (seats > 1 && winners.length < seats);
}

/** What a playout was worth to each seat, from 0 to 1. With `keepsScale`, it is measured just as the last was. */
export type Rewarder = (
  outcome?: FinalOutcome,
  standings?: number[],
  keepsScale?: boolean,
) => number[];

export function rewarder(seats: number, bestScore?: Rules["bestScore"]): Rewarder {
  const scales = Array.from({ length: seats }, () => new Spread());

  function squashed(score: number, seat: number, keepsScale?: boolean): number {
    const scale = scales[seat];
    if (!keepsScale && (scale.count < SAMPLES_FOR_SCALE || scale.deviation === 0)) scale.add(score);
    const lead = (score - scale.mean) / (2 * scale.deviation || 1);
    return 0.5 + (0.5 * lead) / Math.sqrt(1 + lead * lead);
  }

  return (outcome, standings, keepsScale) => {
    const scores = (standings ?? (outcome && scoresOf(outcome, seats, bestScore)))
      ?.map(leadOf)
      .map((score, seat) => squashed(score, seat, keepsScale));
    if (scores && !outcome) return scores;
    const results = resultsOf(outcome, seats);
    if (!scores) return results;
    return results.map((result, seat) => result + SCORE_WEIGHT * (scores[seat] - result));
  };
}

function leadOf(score: number, _seat: number, all: number[]): number {
  const others = all.reduce((sum, each) => sum + each) - score;
  return score - (RIVALRY * others) / Math.max(1, all.length - 1);
}

/** The outcome's scores or ranks, turned so that higher is better. */
function scoresOf(
  { winners, scores, ranks }: FinalOutcome,
  seats: number,
  bestScore: Rules["bestScore"],
): number[] | undefined {
  if (ranks && !(scores && bestScore)) {
    return Array.from({ length: seats }, (_, seat) => -(ranks[seat] ?? seats));
  }
  if (!scores) return undefined;
  const all = Array.from({ length: seats }, (_, seat) => scores[seat] ?? 0);
  // Without the rules' word, a bot takes its lead from who won. That decides no result.
  const winning = all[winners[0]];
  const lowestWins = bestScore
    ? bestScore === "lowest"
    : winning === Math.min(...all) && winning < Math.max(...all);
  return lowestWins ? all.map((score) => -score) : all;
}
