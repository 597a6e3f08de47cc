import { Option, type Command } from "commander";
import { printable } from "../rules/text/printable.ts";
import { messageOf, Refusal } from "../rules/text/refusal.ts";
import { readEnvironment, wholeNumber } from "../server/cli/flags.ts";
import type { Copy } from "./sqlite/backup.ts";

const MAX_NAMED = 20;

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

/** A SQLite file that a server on PostgreSQL has left behind must not pass for its store. */
function refusePostgres(advice: string): void {
  if (!process.env.ROOMWRIGHT_DATABASE) return;
  throw new Refusal(
    `ROOMWRIGHT_DATABASE is set, so the store is in PostgreSQL: ${advice}, or unset the variable to use a SQLite store.`,
  );
}

function damageIn({ damaged }: Copy): string {
  const named = damaged.slice(0, MAX_NAMED).map(({ id, reason }) => `${printable(id)}: ${reason}`);
  const more = damaged.length > MAX_NAMED ? [`and ${damaged.length - MAX_NAMED} more`] : [];
  const heading = `The copy is complete, but ${matches(damaged.length)} in it cannot be played:`;
  return [heading, ...named, ...more].join("\n  ");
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
      refusePostgres("back it up with pg_dump");
      const { backUp } = await import("./sqlite/backup.ts");
      const copy = backUp(flagsOf(self).data, file);
      console.log(`Backed up ${matches(copy.matches)} to ${file}.`);
      if (copy.damaged.length > 0) throw new Refusal(damageIn(copy));
    });

  command("restore", "make a SQLite store from a backup")
    .argument("<file>")
    .action(async (file: string, _flags, self: Command) => {
      refusePostgres("restore it with pg_restore");
      const { restore } = await import("./sqlite/backup.ts");
      const { data } = flagsOf(self);
      const copy = restore(file, data);
      console.log(`Restored ${matches(copy.matches)} to ${data}.`);
      if (copy.damaged.length > 0) console.warn(damageIn(copy));
    });

  command("move", "copy a stopped server's SQLite store into an empty PostgreSQL database")
    .option("--database <url>", "postgres://…")
    .action(async (_flags, self: Command) => {
      const { data, database } = flagsOf(self);
      if (database === undefined) throw new Refusal("Name the new database with --database.");
      const { moveToPostgres } = await import("./postgres/move.ts");
      const count = await moveToPostgres(data, database);
      console.log(`Moved ${matches(count)}. Serve with --database from now on.`);
    });

  command("prune", "delete old matches and their replays; ratings stay")
    .option("--database <url>", "postgres://…, in place of --data")
    .addOption(keepDaysOption())
    .action(async (_flags, self: Command) => {
      const { keepDays, ...place } = flagsOf(self);
      if (keepDays === undefined) throw new Refusal("Say what to keep with --keep-days.");
      console.log(`Deleted ${matches(await pruneStore(place, keepDays))}.`);
    });
}

async function pruneStore(place: Omit<Flags, "keepDays">, keepDays: number): Promise<number> {
  if (place.database === undefined) (await import("./sqlite/backup.ts")).storeIn(place.data);
  const { openStore } = await import("./open.ts");
  const { prune } = await import("./prune.ts");
  const store = await openStore(place);
  try {
    const count = await prune(store, keepDays);
    await store.shrink(false);
    return count;
  } catch (error) {
    if (place.database !== undefined) throw new Refusal(`Pruning failed: ${messageOf(error)}.`);
    throw (await import("./sqlite/file.ts")).refusalOf(error, place.data);
  } finally {
    await store.shutdown();
  }
}
