import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Verdict } from "../../match/stored.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import { batchesOf, type Append } from "../batches.ts";
import { buildsIn } from "../builds.ts";
import { loadClaimed, type Claim, type Haul } from "../claims.ts";
import { setTimes, type Beat, readClock, storeClock, turnOf, type Awaiting } from "../clock.ts";
import { recordsIn } from "../reads.ts";
import { setAsideIn } from "../set-aside.ts";
import { sleepersIn } from "../sleepers.ts";
import { query, queryOne, type Database, type Work } from "../sql.ts";
import type { Claimed, Store, StoreSettings } from "../store.ts";
import { turnsOf } from "../turns.ts";
import { outboxIn } from "../outbox.ts";
import { upkeepOf } from "../upkeep.ts";
import { applyWrite, closeMatch, isPlain } from "../writes.ts";
import { diskOf, NO_SYNCS } from "./disk.ts";
import { DATABASE_FILE, openSqlite, refusalOf } from "./file.ts";
import {
  noteFiled,
  fileIntake,
  fileTail,
  intakeRun,
  recoverIntake,
  takeIn,
  type Tail,
} from "./intake.ts";

/**
 * How many characters may wait in `intake`. Filing costs two statements for each match, so the more
 * matches, the rarer it is. The ceiling bounds memory, and the work of a start after a crash.
 */
function intakeLimit(matches: number): number {
  return Math.min(16_000_000, Math.max(1_000_000, 2500 * matches));
}

/** Eight megabytes, which no commit waits long for. */
const PAGES_AT_ONCE = 2000;

function claimAwake({ owner, mark, now }: Claim): Work<unknown[]> {
  return query(
    `UPDATE open_matches SET owner = $1, claim = $2, epoch = epoch + 1, alone_since = NULL,
       origin = origin + $3 - coalesce(paused_at, $3), paused_at = NULL
     WHERE owner <> 'asleep' AND owner <> $1`,
    owner,
    mark,
    now,
  );
}

function isOutage(error: unknown): boolean {
  return /disk I\/O|is full|locked|readonly|unable to open/i.test(messageOf(error));
}

