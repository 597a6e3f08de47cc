// What a game says of its moves, as the stock bot uses it.
import type { Seat, View } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import type { Random } from "../rules/random.ts";

export type Weight = (view: View, move: unknown, seat: Seat) => number;

/** A move that is this much less likely than the likeliest is not worth the bot's time. */
const NEGLIGIBLE = 1 / 100;
/** How far each level strays from the weights. At 2, it favours a move as often as they say. */
const STRAYING: Record<Level, number> = { easy: 3, medium: 1, hard: 0 };

/** The logarithm of a number up to 1, to three places. Unlike `Math.log`, it is the same in every engine. */
export function logOf(fraction: number): number {
  let halvings = 0;
  for (fraction ||= Number.EPSILON; fraction < 0.5; fraction *= 2) halvings++;
  const x = (fraction - 1) / (fraction + 1);
  return 2 * x * (1 + x * x * (1 / 3 + (x * x) / 5)) - halvings * Math.LN2;
}

/** The chance of each move. Where the game likes none, all are alike. */
export function chancesOf(weight: Weight, view: View, seat: Seat, moves: unknown[]): number[] {
  let total = 0;
  const weights = moves.map((move) => {
    const given = weight(view, move, seat);
    if (!(typeof given === "number" && given >= 0 && given < Infinity)) {
      throw new RangeError(
        `The bot's weight() gives ${String(given)} for ${JSON.stringify(move)}: give a number from 0 up.`,
      );
    }
    total += given;
    return given;
  });
  return weights.map((each) => (total > 0 ? each / total : 1 / moves.length));
}

/** A number whose highest, among moves with a `luck` from 0 to 1 each, falls to each by its chance. */
export function rankOf(chance: number, luck: number): number {
  return chance > 0 ? logOf(luck) / chance : -Infinity;
}

export function drawnByChance(moves: unknown[], chances: number[], random: Random): unknown {
  let rest = random.float();
  return moves.at(chances.findIndex((chance) => (rest -= chance) < 0));
}

/** The moves that a search begins with, and what is thought of each before any playout. */
export interface Shortlist {
  moves: unknown[];
  chances?: number[];
}

export function shortlistOf(
  moves: unknown[],
  chances: number[],
  level: Level,
  random: Random,
): Shortlist {
  const strayed = chances.map((chance) => {
    const noise = Math.sqrt(-logOf(random.float()));
    for (let times = 0; times < STRAYING[level]; times++) chance /= noise;
    return chance;
  });
  const least = NEGLIGIBLE * strayed.reduce((a, b) => Math.max(a, b));
  const kept = [...moves.keys()].filter((index) => !(strayed[index] < least));
  const total = kept.reduce((sum, index) => sum + strayed[index], 0);
  return {
    moves: kept.map((index) => moves[index]),
    chances: kept.map((index) => strayed[index] / total),
  };
}
