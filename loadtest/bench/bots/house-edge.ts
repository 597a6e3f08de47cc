// Plays casino rounds through the real rules with the bot, and compares the house's take with the
// published edge. Usage: npm run bench -- house-edge [--rounds N] [--seed TEXT]
import { parseArgs } from "node:util";
import { bot } from "../../../games/blackjack/bot.ts";
import { rules } from "../../../games/blackjack/rules/rules.ts";
import type { World } from "../../../games/blackjack/rules/table.ts";
import { botTask, think } from "../../../bots/bot.ts";
import { versionOf } from "../../../rules/contract.ts";
import type { Step } from "../../../rules/journal.ts";
import { Machine } from "../../../rules/machine.ts";

/** The Wizard of Odds calculator's figure for these rules, as quoted in hhoppe/blackjack. */
const PUBLISHED_PERCENT = 0.426;
const ROUNDS_PER_MATCH = 1_000;
/** The bot makes every decision but the stake, which is small so that chips never limit it. */
const BET = { action: "bet", amount: 1 };

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "10000000" },
    seed: { type: "string", default: "house-edge" },
  },
});
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 2) {
  throw new RangeError(`--rounds ${values.rounds}: give a whole number from 2`);
}

/** What the house won in each round of one match. */
function* takings(seed: string, count: number): Generator<number> {
  const options = { rules: "casino", rounds: count };
  const header = { game: "blackjack", version: versionOf(rules), options, secret: "", seed };
  const machine = new Machine(rules, header);
  function take(step: Step): void {
    const fault = machine.apply(step) ?? machine.fault;
    if (fault) throw new Error(`the match seeded "${seed}" went wrong`, { cause: fault });
  }
  take({ type: "join", player: "bot", name: "Bot" });
  take({ type: "start" });

  const world = machine.state.world as World;
  const game = { rules, bot };
  for (let round = 0; round < count; round++) {
    if (round > 0) take({ type: "timeout" });
    const before = world.house;
    take({ type: "move", seat: 0, move: BET });
    while (world.stage !== "settled") {
      take({ type: "move", seat: 0, move: think(game, botTask(game, machine, 0, "medium")) });
    }
    yield world.house - before;
  }
}

let sum = 0;
let sumOfSquares = 0;
for (let played = 0; played < rounds; played += ROUNDS_PER_MATCH) {
  const count = Math.min(ROUNDS_PER_MATCH, rounds - played);
  for (const won of takings(`${values.seed} ${played}`, count)) {
    sum += won;
    sumOfSquares += won * won;
  }
}

const mean = sum / rounds;
const deviation = Math.sqrt(sumOfSquares / rounds - mean * mean);
const errorPercent = (100 * deviation) / Math.sqrt(rounds);
const distance = Math.abs(100 * mean - PUBLISHED_PERCENT) / errorPercent;
const { user, system } = process.cpuUsage();
console.log(`rounds      ${rounds}, in ${((user + system) / 1e6).toFixed(1)} s of CPU`);
console.log(
  `house edge  ${(100 * mean).toFixed(3)}% ± ${errorPercent.toFixed(3)} (one standard error)`,
);
console.log(`deviation   ${deviation.toFixed(3)} bets a round`);
console.log(
  `published   ${PUBLISHED_PERCENT}%, ${distance.toFixed(2)} standard errors away (target: 3)`,
);
if (distance > 3) process.exitCode = 1;
