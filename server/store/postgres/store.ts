import { randomUUID } from "node:crypto";
import type { OpenMatch } from "../../../rooms/match/store.ts";
import { messageOf, Refusal } from "../../../rules/refusal.ts";
import { batchesOf } from "../batches.ts";
import { migrate } from "../migrations.ts";
import { commitToPostgres } from "./commit.ts";
import { takeLease, type Lease } from "./lease.ts";
import { connectPostgres, Outage, placeOf } from "./pool.ts";
import { loadClaimed, recordsIn } from "../reads.ts";
import { query, type Work } from "../sql.ts";
import type { Store, StoreSettings } from "../store.ts";
import { upkeepOf } from "../upkeep.ts";
import { closeMatch } from "../writes.ts";

const READ_CONNECTIONS = 6;
/** A claim takes this process's share of the ownerless matches, but no fewer than this. */
const MIN_CLAIM = 50;
/** Opening more at once could keep the process from renewing its lease. */
const MAX_CLAIM = 1000;

/** Processes that start together migrate one after another. It must run in a transaction. */
export function* migratePostgres(url: string): Work<Uint8Array> {
  yield* query(`SELECT pg_advisory_xact_lock(0, 0)`);
  return yield* migrate("postgres", placeOf(url));
}

/** Turns any failure of `open` into a sentence that names the database but not its password. */
export async function refusingPostgres<Value>(
  url: string,
  open: () => Promise<Value>,
): Promise<Value> {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Refusal("--database must be a URL such as postgres://user:password@host/roomwright.");
  }
  try {
    return await open();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`The database ${placeOf(url)} cannot be used: ${messageOf(error)}.`);
  }
}

export async function openPostgresStore(url: string, settings: StoreSettings): Promise<Store> {
  const { owner = randomUUID(), onLost } = settings;
  const database = connectPostgres(url, READ_CONNECTIONS);
  // Apart, so that a crowd of readers cannot hold up a move.
  const writer = connectPostgres(url, 1);
  /** The epoch of each match that this process believes it holds. */
  const held = new Map<string, number>();

  /** Matches whose creation or closing ended in an error. If they are open, they have no room. */
  const strays = new Map<string, number>();

  function release(id: string, epoch: number): boolean {
    return held.get(id) === epoch && held.delete(id);
  }

  function* findLost(): Work {
    const lost = yield* query<{ id: string; epoch: number }>(
      `SELECT * FROM json_to_recordset($1) AS h (id TEXT, epoch INT)
       WHERE NOT EXISTS (SELECT 1 FROM open_matches WHERE id = h.id AND epoch = h.epoch)`,
      JSON.stringify([...held].map(([id, epoch]) => ({ id, epoch }))),
    );
    for (const { id, epoch } of lost) if (release(id, epoch)) onLost?.(id);
  }

  let tokenKey: Uint8Array;
  let lease: Lease;
  try {
    tokenKey = await database.transact(migratePostgres(url));
    lease = await takeLease(url, owner, findLost);
  } catch (error) {
    await Promise.all([database.close(), writer.close()]);
    throw error;
  }

  const batches = batchesOf({
    database: writer,
    async commit(appends) {
      const verdicts = await commitToPostgres(writer, appends, owner).catch((error: unknown) => {
        for (const { write } of appends) if (write.record) strays.set(write.id, write.epoch);
        throw error;
      });
      for (const [i, { write }] of appends.entries()) {
        if (write.record) strays.delete(write.id);
        if (verdicts[i] === "fenced") release(write.id, write.epoch);
        else if (write.record) held.set(write.id, write.epoch);
      }
      return verdicts;
    },
    isOutage: (error) => error instanceof Outage,
  });

  /** Marks the rows of a claim until it has been read to its end, so that a broken one is redone. */
  let attempt = randomUUID();

  function* claim(): Work<OpenMatch[]> {
    for (const [id, epoch] of strays) {
      const text = `UPDATE open_matches SET owner = '' WHERE id = $1 AND epoch = $2 AND owner = $3`;
      yield* query(text, id, epoch, owner);
      strays.delete(id);
    }
    if (lease.isSteady()) yield* query(`DELETE FROM leases WHERE expires < now()`);
    // The dead are put in an array, which PostgreSQL checks again on a row that another process
    // has claimed since this statement began. It does not check a join again.
    const claimed = yield* query(
      `WITH ownerless AS (
         SELECT owner FROM open_matches o
         WHERE owner <> $1 AND NOT EXISTS (SELECT 1 FROM leases WHERE owner = o.owner)
       ), share AS MATERIALIZED (
         SELECT id FROM open_matches WHERE owner = ANY (ARRAY(SELECT DISTINCT owner FROM ownerless))
         LIMIT least($4, greatest($3,
           (SELECT count(*) FROM ownerless) / (SELECT greatest(1, count(*)) FROM leases)))
         FOR UPDATE SKIP LOCKED)
       UPDATE open_matches SET owner = $1, claim = $2, epoch = epoch + 1
       WHERE id IN (SELECT id FROM share) OR (owner = $1 AND claim = $2) RETURNING id`,
      owner,
      attempt,
      MIN_CLAIM,
      MAX_CLAIM,
    );
    const matches = claimed.length > 0 ? yield* loadClaimed(owner, attempt) : [];
    attempt = randomUUID();
    for (const {
      record: { id },
      epoch,
    } of matches) {
      // A match can be lost and come back before its first room has heard of the loss.
      if (held.has(id)) onLost?.(id);
      held.set(id, epoch);
    }
    return matches;
  }

  let stopped: Promise<void> | undefined;
  return {
    ...recordsIn(database),
    ...upkeepOf(database),
    tokenKey,
    append: batches.append,
    async close(id, epoch) {
      release(id, epoch);
      await database.transact(closeMatch(id, epoch)).catch((error: unknown) => {
        strays.set(id, epoch);
        throw error;
      });
    },
    claim: async () => (lease.isHeld() ? database.run(claim()) : []),
    holdsLease: lease.isHeld,
    async owners() {
      const rows = await database.run(query<{ owner: string }>(`SELECT owner FROM leases`));
      return rows.map((row) => row.owner);
    },
    trouble: () => lease.trouble() ?? batches.trouble(),
    shutdown: () =>
      (stopped ??= (async () => {
        await batches.drain();
        await lease.release();
        await Promise.all([database.close(), writer.close()]);
      })()),
  };
}
