import { Refusal } from "../../rules/text/refusal.ts";
import { readClock } from "../clock.ts";
import { writeSetting } from "../migrations.ts";
import { query, type Work } from "../sql.ts";
import { countMatches, storeIn } from "../sqlite/backup.ts";
import type { Sqlite } from "../sqlite/connection.ts";
import { openSqlite } from "../sqlite/file.ts";
import { recoverIntake } from "../sqlite/intake.ts";
import { migratePostgres, refusingPostgres } from "./opening.ts";
import { connectPostgres, placeOf } from "./pool.ts";

/** Each table that both databases have, with its primary key. */
const TABLES = {
  matches: ["id"],
  open_matches: ["id"],
  journal: ["match_id", "first"],
  snapshots: ["match_id"],
  members: ["match_id", "player"],
  histories: ["player", "ended_at", "match_id"],
  standings: ["player", "game", "kind"],
  bans: ["player"],
  chat: ["match_id", "number"],
  set_aside: ["match_id"],
  kills: ["match_id", "mark"],
  calls: ["match_id", "player"],
  spending: ["day", "payer"],
  lowest_wins: ["game"],
  players: ["id"],
  builds: ["id"],
  build_files: ["build", "view", "name"],
  build_pieces: ["hash"],
};
const ROWS_A_STATEMENT = 200;

function* copyTable(source: Sqlite, table: string, key: string[]): Work {
  const next = `WHERE (${key.join()}) > (${key.map((_, i) => `$${i + 1}`).join()})`;
  const order = `ORDER BY ${key.join()} LIMIT ${ROWS_A_STATEMENT}`;
  type Row = Record<string, string | number>;
  // A damaged journal is copied as it is, and set aside where it arrives.
  const columns = table === "journal" ? "match_id, first, entries::text AS entries, checksum" : "*";
  let rows = source.run(query<Row>(`SELECT ${columns} FROM ${table} ${order}`));
  while (rows.length > 0) {
    yield* query(
      `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`,
      JSON.stringify(rows),
    );
    const last = key.map((column) => rows.at(-1)![column]);
    rows = source.run(query<Row>(`SELECT ${columns} FROM ${table} ${next} ${order}`, ...last));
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
  yield* query(`UPDATE clock SET ms = $1`, source.run(readClock()));
  const settings = query<{ name: string; value: string }>(`SELECT name, value FROM settings`);
  for (const { name, value } of source.run(settings)) yield* writeSetting(name, value);
  return yield* countMatches();
}

/** Copies a stopped server's whole store, in one transaction. Gives the number of matches. */
export async function moveToPostgres(folder: string, url: string): Promise<number> {
  storeIn(folder);
  const source = openSqlite(folder);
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
