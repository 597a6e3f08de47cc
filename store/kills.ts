// A row of `kills` is written while a match's code seems about to end its process, and deleted if the
// process lives. The table has no foreign key, so that no lock of a stuck process holds a row up.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { query, type Database, type Work } from "./sql.ts";
import type { StoreSettings } from "./store.ts";

export type StorePlace = Pick<StoreSettings, "data" | "database">;

/** Counts a kill against the match, and resolves to the function that takes it back. */
export type Blame = (match: string) => Promise<() => Promise<void>>;

/** For a thread apart from the store's own. It connects when it is first needed. */
export async function blameIn(place: StorePlace): Promise<Blame> {
  const run = await connectionTo(place);
  return async (match) => {
    const mark = randomUUID();
    await run(query(`INSERT INTO kills (match_id, mark) VALUES ($1, $2)`, match, mark));
    return async () => {
      const text = `DELETE FROM kills WHERE mark = $1
        OR NOT EXISTS (SELECT 1 FROM open_matches WHERE id = match_id)`;
      await run(query(text, mark));
    };
  };
}

async function connectionTo({ data, database }: StorePlace): Promise<Database["run"]> {
  if (database !== undefined) {
    return (await import("./postgres/pool.ts")).connectPostgres(database, 1).run;
  }
  const { connect } = await import("./sqlite/connection.ts");
  const { DATABASE_FILE, SYNC_SETTINGS } = await import("./sqlite/file.ts");
  let sqlite: ReturnType<typeof connect> | undefined;
  return async <Value>(work: Work<Value>) => {
    if (!sqlite) {
      sqlite = connect(join(data!, DATABASE_FILE));
      sqlite.exec(`${SYNC_SETTINGS}; PRAGMA wal_autocheckpoint = 0`);
    }
    return sqlite.run(work);
  };
}
