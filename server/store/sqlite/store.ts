import { randomUUID } from "node:crypto";
import type { OpenMatch } from "../../../rooms/match/store.ts";
import { messageOf } from "../../../rules/refusal.ts";
import { batchesOf, type Append, type Verdict } from "../batches.ts";
import { loadClaimed, recordsIn } from "../reads.ts";
import { query, type Database, type Work } from "../sql.ts";
import { openSqlite } from "./file.ts";
import { fileIntake, fileTail, intakeRun, recoverIntake, takeIn, type Tail } from "./intake.ts";
import type { Store, StoreSettings } from "../store.ts";
import { upkeepOf } from "../upkeep.ts";
import { applyWrite, closeMatch, isPlain } from "../writes.ts";

/**
 * How many characters may wait in `intake`. Filing costs two statements for each match, so the more
 * matches, the rarer it is. The ceiling bounds memory, and the work of a start after a crash.
 */
function intakeLimit(matches: number): number {
  return Math.min(16_000_000, Math.max(1_000_000, 2500 * matches));
}

function isOutage(error: unknown): boolean {
  return /disk|locked|readonly|unable to open/i.test(messageOf(error));
}

export function openSqliteStore(settings: StoreSettings): Store {
  const { data, fsync = false } = settings;
  const sqlite = openSqlite(data, fsync);
  const database: Database = {
    run: async (work) => sqlite.run(work),
    transact: async (work) => sqlite.transact(work),
  };
  const owner = randomUUID();
  /** The unfinished matches. No other process writes, so this can vouch for a plain write. */
  const held = new Map<string, Tail & { epoch: number }>();
  let intakeCharacters = 0;
  sqlite.transact(recoverIntake());

  function fileAll(): void {
    sqlite.transact(fileIntake(held));
    for (const tail of held.values()) {
      tail.first = tail.length;
      tail.runs = [];
    }
    intakeCharacters = 0;
  }

  function* commitMixed(runs: string, others: Append[]): Work<Verdict[]> {
    if (runs !== "") yield* takeIn(runs);
    const verdicts: Verdict[] = [];
    for (const append of others) {
      const tail = held.get(append.write.id);
      if (tail) yield* fileTail(append.write.id, tail);
      verdicts.push(yield* applyWrite(append, owner));
    }
    return verdicts;
  }

  function noteApplied({ write }: Append, verdict: Verdict): void {
    const tail = held.get(write.id);
    if (tail) Object.assign(tail, { first: tail.length, runs: [] });
    if (verdict === "fenced" || !(tail ?? write.record)) return;
    const length = Math.max(write.first + write.entries.length, tail?.length ?? 0);
    if (write.ending) held.delete(write.id);
    else held.set(write.id, { epoch: write.epoch, first: length, length, runs: [] });
  }

  function commit(appends: Append[]): Verdict[] {
    if (intakeCharacters > intakeLimit(held.size)) fileAll();
    const plain: string[] = [];
    const others: Append[] = [];
    const tails = appends.map((append) => {
      const { write, json } = append;
      const tail = held.get(write.id);
      if (tail?.epoch !== write.epoch || tail.length !== write.first || !isPlain(write)) {
        return void others.push(append);
      }
      plain.push(intakeRun(write.id, write.first, json));
      return tail;
    });
    const runs = plain.length > 0 ? `[${plain.join(",")}]` : "";
    let verdicts: Verdict[] = [];
    if (others.length === 0) sqlite.run(takeIn(runs));
    else verdicts = sqlite.transact(commitMixed(runs, others));

    intakeCharacters += runs.length;
    let next = 0;
    return appends.map((append, i) => {
      const tail = tails[i];
      if (!tail) {
        noteApplied(append, verdicts[next]);
        return verdicts[next++];
      }
      tail.runs.push(append.json.slice(1, -1));
      tail.length += append.write.entries.length;
      return "committed";
    });
  }

  const batches = batchesOf({ database, commit, isOutage });

  function* claim(): Work<OpenMatch[]> {
    const text = `UPDATE open_matches SET owner = $1, claim = $1, epoch = epoch + 1 WHERE owner <> $1`;
    yield* query(text, owner);
    return yield* loadClaimed(owner, owner);
  }

  let claimed = false;
  let stopped: Promise<void> | undefined;
  return {
    ...recordsIn(database),
    ...upkeepOf(database),
    tokenKey: sqlite.tokenKey,
    append: batches.append,
    close: (id, epoch) => database.transact(closeMatch(id, epoch)),
    async claim() {
      // Nobody else can come to own a match while this process has the folder.
      if (claimed) return [];
      const matches = sqlite.transact(claim());
      claimed = true;
      for (const { record, epoch, snapshot, entries, result } of matches) {
        const length = (snapshot?.entries ?? 0) + entries.length;
        if (!result) held.set(record.id, { epoch, first: length, length, runs: [] });
      }
      return matches;
    },
    holdsLease: () => true,
    owners: async () => [settings.owner ?? owner],
    trouble: batches.trouble,
    shutdown: () =>
      (stopped ??= batches.drain().then(() => {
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