export async function openSqliteStore(settings: StoreSettings): Promise<Store> {
  const { data, fsync = true, allowance } = settings;
  const sqlite = openSqlite(data);
  let disk = NO_SYNCS;
  try {
    sqlite.transact(recoverIntake());
    if (data !== undefined && fsync) disk = await diskOf(join(data, DATABASE_FILE), sqlite);
  } catch (error) {
    sqlite.close();
    throw refusalOf(error, data);
  }
  const database: Database = {
    run: (work) => disk.step("now", () => sqlite.run(work)),
    transact: (work) => disk.step("now", () => sqlite.transact(work)),
  };
  /** For a change whose loss the next start makes good. A power cut takes all later ones with it. */
  const tidy = <Value>(act: () => Value): Promise<Value> => disk.step("whenever", act);
  const owner = randomUUID();
  /** The unfinished matches that are awake. No other process writes, so this can vouch for a plain write. */
  const held = new Map<string, Tail & { epoch: number }>();
  let intakeCharacters = 0;
  const clock = storeClock(sqlite.run(readClock()), (beat) =>
    tidy(() => {
      const reading = sqlite.transact(wind(beat));
      for (const { id } of beat.times) noteFiled(held.get(id));
      return reading;
    }),
  );

  function* wind({ servedMs, times }: Beat): Work<number> {
    if (servedMs > 0) yield* query(`UPDATE clock SET ms = ms + $1`, servedMs);
    const now = yield* readClock();
    // Filed later, a tail would bring back the time of its last write.
    for (const { id } of times) yield* fileTail(id, held.get(id));
    yield* setTimes(times, { owner, now });
    return now;
  }

  function fileAll(): void {
    sqlite.transact(fileIntake(held));
    for (const tail of held.values()) noteFiled(tail);
    intakeCharacters = 0;
  }

  function* commitMixed(runs: string, others: Append[], now: number): Work<Verdict[]> {
    if (runs !== "") yield* takeIn(runs);
    const verdicts: Verdict[] = [];
    for (const append of others) {
      yield* fileTail(append.write.id, held.get(append.write.id));
      verdicts.push(yield* applyWrite(append, { owner, now, allowance }));
    }
    return verdicts;
  }

  function noteApplied({ write }: Append, verdict: Verdict): void {
    const tail = held.get(write.id);
    noteFiled(tail);
    if (verdict === "fenced" || !(tail ?? write.record)) return;
    const length = Math.max(write.first + write.entries.length, tail?.length ?? 0);
    if (write.ending ?? write.sleep) held.delete(write.id);
    else held.set(write.id, { epoch: write.epoch, first: length, length, runs: [] });
  }

  function commit(appends: Append[]): Verdict[] {
    if (intakeCharacters > intakeLimit(held.size)) fileAll();
    const now = clock.now();
    const turns: Awaiting[] = [];
    const plain: string[] = [];
    const others: Append[] = [];
    const tails = appends.map((append, i) => {
      const { write, json } = append;
      const tail = held.get(write.id);
      if (tail?.epoch !== write.epoch || tail.length !== write.first || !isPlain(write)) {
        return void others.push(append);
      }
      turns[i] = turnOf(write, now);
      plain.push(intakeRun(write.id, write.first, json, turns[i]));
      return tail;
    });
    const runs = plain.length > 0 ? `[${plain.join(",")}]` : "";
    let verdicts: Verdict[] = [];
    if (others.length === 0) sqlite.run(takeIn(runs));
    else verdicts = sqlite.transact(commitMixed(runs, others, now));

    intakeCharacters += runs.length;
    let next = 0;
    return appends.map((append, i) => {
      const tail = tails[i];
      if (!tail) {
        strays.delete(append.write.id);
        noteApplied(append, verdicts[next]);
        return verdicts[next++];
      }
      tail.runs.push(append.json.slice(1, -1));
      tail.length += append.write.entries.length;
      tail.turn = turns[i];
      return "committed";
    });
  }

  /** Matches whose creation ended in an error. If only its sync failed, they are open with no room. */
  const strays = new Set<string>();
  const batches = batchesOf({
    database,
    commit: (appends, synced) =>
      disk
        .step(synced ? "now" : "soon", () => commit(appends))
        .catch((error: unknown) => {
          for (const { write } of isOutage(error) ? appends : [])
            if (write.record) strays.add(write.id);
          throw error;
        }),
    isOutage,
  });

  function take(marking: (claim: Claim) => Work<unknown[]>): Claimed[] {
    const claim = { owner, mark: randomUUID(), now: clock.now() };
    function* work(): Work<Haul> {
      yield* marking(claim);
      return yield* loadClaimed(claim);
    }
    const { matches, damaged } = sqlite.transact(work());
    for (const { id, reason } of damaged) settings.onDamage?.(id, reason);
    for (const { record, epoch, snapshot, entries, result } of matches) {
      const length = (snapshot?.entries ?? 0) + entries.length;
      if (!result) held.set(record.id, { epoch, first: length, length, runs: [] });
    }
    return matches;
  }

  function takeStrays(): Claimed[] {
    const text = `UPDATE open_matches SET claim = $1, epoch = 2
      WHERE id IN (SELECT value FROM json_each($2)) AND epoch = 1`;
    const matches = take(({ mark }) => query(text, mark, JSON.stringify([...strays])));
    strays.clear();
    return matches;
  }

  /** A store that 1.0.0 made must be rewritten once before it can shrink by steps. */
  function shrink(quick: boolean): void {
    const { auto_vacuum } = sqlite.run(queryOne<{ auto_vacuum: number }>(`PRAGMA auto_vacuum`))!;
    if (quick) return sqlite.exec(`PRAGMA incremental_vacuum(${PAGES_AT_ONCE})`);
    sqlite.exec(auto_vacuum ? "PRAGMA incremental_vacuum" : "VACUUM");
  }

  let claimed = false;
  let stopped: Promise<void> | undefined;
  return {
    ...recordsIn(database),
    ...upkeepOf(database, allowance),
    builds: buildsIn(database),
    outbox: outboxIn(database, ""),
    ...sleepersIn({ database, clock, locking: "", take: (marking) => tidy(() => take(marking)) }),
    ...setAsideIn(database, clock, (id) =>
      tidy(() => {
        const tail = held.get(id);
        if (tail) sqlite.transact(fileTail(id, tail));
        held.delete(id);
      }),
    ),
    tokenKey: sqlite.tokenKey,
    append: batches.append,
    close: (id, epoch) => tidy(() => sqlite.transact(closeMatch(id, epoch))),
    async claim() {
      // Nobody else can come to own a match while this process has the folder.
      if (claimed) return strays.size > 0 ? tidy(takeStrays) : [];
      try {
        const matches = await tidy(() => take(claimAwake));
        claimed = true;
        return matches;
      } catch (error) {
        throw refusalOf(error, data);
      }
    },
    beat: (serving, times) => clock.beat(serving, times).catch(batches.failed),
    turnsOf: (player) => database.run(turnsOf(player, clock.now(), (id) => held.get(id)?.turn)),
    shrink: (quick) => tidy(() => shrink(quick)),
    holdsLease: () => true,
    owners: async () => [settings.owner ?? owner],
    trouble: batches.trouble,
    shutdown: () =>
      (stopped ??= batches.drain().then(async () => {
        await disk.close();
        try {
          fileAll();
          sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
        } catch (error) {
          // Both are tidiness: on a full disk, the next start does them.
          if (!isOutage(error)) throw error;
        } finally {
          sqlite.close();
        }
      })),
  };
}
