import { availableParallelism } from "node:os";
import { Option, type Command } from "commander";
import { LEVELS } from "../../rules/journal.ts";
import { jsonObject, siteRoot, wholeNumber } from "../../server/cli/flags.ts";

const MAX_MATCHES = 100_000;

export function addPlaytestCommand(program: Command): void {
  const level = new Option("--level <level>", "how well the bots play");
  program
    .command("playtest")
    .description("play bots against each other, and report on the game's balance")
    .argument("<game-or-file>")
    .option(
      "--matches <n>",
      "how many to play, for each value of --vary",
      wholeNumber(1, MAX_MATCHES),
      200,
    )
    .addOption(level.choices(["random", ...LEVELS]).default("medium"))
    .option(
      "--seats <n>",
      "in each match (default: the fewest, but two if there is room)",
      wholeNumber(1, 250),
    )
    .option("--options <json>", "the game's options", jsonObject)
    .option("--vary <name[=a,b]>", "compare the values of an option, or of seats")
    .option(
      "--skill-matches <n>",
      "more, of hard against easy (default: a fifth as many)",
      wholeNumber(0, MAX_MATCHES),
    )
    .option("--max-steps <n>", "stop a longer match", wholeNumber(1, 2_592_000))
    .option("--seed <text>", "another seed plays other matches", "1")
    .option("--threads <n>", "how many play at once", wholeNumber(1, 256), availableParallelism())
    .optionsGroup("Output:")
    .option("--out <dir>", "where the report and its replays are written", "playtest")
    .option(
      "--site <url>",
      "the server that the report's links open",
      siteRoot,
      "http://localhost:2567/",
    )
    .option("--json", "print the report as JSON, in place of the summary")
    .action(async (game: string, flags) => (await import("./command.ts")).playtest(game, flags));
}
