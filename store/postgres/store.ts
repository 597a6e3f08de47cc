import { randomUUID } from "node:crypto";
import { batchesOf } from "../batches.ts";
import { buildsIn } from "../builds.ts";
import { loadClaimed, type Claim } from "../claims.ts";
import { readClock, storeClock, type StoreClock } from "../clock.ts";
import { recordsIn } from "../reads.ts";
import { setAsideIn } from "../set-aside.ts";
import { sleepersIn } from "../sleepers.ts";
import { query, type Work } from "../sql.ts";
import type { Claimed, Store, StoreSettings } from "../store.ts";
import { turnsOf } from "../turns.ts";
import { outboxIn } from "../outbox.ts";
import { upkeepOf } from "../upkeep.ts";
import { closeMatch, Gap } from "../writes.ts";
import { beat } from "./clock.ts";
import { commitToPostgres } from "./commit.ts";
import { endLeases, takeLease, type Lease } from "./lease.ts";
import { migratePostgres } from "./opening.ts";
import { connectPostgres, LOCKING, Outage } from "./pool.ts";

const READ_CONNECTIONS = 6;
/** A claim takes this process's share of the ownerless matches, but no fewer than this. */
const MIN_CLAIM = 50;
/** Opening more at once could keep the process from renewing its lease. */
const MAX_CLAIM = 1000;
/** A statement that was given up may still arrive, for as long as Linux's TCP sends it again. */
const LATEST_ARRIVAL_MS = 16 * 60_000;

/** Marks this process's share of the matches whose owner is gone, but for those it has `refused` and that are still set aside. */
function claimShare({ owner, mark, now }: Claim, refused: string[]): Work<unknown[]> {
  // The dead are put in an array, which PostgreSQL checks again on a row that another process
  // has claimed since this statement began. It does not check a join again.
  return query(
    `WITH refused AS (
       SELECT match_id FROM set_aside WHERE match_id IN (SELECT json_array_elements_text($6))
     ), ownerless AS (
       SELECT owner FROM open_matches o
       WHERE owner <> 'asleep' AND owner <> $1 AND id NOT IN (TABLE refused)
         AND NOT EXISTS (SELECT 1 FROM leases WHERE owner = o.owner)
     ), share AS MATERIALIZED (
       SELECT id FROM open_matches
       WHERE owner <> 'asleep' AND owner = ANY (ARRAY(SELECT DISTINCT owner FROM ownerless))
         AND id NOT IN (TABLE refused)
       LIMIT least($4, greatest($3,
         (SELECT count(*) FROM ownerless) / (SELECT greatest(1, count(*)) FROM leases)))
       FOR UPDATE SKIP LOCKED)
     UPDATE open_matches o SET owner = $1, claim = $2, epoch = epoch + 1, alone_since = NULL,
       origin = origin + $5 -
         coalesce(paused_at, (SELECT clock FROM heartbeats WHERE owner = o.owner), $5),
       paused_at = NULL
     WHERE id = ANY (ARRAY(TABLE share)) RETURNING id`,
    owner,
    mark,
    MIN_CLAIM,
    MAX_CLAIM,
    now,
    JSON.stringify(refused),
  );
}

function* forgetTheDead(suspects: readonly string[]): Work {
  yield* endLeases(suspects);
  yield* query(
    `DELETE FROM heartbeats h WHERE NOT EXISTS (SELECT 1 FROM leases WHERE owner = h.owner)
       AND NOT EXISTS (SELECT 1 FROM open_matches WHERE owner = h.owner AND owner <> 'asleep')`,
  );
}

