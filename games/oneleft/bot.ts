import type { Bot, Level, Random } from "roomwright";
import { countPegs, moveOf, type Jump } from "./rules/board.ts";
import type { rules } from "./rules/rules.ts";
import {
  duelSolver,
  LOSES,
  pack,
  puzzleSolver,
  successors,
  UNKNOWN,
  WINS,
} from "./rules/solver.ts";
import type { Budget, Pegs, Verdict } from "./rules/solver.ts";

const NODES: Record<Exclude<Level, "easy">, number> = { medium: 600, hard: 3_500_000 };
/** From here down the hard bot always finishes its search, which is then well within its budget. */
const PERFECT_FROM_PEGS = 18;

type Choice = Pegs & { jump: Jump };

export const bot: Bot<typeof rules> = {
  searches: true,
  move({ shared: { pegs, players } }, { level, random }) {
    const choices = successors(pack(pegs));
    if (choices.length === 1) return moveOf(choices[0].jump);
    if (level === "easy") return moveOf(keepGoing(choices, random).jump);
    const count = countPegs(pegs);
    const perfect = level === "hard" && count <= PERFECT_FROM_PEGS;
    const budget = { nodes: perfect ? Infinity : NODES[level] };
    const choice =
      players === 1
        ? solvePuzzle(choices, count - 1, budget)
        : solveDuel(choices, count - 1, budget, random);
    return moveOf(choice.jump);
  },
};

/** Plays as if it were the puzzle, where a dead end is bad, and so overlooks a winning jump. */
function keepGoing(choices: Choice[], random: Random): Choice {
  const open = choices.filter((choice) => successors(choice).length > 0);
  return random.pick(open.length > 0 ? open : choices);
}

/** The order is fixed, so that the next search finds the rest of this solution, and sooner. */
function solvePuzzle(choices: Choice[], count: number, budget: Budget): Choice {
  const fewestAfter = puzzleSolver(budget);
  let best = { choice: choices[0], left: Infinity };
  for (const choice of choices) {
    const left = fewestAfter(choice, count);
    if (left < best.left) best = { choice, left };
    if (left === 1 || budget.nodes <= 0) break;
  }
  return best.choice;
}

/** `count` is the number of pegs after the jump. */
function solveDuel(choices: Choice[], count: number, budget: Budget, random: Random): Choice {
  const replies = (choice: Choice): number => successors(choice).length;
  const ordered = random.shuffle(choices).sort((a, b) => replies(a) - replies(b));
  // The rival moves next, and so again whenever the number of pegs has the same parity.
  const drawToRival = count % 2 === 1 ? WINS : LOSES;
  const drawToMe = count % 2 === 1 ? LOSES : WINS;

  const strict = duelSolver(drawToRival, budget);
  const verdicts: number[] = [];
  for (const choice of ordered) {
    if (verdicts[verdicts.push(strict(choice, count)) - 1] === LOSES) return choice;
  }
  const open = ordered.filter((_, i) => verdicts[i] === UNKNOWN);
  if (open.length > 0) return random.pick(open);

  const lenient = duelSolver(drawToMe, budget);
  const draw = ordered.find((choice) => lenient(choice, count) === LOSES);
  return draw ?? trickiest(ordered, count, lenient);
}

/** In a lost position, the jump that leaves the rival the largest share of wrong replies. */
function trickiest(choices: Choice[], count: number, verdict: Verdict): Choice {
  const shares = choices.map((choice) => {
    const replies = successors(choice);
    return replies.filter((reply) => verdict(reply, count - 1) === WINS).length / replies.length;
  });
  return choices[shares.indexOf(Math.max(...shares))];
}
