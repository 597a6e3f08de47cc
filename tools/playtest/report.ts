import { isRealTime, tickMsOf } from "../../rules/contract.ts";
import { isFlow } from "../../rules/flow/contract.ts";
import type { Game } from "../../match/game.ts";
import { leadOf, meanOf, shareOf, type Estimate, type Share } from "../report/shares.ts";
import { declaredTraits } from "./declared.ts";
import type { Player, Variant } from "./schedule.ts";
import { STAGES, type Result, type Tally } from "./tally.ts";

/** A move nearly always wins if this share of those who chose it won, */
const NEARLY_ALWAYS = 0.9;
/** and its interval lies above this, and above the share of all seats that win. */
const SURELY_ABOVE = 0.75;
/** A move that was not chosen in fewer decisions than this may just have been unlucky. */
const FAIR_CHANCE = 20;

/** How some numbers lie. */
export interface Spread {
  mean: number;
  min: number;
  median: number;
  max: number;
  /** Each value, and how often it came, in rising order. */
  counts: [value: number, count: number][];
}

export interface MoveReport {
  move: string;
  /** The decisions in which it was one of several legal moves. */
  offered: number;
  chosen: number;
  /** Of the seats that chose it in a match. */
  wins: Share;
}

export interface SeatReport {
  seat: number;
  wins: Share;
  meanScore?: number;
}

export interface VariantReport {
  label: string;
  options: unknown;
  matches: number;
  /** Shares are of the matches that their rules ended. A shared win counts for each winner. */
  seats: SeatReport[];
  draws: Share;
  /** The first seat's share of wins, less the mean of the others'. */
  firstSeatAdvantage?: Estimate;
  length: Spread;
  scores?: Spread;
  endings: { reason: string; share: Share }[];
  skill?: {
    matches: number;
    hard: Omit<SeatReport, "seat">;
    easy: Omit<SeatReport, "seat">;
    lead: Estimate;
  };
  /** `byStage` follows the mean through a match, from 0 to 1. */
  choices?: Spread & { forced: number; byStage: [stage: number, mean: number][] };
  moves: {
    all: MoveReport[];
    complete: boolean;
    neverLegal: string[];
    neverChosen: MoveReport[];
    nearlyAlwaysWin: MoveReport[];
  };
  /** Matches that the rules did not end, by cause. */
  faults: { cause: string; matches: number }[];
  replays: { title: string; file: string; seed: string }[];
}

export interface Report {
  game: string;
  title: string;
  level: Player;
  seed: string;
  /** What a match's length counts. */
  unit: "moves" | "seconds";
  played: number;
  planned: number;
  variants: VariantReport[];
}

/** `legalElsewhere` is what the other variants found legal. */
export function variantReport(
  game: Game,
  variant: Variant,
  tally: Tally,
  legalElsewhere: string[],
): VariantReport {
  const { even, skill } = tally;
  const ended = even.filter(({ outcome }) => !outcome.halted);
  const seats = [...new Array<undefined>(variant.seats).keys()];
  const scores = ended.flatMap(({ outcome }) => Object.values(outcome.scores ?? {}));
  const ticks = isRealTime(game.rules) ? 1000 / tickMsOf(game.rules) : 1;
  const faults = [...even, ...skill].flatMap(({ fault }) => fault ?? []);
  const seatReports = seats.map((seat) => ({
    seat,
    ...recordOf(ended.map((result) => [result, seat])),
  }));
  const usual = meanOf(seatReports.map(({ wins }) => wins.value));
  return {
    label: variant.label,
    options: variant.options,
    matches: even.length,
    seats: seatReports,
    draws: shareOf(
      ended.filter(({ outcome }) => outcome.winners.length === 0).length,
      ended.length,
    ),
    firstSeatAdvantage:
      seats.length > 1 ? leadOf(ended.map((result) => leadIn(result, 0))) : undefined,
    length: spreadOf(counted(even.map(({ length }) => Math.round(length / ticks)))),
    scores: scores.length > 0 ? spreadOf(counted(scores)) : undefined,
    endings: commonestFirst(even.map(({ outcome }) => outcome.reason)).map(([reason, count]) => ({
      reason,
      share: shareOf(count, even.length),
    })),
    skill: skillOf(skill.filter(({ outcome }) => !outcome.halted)),
    choices: choicesOf(tally),
    moves: movesOf(game, tally, usual, legalElsewhere),
    faults: commonestFirst(faults).map(([cause, matches]) => ({ cause, matches })),
    replays: [],
  };
}

