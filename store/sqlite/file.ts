import {
  accessSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { checkVersion, migrate } from "../migrations.ts";
import { query, type Work } from "../sql.ts";
import { connect, type Sqlite } from "./connection.ts";

export const DATABASE_FILE = "roomwright.db";
const LOCK_FILE = "roomwright.lock";

/** A log that has grown past this is copied into the database, and begins again. */
export const LOG_BYTES = 16 * 1024 * 1024;
/** SQLite itself syncs only as it copies the log. On macOS, only `fullfsync` reaches the disk. */
export const SYNC_SETTINGS = `PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON;
  PRAGMA journal_size_limit = ${LOG_BYTES}; PRAGMA busy_timeout = 1000`;

/**
 * Keeps a second server out of the folder. The lock is SQLite's own, on a file apart: the system
 * drops it when the process dies, and the database itself stays open to readers.
 */
function lockFolder(folder: string): Sqlite {
  const lock = connect(join(folder, LOCK_FILE));
  try {
    giveToFolderOwner(join(folder, LOCK_FILE));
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

/** A file that root makes in a service's folder must be the service's, or it cannot be opened. */
export function giveToFolderOwner(file: string): void {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = statSync(dirname(file));
  if (uid !== 0) chownSync(file, uid, gid);
}

/** SQLite takes an empty file for a new database, and would throw away a log that lies beside it. */
function refuseIfLost(folder: string): void {
  const file = join(folder, DATABASE_FILE);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  const logged = Boolean(statSync(`${file}-wal`, { throwIfNoEntry: false })?.size);
  const used = logged || existsSync(join(folder, LOCK_FILE));
  if (size === 0 ? !used : size !== undefined || !logged) return;
  throw new Refusal(
    `The store ${file} is ${size === 0 ? "empty (0 bytes)" : "missing"}, though a server has used this folder: restore a backup into another folder, or delete the folder to start afresh.`,
  );
}

/** Says in one sentence why a store cannot be opened or changed. */
export function refusalOf(error: unknown, folder: string | undefined): Refusal {
  if (error instanceof Refusal) return error;
  const file = folder === undefined ? "in memory" : join(folder, DATABASE_FILE);
  const cause = messageOf(error);
  return new Refusal(
    /disk I\/O|is full|ENOSPC|EFBIG|EDQUOT/.test(cause)
      ? `The store ${file} cannot be written, probably because its disk is full: ${cause}.`
      : `The store ${file} cannot be opened: ${cause}.`,
  );
}

/** Whether the database has Roomwright's tables. A store from a newer release is refused. */
export function* isStore(place: string, schema = "main"): Work<boolean> {
  const tables = yield* query(`SELECT name FROM ${schema}.sqlite_master WHERE name = 'settings'`);
  return tables.length > 0 && (yield* checkVersion(place)) > 0;
}

/** Locks the folder and brings its database up to date. With no folder, the database is in memory. */
export function openSqlite(folder: string | undefined): Sqlite & { tokenKey: Uint8Array } {
  const file = folder === undefined ? ":memory:" : join(folder, DATABASE_FILE);
  const opened: Sqlite[] = [];
  const close = (): void => opened.toReversed().forEach((each) => each.close());
  let isNew = false;
  try {
    if (folder !== undefined) {
      makeFolder(folder);
      refuseIfLost(folder);
      opened.push(lockFolder(folder));
      isNew = !existsSync(file);
      // It holds the token key and the secrets of live matches, so only its owner may read it.
      if (isNew) writeFileSync(file, "", { mode: 0o600 });
      if (isNew) giveToFolderOwner(file);
    }
    const sqlite = connect(file);
    opened.push(sqlite);
    sqlite.exec("PRAGMA busy_timeout = 1000");
    sqlite.run(isStore(file));
    // Only a new database takes `auto_vacuum`.
    sqlite.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;
      PRAGMA wal_autocheckpoint = 4000; ${SYNC_SETTINGS}`);
    return { ...sqlite, close, tokenKey: sqlite.transact(migrate("sqlite", file)) };
  } catch (error) {
    close();
    if (isNew && statSync(file, { throwIfNoEntry: false })?.size === 0) rmSync(file);
    throw refusalOf(error, folder);
  }
}
