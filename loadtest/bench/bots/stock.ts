// Plays the stock bot in games with secrets, with the seats rotated, and times its moves.
// npm run bench -- stock-bot [--matches 200] [--only TEXT] [--one-deal] [--progress]
import { Command } from "commander";
import { bigTop } from "../../../examples/big-top/game.ts";
import { moneyMove } from "../../../examples/big-top/money-player.ts";
import { rules as hearts } from "../../../examples/hearts/game.ts";
import { liarsDice } from "../../../examples/liars-dice/game.ts";
import { think, type Bot, type Playable } from "../../../bots/bot.ts";
import type { TurnRules, View } from "../../../rules/contract.ts";
import { randomMoveFrom } from "../../../rules/imagine.ts";
import {
  seededRandom,
  type Level,
  type Random,
  type Rules,
  type Seat,
} from "../../../rules/index.ts";
import { localMatch } from "../../../rules/testing.ts";
import { wholeNumber } from "../../../server/cli/flags.ts";
import { figure } from "../../../tools/report/figures.ts";
import { meanOf, percent, shareOf, shareText } from "../../../tools/report/shares.ts";
import { ducker } from "./ducker.ts";

const MAX_MOVE_MS = 1000;

type Opponent = Level | ((view: View, seat: Seat, random: Random) => unknown);

interface Pairing {
  name: string;
  rules: Rules;
  /** Its weights, if the game has any. */
  bot?: Bot;
  seats: number;
  level: Level;
  opponent: Opponent;
  /** The share of wins to reach. */
  target: number;
}

const flags = new Command("npm run bench -- stock-bot")
  .option("--matches <n>", "for each pairing", wholeNumber(1, 100_000), 200)
  .option("--only <text>", "only the pairings whose names hold this", "")
  .option("--one-deal", "end each match of Hearts after one deal, for which no target holds")
  .option("--progress", "print a line for each match to standard error")
  .parse()
  .opts<{ matches: number; only: string; oneDeal?: boolean; progress?: boolean }>();

const atRandom: Opponent = (view, seat, random) =>
  randomMoveFrom(hearts as Rules as TurnRules, view, seat, random);
const ownMedium: Opponent = (view, seat, random) =>
  think(liarsDice as Playable, { view, seat, level: "medium", seed: [random.float()] });

const HEARTS = { rules: hearts as Rules, seats: 4, level: "hard" as const, target: 0.25 };
const DICE = { rules: liarsDice.rules as Rules, seats: 2, level: "hard" as const, target: 0.5 };
const CIRCUS = { ...DICE, rules: bigTop.rules as Rules, bot: bigTop.bot as Bot };
const PAIRINGS: Pairing[] = [
  { ...HEARTS, name: "Hearts: hard against random", opponent: atRandom, target: 0.85 },
  { ...HEARTS, name: "Hearts: hard against duckers", opponent: ducker },
  { ...HEARTS, name: "Hearts: hard against medium", opponent: "medium" },
  { ...HEARTS, name: "Hearts: medium against easy", level: "medium", opponent: "easy" },
  {
    ...DICE,
    name: "Liar's Dice: hard against its own medium bot",
    opponent: ownMedium,
    target: 0.55,
  },
  { ...DICE, name: "Liar's Dice: hard against medium", opponent: "medium" },
  { ...DICE, name: "Liar's Dice: medium against easy", level: "medium", opponent: "easy" },
  { ...CIRCUS, name: "Big Top: hard against money", opponent: moneyMove as Opponent },
  { ...CIRCUS, name: "Big Top: medium against easy", level: "medium", opponent: "easy" },
];

function longestOf(times: number[]): number {
  // The first moves also pay for the compiler.
  return times.slice(Math.min(10, times.length - 1)).reduce((a, b) => Math.max(a, b));
}

/** The cells for the scores and for the time of a move. */
function figuresOf(scores: number[][], times: number[]): string[] {
  return [
    scores[0].length > 0 ? scores.map((each) => figure(meanOf(each))).join("; ") : "",
    `${figure(meanOf(times))} ms; ${figure(longestOf(times))} ms`,
  ];
}

async function rowOf({
  name,
  rules,
  bot,
  seats,
  level,
  opponent,
  target,
}: Pairing): Promise<string> {
  const isShort = flags.oneDeal && rules === HEARTS.rules;
  const times: number[] = [];
  const scores: [own: number[], others: number[]] = [[], []];
  let won = 0;
  for (let index = 0; index < flags.matches; index++) {
    const match = localMatch(
      { rules, bot },
      { seats, seed: `stock-${index}`, options: isShort ? { target: 1 } : {} },
    );
    const random = seededRandom("opponent", index);
    const own = index % seats;
    while (!match.outcome) {
      const [seat] = match.awaited;
      if (seat === undefined) {
        match.expire();
        continue;
      }
      const player = seat === own ? level : opponent;
      const before = process.cpuUsage();
      const move =
        typeof player === "string"
          ? await match.botMove(seat, player)
          : player(match.view(seat), seat, random);
      if (seat === own) times.push(process.cpuUsage(before).user / 1000);
      const refusal = match.move(seat, move);
      if (refusal !== undefined) throw new Error(`${name}, match ${index}: ${refusal}`);
    }
    won += Number(match.outcome.winners.includes(own));
    for (const [seat, score] of Object.entries(match.outcome.scores ?? {}))
      scores[Number(+seat !== own)].push(score);
    if (flags.progress)
      console.error(
        `${name}: won ${won} of ${index + 1} | ${figuresOf(scores, times).join(" | ")}`,
      );
  }

  const wins = shareOf(won, flags.matches);
  const isMet = wins.value >= target && longestOf(times) <= MAX_MOVE_MS;
  if (!isMet && !isShort) process.exitCode = 1;
  const cells = [
    name + (isShort ? ", one deal" : ""),
    shareText(wins),
    ...figuresOf(scores, times),
    isShort ? "" : `≥ ${percent(target)}, ≤ 1 s: ${isMet ? "met" : "missed"}`,
  ];
  return `| ${cells.join(" | ")} |`;
}

console.log(
  "| Pairing | Wins (95% interval) | Mean score: its own; the others' | A move: mean; longest | Target |",
);
console.log("|---|---|---|---|---|");
for (const pairing of PAIRINGS) {
  if (pairing.name.includes(flags.only)) console.log(await rowOf(pairing));
}
