// Has the hard bots win from positions that are known to be won, and times their moves.
// npm run bench -- bot-endings
import { readFileSync } from "node:fs";
import { oneleft, tictactoe } from "../../../games/index.ts";
import type { Rules } from "../../../rules/index.ts";
import type { LocalMatch } from "../../../rules/local-match.ts";
import { countPegs, HOLES } from "../../../games/oneleft/rules/board.ts";
import { localMatch } from "../../../rules/testing.ts";

const PERFECT_FROM_PEGS = 18;

/** Seat 0 is to move. */
interface Ending {
  match: LocalMatch<Rules>;
  winner: number;
}

function fixture(name: string): string[] {
  const text = readFileSync(new URL(`../../../test/fixtures/${name}`, import.meta.url), "utf8");
  return text.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
}

function forcedWin(line: string): Ending {
  const match = localMatch(tictactoe);
  line.split(" | ", 2).forEach((cells, seat) => {
    for (const cell of cells.split(" ")) match.world.cells[Number(cell)] = seat + 1;
  });
  return { match, winner: 0 };
}

function endgame(line: string): Ending[] {
  const [holes, value] = line.split(" ");
  const match = localMatch(oneleft);
  HOLES.forEach((square, hole) => (match.world.pegs[square] = holes[hole] === "1"));
  if (countPegs(match.world.pegs) > PERFECT_FROM_PEGS || match.moves(0).length === 0) return [];
  return [{ match, winner: value === "1" ? 0 : 1 }];
}

/** Both seats play on hard. The times are the winner's, in processor time. */
async function playAll(endings: Ending[]): Promise<Record<string, number>> {
  const times: number[] = [];
  let won = 0;
  for (const { match, winner } of endings) {
    while (!match.outcome) {
      const [seat] = match.awaited;
      const before = process.cpuUsage();
      const move = await match.botMove(seat, "hard");
      const { user, system } = process.cpuUsage(before);
      if (seat === winner) times.push((user + system) / 1000);
      const refusal = match.move(seat, move);
      if (refusal !== undefined) throw new Error(refusal);
    }
    if (match.outcome.winners.includes(winner)) won++;
  }
  if (won < endings.length) process.exitCode = 1;
  return {
    positions: endings.length,
    won,
    meanMs: Math.round(times.reduce((sum, ms) => sum + ms) / times.length),
    maxMs: Math.round(Math.max(...times)),
  };
}

console.table({
  tictactoe: await playAll(fixture("tictactoe-forced-wins.txt").map(forcedWin)),
  oneleft: await playAll(fixture("oneleft-values.txt").flatMap(endgame)),
});
