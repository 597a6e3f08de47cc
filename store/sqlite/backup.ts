import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { Damage, entriesIn, parseStored, type Run } from "../journal.ts";
import { checkVersion } from "../migrations.ts";
import { expectWhole } from "../snapshots.ts";
import { query, queryOne, type Work } from "../sql.ts";
import { connect } from "./connection.ts";
import { DATABASE_FILE, giveToFolderOwner, isStore, makeFolder } from "./file.ts";
import { readIntake } from "./intake.ts";

const MATCHES_AT_ONCE = 1000;

export interface Copy {
  matches: number;
  /** These are copied as they are. */
  damaged: { id: string; reason: string }[];
}

export function* countMatches(): Work<number> {
  return (yield* queryOne<{ count: number }>(`SELECT count(*) AS count FROM matches`))!.count;
}

/** The database file in a data folder, which must have one. */
export function storeIn(folder: string): string {
  const file = join(folder, DATABASE_FILE);
  if (existsSync(file)) return file;
  throw new Refusal(`There is no store in ${folder}. Name the server's folder with --data.`);
}

/**
 * Does the work with the file attached as `store`. Closing a libsql connection leaves its own file
 * open, and Windows renames no open file. Detaching closes it at once.
 */
function reading<Value>(file: string, work: Work<Value>): Value {
  const sqlite = connect(":memory:");
  sqlite.exec(`PRAGMA busy_timeout = 5000; ATTACH '${file.replaceAll("'", "''")}' AS store`);
  try {
    if (!sqlite.run(isStore(file, "store")))
      throw new Refusal(`${file} is not a Roomwright store.`);
    return sqlite.run(work);
  } finally {
    sqlite.exec("DETACH store");
    sqlite.close();
  }
}

interface MatchRow {
  id: string;
  record: string;
  length: number | null;
}

/** The entry with which a journal must begin. Throws `Damage` for a damaged only copy. */
function* firstKept(id: string, runs: Run[]): Work<number> {
  const only = yield* queryOne<{ entries: number; state: string; checksum: number }>(
    `SELECT entries, state::text AS state, checksum FROM snapshots WHERE match_id = $1 AND cut = 1`,
    id,
  );
  if (!only) return 0;
  expectWhole(only.state, only.checksum);
  return Math.min(only.entries, runs[0]?.first ?? Infinity);
}

/** Reads every journal to its end, without bringing the store up to date. */
function* examine(file: string): Work<Copy> {
  const [{ quick_check }] = yield* query<{ quick_check: string }>(`PRAGMA store.quick_check`);
  if (quick_check !== "ok") throw new Error(quick_check);
  const version = yield* checkVersion(file);
  const checksum = version > 1 ? "checksum" : "NULL AS checksum";
  const unfiled = yield* readIntake();
  const copy: Copy = { matches: 0, damaged: [] };
  for (let last = ""; ;) {
    const rows = yield* query<MatchRow>(
      `SELECT id, record::text AS record, length FROM matches LEFT JOIN open_matches USING (id)
       WHERE id > $1 ORDER BY id LIMIT $2`,
      last,
      MATCHES_AT_ONCE,
    );
    if (rows.length === 0) return copy;
    copy.matches += rows.length;
    last = rows.at(-1)!.id;
    for (const { id, record, length } of rows) {
      const runs = yield* query<Run>(
        `SELECT first, entries::text AS entries, ${checksum} FROM journal
         WHERE match_id = $1 ORDER BY first`,
        id,
      );
      for (const tail of unfiled.get(id) ?? []) {
        if (tail.runs.length > 0)
          runs.push({ first: tail.first, entries: `[${tail.runs.join()}]` });
      }
      try {
        parseStored(record, "the record");
        entriesIn(runs, version > 2 ? yield* firstKept(id, runs) : 0, length ?? 0);
      } catch (error) {
        if (!(error instanceof Damage)) throw error;
        copy.damaged.push({ id, reason: error.message });
      }
    }
  }
}

/** Copies one instant of a store. `to` appears only once it is whole, checked and on the disk. */
function copyStore(from: string, to: string): Copy {
  const partial = `${to}.${process.pid}.partial`;
  try {
    writeFileSync(partial, "", { mode: 0o600, flag: "wx" });
    reading(from, query(`VACUUM store INTO $1`, partial));
    const copy = reading(partial, examine(from));
    const descriptor = openSync(partial, "r+");
    fsyncSync(descriptor);
    closeSync(descriptor);
    renameSync(partial, to);
    return copy;
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${from} cannot be copied to ${to}: ${messageOf(error)}.`);
  }
}

/** Works while a server runs on the folder. */
export function backUp(folder: string, file: string): Copy {
  const store = storeIn(folder);
  if (existsSync(file)) throw new Refusal(`${file} already exists. Choose another name.`);
  return copyStore(store, file);
}

/** Makes a store from a backup, and never replaces one. */
export function restore(file: string, folder: string): Copy {
  if (!existsSync(file)) throw new Refusal(`There is no file ${file}.`);
  const store = join(folder, DATABASE_FILE);
  if (existsSync(store) || existsSync(`${store}-wal`)) {
    throw new Refusal(`${folder} already has a store. Move it away, or restore to another folder.`);
  }
  makeFolder(folder);
  const copy = copyStore(file, store);
  giveToFolderOwner(store);
  return copy;
}
