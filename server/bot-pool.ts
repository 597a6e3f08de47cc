import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { think, type BotTask } from "../rules/bot.ts";
import { versionOf } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import type { Game } from "../rooms/game.ts";
import type { Log } from "../rooms/host.ts";
import type { Job } from "./bot-thread.ts";
import { siblingModule, threadEntry } from "./sibling.ts";

const LIMITS = {
  threads: Math.min(8, Math.max(1, availableParallelism() - 1)),
  waiting: 256,
  /** A bot that thinks longer than this is taken to be stuck, and its match is aborted. */
  thinkMs: 120_000,
};
/** A job queues as if it had come this much later, so quick bots pass slow ones but starve none. */
const HANDICAP_MS: Record<Level, number> = { easy: 0, medium: 1000, hard: 15_000 };
const IDLE_THREAD_MS = 60_000;
/** Where the system allows it, bots get only the time that matches leave over. */
const NICENESS = 15;

export interface BotPool {
  /** Undefined if too many bots are waiting. Without `url`, the bot thinks on this thread. */
  think(game: Game, url: string | undefined, task: BotTask): Promise<unknown> | undefined;
  stop(): Promise<void>;
}

export function createBotPool(log: Log, limits = LIMITS): BotPool {
  let pool: Piscina<Job, unknown> | undefined;
  // Jobs wait here and not in the pool, so that the time limit counts thinking alone.
  const waiting: { rank: number; resume: () => void }[] = [];
  let running = 0;
  let stopped = false;

  function queue(level: Level): Promise<void> {
    const rank = performance.now() + HANDICAP_MS[level];
    const place = waiting.findLastIndex((other) => other.rank <= rank) + 1;
    return new Promise((resume) => waiting.splice(place, 0, { rank, resume }));
  }

  async function run(job: Job): Promise<unknown> {
    if (running >= limits.threads) await queue(job.task.level);
    else running++;
    const signal = AbortSignal.timeout(limits.thinkMs);
    try {
      if (stopped) throw new Error("the server is stopping");
      pool ??= new Piscina({
        ...threadEntry(siblingModule("./bot-thread", import.meta.url)),
        minThreads: 0,
        maxThreads: limits.threads,
        idleTimeout: IDLE_THREAD_MS,
        niceIncrement: NICENESS,
        recordTiming: false,
      }).on("error", (error: unknown) => log.error({ err: error }, "a bot thread failed"));
      return await pool.run(job, { signal });
    } catch (error) {
      if (!signal.aborted) throw error;
      throw new Error(`the ${job.name} bot found no move in ${limits.thinkMs / 1000} s`, {
        cause: error,
      });
    } finally {
      const next = waiting.shift();
      if (next) next.resume();
      else running--;
    }
  }

  return {
    think(game, url, task) {
      if (waiting.length >= limits.waiting) return undefined;
      // The view shares objects with a world that moves on while the job waits.
      const copy = structuredClone(task);
      if (url === undefined) return Promise.resolve().then(() => think(game, copy));
      return run({ url, name: game.name, version: versionOf(game.rules), task: copy });
    },
    async stop() {
      stopped = true;
      await pool?.destroy();
    },
  };
}
