// SQLite syncs on the thread that commits, and holds its write lock meanwhile. So a commit here only
// hands its pages to the system, which is enough to outlive the process. All that waits for the
// disk is done on other threads: syncing the log, which is all that `synchronous = FULL` adds, and
// copying the log into the database.

import { closeSync, fdatasync, fstatSync, openSync } from "node:fs";
import { promisify } from "node:util";
import AsyncLibsql from "libsql/promise";
import { messageOf } from "../../rules/text/refusal.ts";
import { connect, type Sqlite } from "./connection.ts";
import { LOG_BYTES, SYNC_SETTINGS } from "./file.ts";

/** When a step's commits are synced: before it resolves, within a second, or along with others'. */
export type Sync = "now" | "soon" | "whenever";

export interface Disk {
  /** All use of the connection goes through this. If it rejects, `act` may still have committed. */
  step<Value>(sync: Sync, act: () => Value): Promise<Value>;
  /** Syncs what is left. The connection is then free to be closed. */
  close(): Promise<void>;
}

/** For a store in memory, and for one that need not survive a power cut. */
export const NO_SYNCS: Disk = { step: async (_sync, act) => act(), close: async () => {} };

/** It leaves the other half of a second for the sync itself. */
const LAG_MS = 500;
const syncFile = promisify(fdatasync);

/** `sqlite` is the connection that writes to `file`. */
export async function diskOf(file: string, sqlite: Sqlite): Promise<Disk> {
  // SQLite keeps no lock on this file, so closing another descriptor of it loses none.
  const log = openSync(`${file}-wal`, "r+");
  const copier = new AsyncLibsql(file, {});
  const reader = connect(file);
  let last: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  /** Some commit has been promised a sync, and none has begun since. */
  let owed = false;
  /** After a failed sync the system takes the lost pages for written, so no later sync counts. */
  let failure: Error | undefined;
  let timer: NodeJS.Timeout | undefined;
  let renewing: Promise<void> | undefined;
  let paused: Promise<void> | undefined;
  let closed = false;

  async function syncLog(): Promise<void> {
    [next, owed] = [undefined, false];
    if (failure) throw failure;
    try {
      await syncFile(log);
    } catch (error) {
      failure = new Error(`disk I/O error: ${messageOf(error)}`);
      tendSoon();
      throw failure;
    }
  }

  /** One sync runs at a time, and all who ask meanwhile share the next. */
  function sync(): Promise<void> {
    return (next ??= last = last.then(syncLog, syncLog));
  }

  /** Whoever writes first to a log that is wholly copied starts it anew, and syncs its header. */
  async function restartLog(): Promise<void> {
    const mending = failure;
    await copier.exec(`PRAGMA wal_checkpoint(${mending ? "TRUNCATE" : "PASSIVE"})`);
    if (mending && fstatSync(log).size === 0) failure = undefined;
    await copier.exec(`REPLACE INTO settings (name, value) VALUES ('probe', random())`);
  }

  /** Most of the log is copied while commits go on. They wait only for what they add meanwhile. */
  async function renewLog(): Promise<void> {
    try {
      // An open read keeps those commits from starting the log anew themselves.
      reader.exec("BEGIN; SELECT count(*) FROM clock");
      await copier.exec("PRAGMA wal_checkpoint(PASSIVE)");
    } finally {
      reader.exec("COMMIT");
    }
    await (paused = restartLog()
      .catch(triedAgain)
      .finally(() => (paused = undefined)));
  }

  function tend(): void {
    timer = undefined;
    if (owed) sync().catch(triedAgain);
    if (!failure && fstatSync(log).size <= LOG_BYTES) return;
    renewing ??= renewLog()
      .catch(triedAgain)
      .finally(() => (renewing = undefined));
  }

  function tendSoon(): void {
    if (!closed) timer ??= setTimeout(tend, LAG_MS).unref();
  }

  async function close(): Promise<void> {
    closed = true;
    clearTimeout(timer);
    await renewing;
    await sync().catch(triedAgain);
    closeSync(log);
    reader.close();
    copier.close();
  }

  try {
    sqlite.exec("PRAGMA wal_autocheckpoint = 0");
    await copier.exec(SYNC_SETTINGS);
    // A killed process may have left commits that this one is about to show.
    await sync();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    async step(when, act) {
      while (paused) await paused;
      if (closed) throw new Error("The store has shut down.");
      const before = sqlite.commits();
      const value = act();
      if (sqlite.commits() === before) return value;
      tendSoon();
      if (when === "now" || (when === "soon" && failure)) await sync();
      else owed ||= when === "soon";
      return value;
    },
    close,
  };
}

/** The next commit has it tried again, and is itself refused while the disk fails. */
function triedAgain(): void {}
