// `npm run simulate`. It exits with 1 if the checker finds anything.

import { Command, Option } from "commander";
import { wholeNumber } from "../../server/cli/flags.ts";
import { SABOTAGES } from "./database.ts";
import { simulate, type SimulationPlan } from "./run.ts";

const SHOWN_FINDINGS = 20;

const plan = new Command("npm run simulate --")
  .description("Matches run on three simulated processes through faults. Then all is checked.")
  .option("--seed <text>", "fixes the whole run", "1")
  .option("--faults <n>", "how many", wholeNumber(1, 100_000), 10_000)
  .addOption(
    new Option("--sabotage <what>", "break a safeguard, so that the run must fail").choices(
      SABOTAGES,
    ),
  )
  .parse()
  .opts<SimulationPlan>();

const { findings, counts, digest } = await simulate(plan);
const tally = Object.entries(counts).map(([what, count]) => `${what} ${count}`);
console.log(`${plan.faults} faults: ${tally.join(", ")}. Digest ${digest.slice(0, 16)}.`);
for (const finding of findings.slice(0, SHOWN_FINDINGS)) console.log(finding);
console.log(
  findings.length > 0
    ? `${findings.length} findings.`
    : "The journals agree with all that players were told and shown.",
);
process.exit(findings.length > 0 ? 1 : 0);
