import { setTimeout as delay } from "node:timers/promises";
import type { Verdict, Write } from "../match/stored.ts";
import { messageOf } from "../rules/text/refusal.ts";
import { writeSetting } from "./migrations.ts";
import type { Database } from "./sql.ts";

/** A room's write, and whether the application is to be told of its `scores`. */
export type StoredWrite = Write & { announcesScores?: boolean };

/** A write, with its entries as the JSON array that is stored. */
export interface Append {
  write: StoredWrite;
  json: string;
}

export function appendOf(write: Write): Append {
  return { write, json: JSON.stringify(write.entries) };
}

interface Waiting extends Append {
  resolve(verdict: Verdict): void;
  reject(error: unknown): void;
  /** The same match's next write, which waits for this one's answer. */
  next: Waiting | undefined;
}

export interface Committer {
  database: Database;
  /**
   * Commits all in one transaction, or rejects. No two are for the same match. One call of each
   * kind runs at a time, and one that is `synced` resolves only once it is on the disk.
   */
  commit(appends: Append[], synced: boolean): Promise<Verdict[]>;
  /** Whether the database itself is away, so that no single write is to blame. */
  isOutage(error: unknown): boolean;
}

interface Batches {
  append(write: Write): Promise<Verdict>;
  /** Why the last commit failed, until the database takes a write again. */
  trouble(): string | undefined;
  /** Takes note of a write that failed outside a batch, and throws its error on. */
  failed(error: unknown): never;
  /** Refuses new writes, and resolves when the earlier ones are answered. */
  drain(): Promise<void>;
}

const MAX_BATCH = 1000;
const PROBE_MS = 1000;

function waitsForSync({ unsynced, record, ending, sleep, scores }: Write): boolean {
  return !unsynced || (record ?? ending ?? sleep ?? scores) !== undefined;
}

/** Gathers the writes that come together, or during the last commit, into one commit. */
function laneOf(commit: (batch: Waiting[]) => Promise<void>): (each: Waiting) => void {
  const queue: Waiting[] = [];
  let running = false;

  async function flush(): Promise<void> {
    await commit(queue.splice(0, MAX_BATCH));
    running = queue.length > 0;
    if (running) setImmediate(flush);
  }

  return (each) => {
    queue.push(each);
    if (!running) process.nextTick(flush);
    running = true;
  };
}

/** Writes that wait for a sync have one lane and the rest another, so that no sync holds those up. */
export function batchesOf(committer: Committer): Batches {
  const synced = laneOf((batch) => commit(batch, true));
  const unsynced = laneOf((batch) => commit(batch, false));
  /** Each match's latest write that has no answer yet. */
  let latest = new Map<string, Waiting>();
  let closed = false;
  const drained: (() => void)[] = [];
  let trouble: string | undefined;
  let probing = false;

  /** Finds the end of an outage even if no room is left to try again. */
  async function probe(): Promise<void> {
    probing = true;
    while (trouble !== undefined) {
      await delay(PROBE_MS, undefined, { ref: false });
      if (closed) break;
      const written = committer.database.run(writeSetting("probe", String(Date.now())));
      trouble = await written.then(() => undefined, messageOf);
    }
    probing = false;
  }

  function noteOutage(error: unknown): boolean {
    if (!committer.isOutage(error)) return false;
    trouble = messageOf(error);
    if (!probing) void probe();
    return true;
  }

  function send(each: Waiting): void {
    (waitsForSync(each.write) ? synced : unsynced)(each);
  }

  function follow({ write, next }: Waiting): void {
    if (next) return send(next);
    latest.delete(write.id);
    if (latest.size === 0) for (const resolve of drained) resolve();
  }

  async function commit(batch: Waiting[], sync: boolean): Promise<void> {
    try {
      const verdicts = await committer.commit(batch, sync);
      trouble = undefined;
      for (let i = 0; i < batch.length; i++) batch[i].resolve(verdicts[i]);
    } catch (error) {
      if (!noteOutage(error) && batch.length > 1) {
        const half = batch.length >> 1;
        await commit(batch.slice(0, half), sync);
        return commit(batch.slice(half), sync);
      }
      for (const each of batch) each.reject(error);
    }
    for (const each of batch) follow(each);
    // V8 links each table of a map to the next, so all that it ever held would survive as garbage.
    latest = new Map(latest);
  }

  return {
    append: (write) =>
      new Promise((resolve, reject) => {
        if (closed) throw new Error("The store has shut down.");
        const json = JSON.stringify(write.entries);
        const each = { write, json, resolve, reject, next: undefined };
        const before = latest.get(write.id);
        latest.set(write.id, each);
        if (before) before.next = each;
        else send(each);
      }),
    trouble: () => trouble,
    failed(error) {
      noteOutage(error);
      throw error;
    },
    async drain() {
      closed = true;
      if (latest.size > 0) await new Promise<void>((resolve) => drained.push(resolve));
    },
  };
}
