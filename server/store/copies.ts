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
import { messageOf, Refusal } from "../../rules/refusal.ts";
import { writeSetting } from "./migrations.ts";
import { connectPostgres, placeOf } from "./postgres/pool.ts";
import { migratePostgres, refusingPostgres } from "./postgres/store.ts";
import { query, queryOne, type Work } from "./sql.ts";
import {
  connect,
  DATABASE_FILE,
  isStore,
  makeFolder,
  openSqlite,
  type Sqlite,
} from "./sqlite/file.ts";
import { recoverIntake } from "./sqlite/intake.ts";

function* countMatches(): Work<number> {
  return (yield* queryOne<{ count: number }>(`SELECT count(*) AS count FROM matches`))!.count;
}

/** The database file in a data folder, which must have one. */
export function storeIn(folder: string): string {
  const file = join(folder, DATABASE_FILE);
  if (existsSync(file)) return file;
  throw new Refusal(`There is no store in ${folder}. Name the server's folder with --data.`);
}

function reading<Value>(file: string, read: (sqlite: Sqlite) => Value): Value {
  const sqlite = connect(file);
  try {
    sqlite.exec("PRAGMA busy_timeout = 5000");
    if (!sqlite.run(isStore(file))) throw new Refusal(`${file} is not a Roomwright store.`);
    return read(sqlite);
  } finally {
    sqlite.close();
  }
}

/** Copies one instant of a store. `to` appears only once it is whole, checked and on the disk. */
function copyStore(from: string, to: string): number {
  const partial = `${to}.${process.pid}.partial`;
  try {
    writeFileSync(partial, "", { mode: 0o600, flag: "wx" });
    reading(from, (source) => source.run(query(`VACUUM INTO $1`, partial)));
    const matches = reading(partial, (copy) => {
      const [{ quick_check }] = copy.run(query<{ quick_check: string }>(`PRAGMA quick_check`));
      if (quick_check !== "ok") throw new Error(quick_check);
      return copy.run(countMatches());
    });
    const descriptor = openSync(partial, "r+");
    fsyncSync(descriptor);
    closeSync(descriptor);
    renameSync(partial, to);
    return matches;
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${from} cannot be copied to ${to}: ${messageOf(error)}.`);
  }
}

/** Works while a server runs on the folder. Gives the number of matches in the backup. */
export function backUp(folder: string, file: string): number {
  const store = storeIn(folder);
  if (existsSync(file)) throw new Refusal(`${file} already exists. Choose another name.`);
  return copyStore(store, file);
}

/** Makes a store from a backup, and never replaces one. Gives the number of matches in it. */
export function restore(file: string, folder: string): number {
  if (!existsSync(file)) throw new Refusal(`There is no file ${file}.`);
  const store = join(folder, DATABASE_FILE);
  if (existsSync(store) || existsSync(`${store}-wal`)) {
    throw new Refusal(`${folder} already has a store. Move it away, or restore to another folder.`);
  }
  makeFolder(folder);
  return copyStore(file, store);
}

/** Each table that both databases have, with its primary key. */
const TABLES = {
  matches: ["id"],
  open_matches: ["id"],
  journal: ["match_id", "first"],
  snapshots: ["match_id"],
  members: ["match_id", "player"],
  histories: ["player", "ended_at", "match_id"],
  standings: ["player", "game"],
  bans: ["player"],
};
const ROWS_A_STATEMENT = 200;

function* copyTable(source: Sqlite, table: string, key: string[]): Work {
  const next = `WHERE (${key.join()}) > (${key.map((_, i) => `$${i + 1}`).join()})`;
  const order = `ORDER BY ${key.join()} LIMIT ${ROWS_A_STATEMENT}`;
  type Row = Record<string, string | number>;
  let rows = source.run(query<Row>(`SELECT * FROM ${table} ${order}`));
  while (rows.length > 0) {
    yield* query(
      `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`,
      JSON.stringify(rows),
    );
    const last = key.map((column) => rows.at(-1)![column]);
    rows = source.run(query<Row>(`SELECT * FROM ${table} ${next} ${order}`, ...last));
  }
}

function* copyAll(source: Sqlite, url: string): Work<number> {
  yield* query(`SET LOCAL idle_in_transaction_session_timeout = 0`);
  yield* migratePostgres(url);
  if ((yield* query(`SELECT 1 FROM leases WHERE expires > now()`)).length > 0) {
    throw new Refusal(`A server is running on ${placeOf(url)}. Stop it first.`);
  }
  for (const [table, key] of Object.entries(TABLES)) {
    if ((yield* query(`SELECT 1 FROM ${table} LIMIT 1`)).length > 0) {
      throw new Refusal(`${placeOf(url)} already has ${table}. Move into an empty database.`);
    }
    yield* copyTable(source, table, key);
  }
  const settings = query<{ name: string; value: string }>(`SELECT name, value FROM settings`);
  for (const { name, value } of source.run(settings)) yield* writeSetting(name, value);
  return yield* countMatches();
}

/** Copies a stopped server's whole store, in one transaction. Gives the number of matches. */
export async function moveToPostgres(folder: string, url: string): Promise<number> {
  storeIn(folder);
  const source = openSqlite(folder, false);
  try {
    source.transact(recoverIntake());
    return await refusingPostgres(url, async () => {
      const target = connectPostgres(url, 1);
      return target.transact(copyAll(source, url)).finally(target.close);
    });
  } finally {
    source.close();
  }
}
