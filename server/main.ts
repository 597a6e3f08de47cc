// The command table. Each command loads its own code, so that none pays for the others.
import { availableParallelism } from "node:os";
import { Command, Option } from "commander";
import { addLoadtestCommand } from "../loadtest/flags.ts";
import { printable } from "../rules/text/printable.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { another, portNumber, readEnvironment, wholeNumber } from "./cli/flags.ts";
import { packageVersion } from "./package.ts";
import { addPlaytestCommand } from "../tools/playtest/flags.ts";
import { addStoreCommands, keepDaysOption } from "../store/commands.ts";

// Whoever reads the output has had enough, as `head` has after its lines.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const program = new Command("roomwright")
  .description("An authoritative multiplayer game server.")
  .version(packageVersion(), "--version", "print the version")
  .showHelpAfterError("(add --help for the options)");

program
  .command("serve")
  .description("serve the games and their site")
  .option("--port <n>", "the port for players", portNumber, 2567)
  .option("--host <address>", "0.0.0.0 lets other devices in", "127.0.0.1")
  .option("--data <dir>", "the folder of the SQLite store", "data")
  .option("--fsync", "sync each commit to the disk (the default)")
  .option("--no-fsync", "for tests: a power cut may lose the last commits")
  .option("--no-rate-limits", "lift the limits on rates, for load tests")
  .option("--game <file>", "also serve the games of this file or build (repeatable)", another)
  .option("--no-built-in-games", "serve only the games of --game")
  .option("--hooks <file>", "call the hooks that this module exports, such as onMatchEnd")
  .option("--dev", "reload on save, and serve the dev page at /dev/GAME")
  .option("--latency <ms>", "with --dev: add this to every round trip", wholeNumber(0, 2000))
  .option("--jitter <ms>", "with --dev: vary each way by up to this", wholeNumber(0, 500))
  .option("--maps <dir>", "also offer the maps in this folder")
  .option(
    "--admin-port <n>",
    "serve the operator's pages; needs ROOMWRIGHT_ADMIN_PASSWORD",
    portNumber,
  )
  .option("--admin-host <address>", "where the operator's pages listen", "127.0.0.1")
  .option("--database <url>", "keep matches in PostgreSQL, in place of --data")
  .option("--redis <url>", "be one process of a cluster; needs --database")
  .option("--public-address <host:port>", "where clients reach this process's sockets")
  .option(
    "--trust-proxy <address>",
    "believe this proxy's X-Forwarded-For, not loopback's (repeatable)",
    another,
  )
  .option("--limit <name=n>", "change one of the limits (repeatable)", another)
  .addOption(keepDaysOption())
  .option("--allow-origin <origin>", "let pages of this origin connect (repeatable)", another)
  .addOption(
    new Option("--log-level <level>", "what is logged")
      .choices(["debug", "info", "warn", "error", "silent"])
      .default("info"),
  )
  .option("--site-name <name>", "call the site this")
  .option("--site-logo <file>", "the site's logo and icon")
  .option("--site-style <file>", "a style sheet, after the site's own")
  .option("--front-game <name>", "make this game's page the front page")
  .option("--allow-frame <origin>", "let pages of this origin frame the site (repeatable)", another)
  .addOption(new Option("--site <dir>", "another build of the site").hideHelp())
  .option("--no-site", "serve the API and the sockets, and no pages")
  .addHelpText(
    "after",
    "\nEach flag is also a variable: --data is ROOMWRIGHT_DATA. PORT works too.",
  )
  .action(async (_flags, command: Command) => {
    readEnvironment(command);
    await (await import("./cli/serve.ts")).serve(command.opts());
  });

program
  .command("build")
  .description("compile a game file ahead, for serve --game DIR or a static host")
  .argument("<file>")
  .option("--static", "make a site that plays it with no server, for any static host")
  .option("--out <dir>", 'the folder to write (default: "build", or "static")')
  .addOption(new Option("--site <dir>", "another build of the site").hideHelp())
  .action(async (file: string, flags) =>
    (await import("../tools/build/command.ts")).buildCommand(file, flags),
  );

program
  .command("replay")
  .description("play a replay file again, and check its outcome and its commitment")
  .argument("<file>")
  .option("--game <file>", "the file or build of a game that is not built in (repeatable)", another)
  .action(async (file: string, flags) => (await import("./cli/replay.ts")).replay(file, flags));

addLoadtestCommand(program);

program
  .command("new")
  .description("start a game of your own in a new folder")
  .argument("<dir>")
  .addOption(
    new Option("--rules <kind>", "the kind of rules to start from")
      .choices(["turn", "flow", "tick"])
      .default("turn"),
  )
  .action(async (folder: string, { rules }: { rules: string }) =>
    (await import("./cli/new.ts")).scaffold(folder, rules),
  );

program
  .command("check")
  .description("play many seeded matches, and report the smallest that shows a fault")
  .argument("<game-or-file>")
  .option("--matches <n>", "how many to play", wholeNumber(1, 1_000_000), 100)
  .option("--seconds <n>", "start no match after this long", wholeNumber(1, 86_400), 20)
  .option("--seed <text>", "another seed plays other matches", "1")
  .option("--options <json>", "play only with these options")
  .option("--seat-data <json>", "a list of values, of which each seat is given one")
  .option("--threads <n>", "how many play at once", wholeNumber(1, 256), availableParallelism())
  .option("--max-steps <n>", "a longer match counts as endless", wholeNumber(10, 2_592_000))
  .option("--allow <kind>", "do not report this kind of fault (repeatable)", another)
  .option("--out <dir>", "where a fault's journal is saved", "faults")
  .option("--journal <file>", "play only this journal or replay file")
  .action(async (game: string, flags) =>
    (await import("../tools/check/command.ts")).check(game, flags),
  );

addPlaytestCommand(program);

addStoreCommands(program);

const nuggets = program.command("nuggets").description("Nuggets for terminals, over UDP");

nuggets
  .command("serve")
  .description("host one match for UDP and browser players, and print its scoreboard")
  .argument("<map>", "a map file, or the name of a shipped map")
  .argument("[seed]", "the same seed gives the same gold and places")
  .option("--udp-port <n>", "the port for terminals (default: any that is free)", portNumber)
  .option("--port <n>", "the port for browsers (default: any that is free)", portNumber)
  .option("--host <address>", "0.0.0.0 lets other devices in", "127.0.0.1")
  .option("--udp-allow <cidr>", "also answer these public addresses (repeatable)", another)
  .option("--data <dir>", "keep the match here, and take it up after a restart")
  .addOption(new Option("--site <dir>", "another build of the site").hideHelp())
  .action(async (map: string, seed: string | undefined, _flags, command: Command) => {
    readEnvironment(command);
    await (await import("../games/nuggets/terminal/serve.ts")).host(map, seed, command.opts());
  });

nuggets
  .command("play")
  .description("play in this terminal, or without a name watch")
  .argument("<host>")
  .argument("<port>", "the server's UDP port", wholeNumber(1, 65_535))
  .argument("[name]")
  .action(async (host: string, port: number, name: string | undefined) => {
    console.log(await (await import("../games/nuggets/terminal/play.ts")).play(host, port, name));
  });

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(`roomwright: ${error.message.split("\n").map(printable).join("\n")}`);
  process.exit(1);
}
