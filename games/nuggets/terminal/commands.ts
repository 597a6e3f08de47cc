import { Option, type Command } from "commander";
import { another, portNumber, readEnvironment, wholeNumber } from "../../../server/cli/flags.ts";

export function addNuggetsCommands(program: Command): void {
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
      await (await import("./serve.ts")).serve(map, seed, command.opts());
    });

  nuggets
    .command("play")
    .description("play in this terminal, or without a name watch")
    .argument("<host>")
    .argument("<port>", "the server's UDP port", wholeNumber(1, 65_535))
    .argument("[name]")
    .action(async (host: string, port: number, name: string | undefined) => {
      console.log(await (await import("./play.ts")).play(host, port, name));
    });
}
