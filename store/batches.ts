import { setTimeout as sleep } from "node:timers/promises";
import type { Write } from "../match/stored.ts";
import { messageOf } from "../rules/text/refusal.ts";
import { writeSetting } from "./migrations.ts";
import type { Database } from "./sql.ts";

export type Verdict = "committed" | "fenced";

/** A write, with its entries as the JSON array that is stored. */
export interface Append {
  write: Write;
  json: string;
}

export function appendOf(write: Write): Append {
  return { write, json: JSON.stringify(write.entries) };
}

interface Waiting extends Append {
  resolve(verdict: Verdict): void;
  reject(error: unknown): void;
}

export interface Committer {
  database: Database;
  /** Commits all in one transaction, or throws. No two are for the same match. */
  commit(appends: Append[]): Verdict[] | Promise<Verdict[]>;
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
/** A commit of 25 moves costs about twice what a commit of one does, so a busy store gathers them. */
const GATHER_MS = 1;

/** Gathers the writes of one turn of the event loop, or of the last commit's wait, into one commit. */
export function batchesOf(committer: Committer): Batches {
  let queue: Waiting[] = [];
  let running = false;
  let closed = false;
  let drained: (() => void)[] = [];
  let trouble: string | undefined;
  let probing = false;
  let last = { at: -Infinity, matches: new Set<string>() };

  /** Finds the end of an outage even if no room is left to try again. */
  async function probe(): Promise<void> {
    probing = true;
    while (trouble !== undefined) {
      await sleep(PROBE_MS, undefined, { ref: false });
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

  async function commit(batch: Waiting[]): Promise<void> {
    try {
      const verdicts = await committer.commit(batch);
      trouble = undefined;
      for (let i = 0; i < batch.length; i++) batch[i].resolve(verdicts[i]);
    } catch (error) {
      if (noteOutage(error) || batch.length === 1) {
        for (const each of batch) each.reject(error);
      } else {
        const half = batch.length >> 1;
        await commit(batch.slice(0, half));
        await commit(batch.slice(half));
      }
    }
  }

  /** A match that follows its own commit is no sign that others are coming. */
  function flushSoon(): void {
    const busy = performance.now() - last.at < GATHER_MS && !last.matches.has(queue[0].write.id);
    if (busy) setTimeout(flush, GATHER_MS);
    else setImmediate(flush);
  }

  async function flush(): Promise<void> {
    const matches = new Set<string>();
    const batch: Waiting[] = [];
    const later: Waiting[] = [];
    for (const each of queue) {
      (batch.length === MAX_BATCH || matches.has(each.write.id) ? later : batch).push(each);
      matches.add(each.write.id);
    }
    queue = later;
    last = { at: performance.now(), matches };
    await commit(batch);
    running = queue.length > 0;
    if (running) return flushSoon();
    for (const resolve of drained) resolve();
    drained = [];
  }

  return {
    append: (write) =>
      new Promise((resolve, reject) => {
        if (closed) throw new Error("The store has shut down.");
        queue.push({ write, json: JSON.stringify(write.entries), resolve, reject });
        if (!running) flushSoon();
        running = true;
      }),
    trouble: () => trouble,
    failed(error) {
      noteOutage(error);
      throw error;
    },
    async drain() {
      closed = true;
      if (running) await new Promise<void>((resolve) => drained.push(resolve));
    },
  };
}
