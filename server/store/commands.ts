import { Option, type Command } from "commander";
import { Refusal } from "../../rules/refusal.ts";
import { readEnvironment, wholeNumber } from "../cli/flags.ts";

interface Flags {
  data: string;
  database?: string;
  keepDays?: number;
}

export const keepDaysOption = (): Option =>
  new Option("--keep-days <n>", "delete matches that ended over n days ago").argParser(
    wholeNumber(0, 36_500),
  );

function flagsOf(command: Command): Flags {
  readEnvironment(command);
  return command.opts();
}

function matches(count: number): string {
  return `${count} ${count === 1 ? "match" : "matches"}`;
}

export function addStoreCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option("--data <dir>", "the folder of the SQLite store", "data");

  command("backup", "copy the SQLite store to one file, also while a server uses it")
    .argument("<file>")
    .action(async (file: string, _flags, self: Command) => {
      const { backUp } = await import("./copies.ts");
      console.log(`Backed up ${matches(backUp(flagsOf(self).data, file))} to ${file}.`);
    });

  command("restore", "make a SQLite store from a backup")
    .argument("<file>")
    .action(async (file: string, _flags, self: Command) => {
      const { restore } = await import("./copies.ts");
      const { data } = flagsOf(self);
      console.log(`Restored ${matches(restore(file, data))} to ${data}.`);
    });

  command("move", "copy a stopped server's SQLite store into an empty PostgreSQL database")
    .option("--database <url>", "postgres://…")
    .action(async (_flags, self: Command) => {
      const { data, database } = flagsOf(self);
      if (database === undefined) throw new Refusal("Name the new database with --database.");
      const { moveToPostgres } = await import("./copies.ts");
      const count = await moveToPostgres(data, database);
      console.log(`Moved ${matches(count)}. Serve with --database from now on.`);
    });

  command("prune", "delete old matches and their replays; ratings stay")
    .option("--database <url>", "postgres://…, in place of --data")
    .addOption(keepDaysOption())
    .action(async (_flags, self: Command) => {
      const { keepDays, ...place } = flagsOf(self);
      if (keepDays === undefined) throw new Refusal("Say what to keep with --keep-days.");
      if (place.database === undefined) (await import("./copies.ts")).storeIn(place.data);
      const store = await (await import("./open.ts")).openStore(place);
      const count = await (
        await import("./prune.ts")
      )
        .prune(store, keepDays)
        .finally(() => store.shutdown());
      console.log(`Deleted ${matches(count)}.`);
    });
}