function recordOf(seatings: [Result, seat: number][]): Omit<SeatReport, "seat"> {
  const won = seatings.filter(([{ outcome }, seat]) => outcome.winners.includes(seat));
  const scores = seatings.flatMap(([{ outcome }, seat]) => outcome.scores?.[seat] ?? []);
  return {
    wins: shareOf(won.length, seatings.length),
    meanScore: scores.length > 0 ? meanOf(scores) : undefined,
  };
}

/** 1 if the seat won, less the share of the other seats that did. */
function leadIn({ outcome: { winners }, fixture }: Result, seat: number): number {
  const won = Number(winners.includes(seat));
  return won - (winners.length - won) / Math.max(1, fixture.players.length - 1);
}

function skillOf(results: Result[]): VariantReport["skill"] {
  const seatings = (level: Player): [Result, number][] =>
    results.flatMap((result) =>
      result.fixture.players.flatMap((player, seat): [Result, number][] =>
        player === level ? [[result, seat]] : [],
      ),
    );
  const [hard, easy] = [seatings("hard"), seatings("easy")];
  if (hard.length === 0 || easy.length === 0) return undefined;
  // A bot that plays alone is compared with the other level's next match.
  const isSolo = results[0].fixture.players.length === 1;
  const leads = hard.map(
    ([result, seat], index) =>
      leadIn(result, seat) - (isSolo ? leadIn(...easy[index % easy.length]) : 0),
  );
  return {
    matches: results.length,
    hard: recordOf(hard),
    easy: recordOf(easy),
    lead: leadOf(leads),
  };
}

function choicesOf({ widths, stages }: Tally): VariantReport["choices"] {
  if (widths.size === 0) return undefined;
  const total = stages.reduce((sum, { decisions }) => sum + decisions, 0);
  const byStage = stages.flatMap(({ decisions, choices }, stage): [number, number][] =>
    decisions === 0 ? [] : [[(stage + 0.5) / STAGES, choices / decisions]],
  );
  return { ...spreadOf(widths), forced: (widths.get(1) ?? 0) / total, byStage };
}

function movesOf(
  { rules }: Game,
  tally: Tally,
  usual: number,
  legalElsewhere: string[],
): VariantReport["moves"] {
  const all = [...tally.moves]
    .map(([move, { offered, chosen, choosers, winners }]) => ({
      move,
      offered,
      chosen,
      wins: shareOf(winners, choosers),
    }))
    .sort((a, b) => b.chosen - a.chosen || b.offered - a.offered || (a.move < b.move ? -1 : 1));
  const complete = !tally.overflowed;
  const declared = isRealTime(rules) || isFlow(rules) ? [] : declaredTraits(rules);
  const possible = new Set(isFlow(rules) ? legalElsewhere.toSorted() : declared);
  return {
    all,
    complete,
    neverLegal:
      complete && tally.legal.size > 0
        ? [...possible].filter((trait) => !tally.legal.has(trait))
        : [],
    neverChosen: all.filter(({ chosen, offered }) => chosen === 0 && offered >= FAIR_CHANCE),
    nearlyAlwaysWin: all.filter(
      ({ wins }) => wins.value >= NEARLY_ALWAYS && wins.low > Math.max(SURELY_ABOVE, usual),
    ),
  };
}

function counted<Value>(values: Value[]): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function commonestFirst(texts: string[]): [string, number][] {
  return [...counted(texts)].sort((a, b) => b[1] - a[1]);
}

function spreadOf(given: Map<number, number>): Spread {
  const counts = [...given].sort((a, b) => a[0] - b[0]);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  let below = 0;
  const [median] = counts.find(([, count]) => (below += count) >= total / 2)!;
  const mean = counts.reduce((sum, [value, count]) => sum + value * count, 0) / total;
  return { mean, min: counts[0][0], median, max: counts.at(-1)![0], counts };
}

/** A few matches that are worth a look, each under its title. */
export function highlightsOf({ even, skill }: Tally): Map<Result, string> {
  const byLength = even
    .filter(({ fault }) => fault === undefined)
    .sort((a, b) => a.length - b.length);
  const wonByEasy = ({ outcome: { winners }, fixture }: Result): boolean =>
    winners.length > 0 &&
    fixture.players.length > 1 &&
    winners.every((seat) => fixture.players[seat] === "easy");
  const candidates: [string, Result | undefined][] = [
    ["One that failed", [...even, ...skill].find(({ fault }) => fault !== undefined)],
    ["A typical match", byLength[byLength.length >> 1]],
    ["The shortest", byLength[0]],
    ["The longest", byLength.at(-1)],
    ["A draw", byLength.find(({ outcome }) => outcome.winners.length === 0)],
    ["Easy beats hard", skill.find(wonByEasy)],
  ];
  const chosen = new Map<Result, string>();
  for (const [title, result] of candidates)
    if (result && !chosen.has(result)) chosen.set(result, title);
  return chosen;
}
