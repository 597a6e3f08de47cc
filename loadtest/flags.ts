import { InvalidArgumentError, Option, type Command } from "commander";
import { LEVELS } from "../rules/journal.ts";
import { another, jsonObject, siteRoot, wholeNumber } from "../server/cli/flags.ts";
import type { LoadtestFlags } from "./command.ts";

const MAX_MATCHES = 100_000;
const MAX_SECONDS = 86_400;

export function addLoadtestCommand(program: Command): void {
  const matches = wholeNumber(1, MAX_MATCHES);
  const level = new Option("--level <level>", "how well the players play").choices(LEVELS);
  program
    .command("loadtest")
    .description("play many matches against a running server, and measure it")
    .option("--url <url>", "the server's address", siteRoot, "http://127.0.0.1:2567/")
    .requiredOption("--game <name or file>", "what to play (repeatable, for a mix)", another)
    .option("--matches <n>", "how many at once; a search starts here", matches, 10)
    .option(
      "--seconds <n>",
      "how long at full load, or at each load",
      decimal(0.1, MAX_SECONDS),
      10,
    )
    .option(
      "--ramp <seconds>",
      "how long to reach it (default: 200 players a second)",
      decimal(0, MAX_SECONDS),
    )
    .optionsGroup("The players:")
    .option("--players <n>", "in each match (default: the nearest to 4)", wholeNumber(1, 250))
    .option("--options <json>", "the game's options", jsonObject)
    .option(
      "--think <ms>",
      "the mean time before a move (default: the bot's pace)",
      decimal(0, 600_000),
    )
    .addOption(level.default("easy"))
    .option(
      "--churn <seconds>",
      "the mean time until a player drops out or quits",
      decimal(0.1, MAX_SECONDS),
    )
    .option("--rated", "play public matches, which the lobby lists and ratings count")
    .option(
      "--workers <n>",
      "processes that play (default: by load and cores)",
      wholeNumber(1, 256),
    )
    .optionsGroup("Capacity:")
    .option("--find-capacity", "raise the load until --max-p99 fails (default: 100, real-time 250)")
    .option("--max-matches <n>", "where the search stops", matches, 10_000)
    .optionsGroup("Thresholds, which make the exit code 2 when missed:")
    .option("--max-p99 <ms>", "of a move's latency", decimal(0, 3_600_000))
    .option("--max-errors <n>", "in all", wholeNumber(0, 1e9))
    .option("--min-moves <n>", "a second", decimal(0, 1e9))
    .option("--min-players <n>", "connected, or held by the search", wholeNumber(0, 1e9))
    .optionsGroup("Output:")
    .option("--json", "print one JSON object and nothing else")
    .option("--html <file>", "also write a page with plots")
    .action(async (flags: LoadtestFlags) => (await import("./command.ts")).loadtest(flags));
}

function decimal(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d*\.?\d+$/.test(text) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
  };
}
