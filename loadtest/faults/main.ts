// `npm run faults`. It exits with 1 if the checker finds anything.

import { Command } from "commander";
import { wholeNumber } from "../../server/cli/flags.ts";
import { runFaults } from "./run.ts";

const { tables, ...flags } = new Command("npm run faults --")
  .description("Bots play every game on three processes through faults. Then all is checked.")
  .option("--seed <text>", "fixes the faults", "1")
  .option("--faults <n>", "how many", wholeNumber(1, 10_000), 100)
  .option("--tables <n>", "matches at once, of each game", wholeNumber(1, 50), 2)
  .option("--sabotage", "break fencing in the run's own database, so that the run must fail")
  .parse()
  .opts<{ seed: string; faults: number; tables: number; sabotage?: boolean }>();

// An exit ends the programs that the run has started, and a signal alone would not.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));

// The SDK warns of every socket that closes early, which here is the point.
console.warn = () => {};

const report = await runFaults({ ...flags, tablesPerGame: tables, say: console.log });
console.log(
  `\n${report.matches} matches (${report.ratedMatches} rated), ${report.moves} acknowledged moves, ` +
    `${report.takeovers} takeovers, ${report.fenced} rooms fenced out.`,
);
console.log(report.findings.join("\n") || "The journals agree with all that clients were told.");
if (report.findings.length > 0) console.log(`${report.findings.length} findings.`);
process.exit(report.findings.length > 0 ? 1 : 0);