export async function openPostgresStore(url: string, settings: StoreSettings): Promise<Store> {
  const { owner = randomUUID(), onLost, onDamage, allowance } = settings;
  const database = connectPostgres(url, READ_CONNECTIONS);
  // Apart, so that no crowd of readers holds up a move: one for each lane, and one for the clock.
  const writer = connectPostgres(url, 3);
  /** The epoch of each match that this process believes it holds. */
  const held = new Map<string, number>();

  /** Matches whose creation or closing ended in an error, and when. If they are open, they have no room. */
  const strays = new Map<string, { epoch: number; at: number }>();
  const noteStray = (id: string, epoch: number): void =>
    void strays.set(id, { epoch, at: clock.now() });

  /** Matches whose last write was not synced, so that a crash of PostgreSQL may take it back. */
  const ahead = new Set<string>();

  /** The marks of claims that ended in an error, and when. What they took has no room either. */
  const brokenClaims = new Map<string, number>();
  /** The matches that this process has set aside. */
  const refused = new Set<string>();

  function release(id: string, epoch: number): boolean {
    if (held.get(id) !== epoch) return false;
    ahead.delete(id);
    return held.delete(id);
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
  let clock: StoreClock;
  try {
    tokenKey = await database.transact(migratePostgres(url));
    clock = storeClock(await database.run(readClock()), (step) => writer.run(beat(step, owner)));
    lease = await takeLease(url, owner, findLost);
  } catch (error) {
    await Promise.all([database.close(), writer.close()]);
    throw error;
  }

  const batches = batchesOf({
    database: writer,
    async commit(appends, synced) {
      const now = await clock.latest(() => writer.run(readClock()));
      const batch = { appends, synced, owner, now, allowance };
      const verdicts = await commitToPostgres(writer, batch).catch((error: unknown) => {
        for (const { write } of appends) if (write.record) noteStray(write.id, write.epoch);
        const [{ write }] = appends;
        if (!(error instanceof Gap && appends.length === 1 && ahead.has(write.id))) throw error;
        // The room is past what the database has kept, so the match is taken up again from that.
        noteStray(write.id, write.epoch);
        return ["fenced" as const];
      });
      for (const [i, { write }] of appends.entries()) {
        if (write.record) strays.delete(write.id);
        if (synced) ahead.delete(write.id);
        else if (verdicts[i] === "committed") ahead.add(write.id);
        if (verdicts[i] === "fenced" || write.sleep) release(write.id, write.epoch);
        else if (write.record) held.set(write.id, write.epoch);
      }
      return verdicts;
    },
    isOutage: (error) => error instanceof Outage,
  });

  async function take(
    marking: (claim: Claim) => Work<unknown[]>,
    now = clock.now(),
  ): Promise<Claimed[]> {
    if (!lease.isHeld()) return [];
    const claim = { owner, mark: randomUUID(), now };
    try {
      if ((await database.run(marking(claim))).length === 0) return [];
      const { matches, damaged } = await database.run(loadClaimed(claim));
      for (const { id, reason } of damaged) {
        refused.add(id);
        onDamage?.(id, reason);
      }
      for (const { record, epoch } of matches) {
        // A match can be lost and come back before its first room has heard of the loss.
        if (held.has(record.id)) onLost?.(record.id);
        held.set(record.id, epoch);
      }
      return matches;
    } catch (error) {
      brokenClaims.set(claim.mark, clock.now());
      throw error;
    }
  }

  /** Leaves to any claimer what this process owns and has no room for. */
  function* disown(): Work {
    const before = clock.now() - LATEST_ARRIVAL_MS;
    if (strays.size + brokenClaims.size > 0) {
      yield* query(
        `UPDATE open_matches SET owner = '' WHERE owner = $1 AND owner <> 'asleep'
           AND (claim IN (SELECT json_array_elements_text($2))
             OR (id, epoch) IN (SELECT * FROM json_to_recordset($3) AS s (id TEXT, epoch INT)))`,
        owner,
        JSON.stringify([...brokenClaims.keys()]),
        JSON.stringify(Array.from(strays, ([id, { epoch }]) => ({ id, epoch }))),
      );
    }
    for (const [id, { at }] of strays) if (at < before) strays.delete(id);
    for (const [mark, at] of brokenClaims) if (at < before) brokenClaims.delete(mark);
    if (lease.isSteady()) yield* forgetTheDead(settings.suspects?.() ?? []);
  }

  let stopped: Promise<void> | undefined;
  return {
    ...recordsIn(database),
    ...upkeepOf(database, allowance),
    builds: buildsIn(database),
    outbox: outboxIn(database, LOCKING),
    ...sleepersIn({ database, clock, locking: LOCKING, take }),
    ...setAsideIn(database, clock, (id, epoch) => {
      release(id, epoch);
      refused.add(id);
    }),
    tokenKey,
    append: batches.append,
    async close(id, epoch) {
      release(id, epoch);
      await database.transact(closeMatch(id, epoch)).catch((error: unknown) => {
        noteStray(id, epoch);
        throw error;
      });
    },
    async claim() {
      if (!lease.isHeld()) return [];
      await database.run(disown());
      // A takeover stores the reading, so what that lagged by would be taken from the players.
      const now = await clock.latest(() => database.run(readClock()));
      return take((claim) => claimShare(claim, [...refused]), now);
    },
    beat: (serving, times) => clock.beat(serving, times).catch(batches.failed),
    turnsOf: (player) => database.run(turnsOf(player, clock.now())),
    // Autovacuum makes the space of deleted rows free for new ones.
    shrink: async () => {},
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
