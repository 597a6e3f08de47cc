import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { messageOf, Refusal } from "../../../rules/refusal.ts";
import { checkVersion, migrate } from "../migrations.ts";
import { query, type Work } from "../sql.ts";

export const DATABASE_FILE = "roomwright.db";
const LOCK_FILE = "roomwright.lock";

/** A connection that does each piece of work in one synchronous step. */
export interface Sqlite {
  run<Value>(work: Work<Value>): Value;
  transact<Value>(work: Work<Value>): Value;
  exec(text: string): void;
  close(): void;
}

export function connect(file: string): Sqlite {
  const connection = new Libsql(file);
  const prepared = new Map<string, (parameters: unknown[]) => unknown[]>();

  function prepare(text: string): (parameters: unknown[]) => unknown[] {
    const statement = connection.prepare(text.replaceAll(/\$(?=\d)/g, "?"));
    const execute = statement.reader
      ? (parameters: unknown[]): unknown[] => statement.all(parameters)
      : (parameters: unknown[]): unknown[] => {
          statement.run(parameters);
          return [];
        };
    prepared.set(text, execute);
    return execute;
  }

  function run<Value>(work: Work<Value>): Value {
    let step = work.next([]);
    while (!step.done) {
      const { text, parameters } = step.value;
      step = work.next((prepared.get(text) ?? prepare(text))(parameters));
    }
    return step.value;
  }

  return {
    run,
    transact(work) {
      connection.exec("BEGIN IMMEDIATE");
      try {
        const value = run(work);
        connection.exec("COMMIT");
        return value;
      } catch (error) {
        if (connection.inTransaction) connection.exec("ROLLBACK");
        throw error;
      }
    },
    exec: (text) => void connection.exec(text),
    close() {
      prepared.clear();
      connection.close();
    },
  };
}

/**
 * Keeps a second server out of the folder. The lock is SQLite's own, on a file apart: the system
 * drops it when the process dies, and the database itself stays open to readers.
 */
function lockFolder(folder: string): Sqlite {
  const lock = connect(join(folder, LOCK_FILE));
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (!/locked|busy/i.test(messageOf(error))) throw error;
    throw new Refusal(
      `Another Roomwright server is using the data folder ${folder}. Stop it, or choose another folder with --data.`,
    );
  }
}

export function makeFolder(folder: string): void {
  const file = join(folder, DATABASE_FILE);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    if (existsSync(file)) accessSync(file, constants.R_OK | constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Refusal(
      `The data folder ${folder} cannot be written (${code}). Choose another with --data.`,
    );
  }
}

/** Whether the database has Roomwright's tables. A store from a newer release is refused. */
export function* isStore(place: string): Work<boolean> {
  const tables = yield* query(`SELECT name FROM sqlite_master WHERE name = 'settings'`);
  return tables.length > 0 && (yield* checkVersion(place)) > 0;
}

/** Locks the folder and brings its database up to date. With no folder, the database is in memory. */
export function openSqlite(
  folder: string | undefined,
  fsync: boolean,
): Sqlite & { tokenKey: Uint8Array } {
  const file = folder === undefined ? ":memory:" : join(folder, DATABASE_FILE);
  const opened: Sqlite[] = [];
  const close = (): void => opened.toReversed().forEach((each) => each.close());
  try {
    if (folder !== undefined) {
      makeFolder(folder);
      opened.push(lockFolder(folder));
      // It holds the token key and the secrets of live matches, so only its owner may read it.
      if (!existsSync(file)) writeFileSync(file, "", { mode: 0o600 });
    }
    const sqlite = connect(file);
    opened.push(sqlite);
    sqlite.exec("PRAGMA busy_timeout = 1000");
    sqlite.run(isStore(file));
    sqlite.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = ${fsync ? "FULL" : "NORMAL"};
      PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 33554432`);
    return { ...sqlite, close, tokenKey: sqlite.transact(migrate("sqlite", file)) };
  } catch (error) {
    close();
    if (error instanceof Refusal) throw error;
    throw new Refusal(`The store ${file} cannot be opened: ${messageOf(error)}.`);
  }
}
