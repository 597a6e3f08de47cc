// Plays the bots of the two board games against each other and a beginner, and times their moves.
// npm run bench -- bot-strength [--games 100] [--game NAME] [--json]
import { parseArgs } from "node:util";
import type { Game } from "../../../match/game.ts";
import { oneleft, tictactoe } from "../../../games/index.ts";
import { seededRandom, type Level, type Random, type Seat } from "../../../rules/index.ts";
import { localMatch } from "../../../rules/testing.ts";
import { oneleftBeginner, tictactoeBeginner } from "./beginners.ts";

type Player = Level | "beginner";

const TARGET_SHARE = 0.75;
const BEGINNER_SHARE = 0.6;
const PAIRINGS: [Player, Level][] = [
  ["hard", "medium"],
  ["medium", "easy"],
  ["beginner", "easy"],
];
const BEGINNERS: Record<string, (board: never, seat: Seat, random: Random) => unknown> = {
  tictactoe: tictactoeBeginner,
  oneleft: oneleftBeginner,
};

interface Result {
  game: string;
  pairing: string;
  won: number;
  lost: number;
  drawn: number;
  /** The stronger player's share of the decided games. */
  share: number;
  /** The stronger player's processor time for a move. */
  meanMs: number;
  p95Ms: number;
  maxMs: number;
}

async function playPairing(game: Game, [strong, weak]: Player[], games: number): Promise<Result> {
  const tally = { won: 0, lost: 0, drawn: 0 };
  const times: number[] = [];
  const random = seededRandom("beginner");
  for (let index = 0; index < games; index++) {
    const match = localMatch(game, { seed: `strength-${index}` });
    const strongSeat = index % 2;
    while (!match.outcome) {
      const [seat] = match.awaited;
      const before = process.cpuUsage();
      const player = seat === strongSeat ? strong : weak;
      const move =
        player === "beginner"
          ? BEGINNERS[game.name](match.view(seat).shared as never, seat, random)
          : await match.botMove(seat, player);
      const { user, system } = process.cpuUsage(before);
      if (seat === strongSeat) times.push((user + system) / 1000);
      const refusal = match.move(seat, move);
      if (refusal !== undefined) throw new Error(`${game.name}, game ${index}: ${refusal}`);
    }
    const [winner] = match.outcome.winners;
    tally[winner === undefined ? "drawn" : winner === strongSeat ? "won" : "lost"]++;
  }
  times.sort((a, b) => a - b);
  const tenths = (ms: number): number => Math.round(10 * ms) / 10;
  return {
    game: game.name,
    pairing: `${strong} v ${weak}`,
    ...tally,
    share: Math.round((1000 * tally.won) / Math.max(1, tally.won + tally.lost)) / 1000,
    meanMs: tenths(times.reduce((sum, ms) => sum + ms) / times.length),
    p95Ms: tenths(times[Math.floor(0.95 * times.length)]),
    maxMs: tenths(times.at(-1)!),
  };
}

const { values } = parseArgs({
  options: {
    games: { type: "string", default: "100" },
    game: { type: "string" },
    json: { type: "boolean" },
  },
});
const count = Number(values.games);
const chosen = ([tictactoe, oneleft] as Game[]).filter(
  ({ name }) => name === (values.game ?? name),
);
if (!Number.isInteger(count) || count < 1 || chosen.length === 0) {
  console.error("Give --games a whole number from 1, and --game tictactoe or oneleft.");
  process.exit(2);
}

const results: Result[] = [];
for (const game of chosen) {
  for (const pairing of PAIRINGS) results.push(await playPairing(game, pairing, count));
}
if (values.json) console.log(JSON.stringify(results));
else console.table(results);
for (const { game, pairing, share } of results) {
  const target = pairing.startsWith("beginner") ? BEGINNER_SHARE : TARGET_SHARE;
  if (share >= target) continue;
  console.error(`${game}, ${pairing}: under ${100 * target}% of the decided games.`);
  process.exitCode = 1;
}
