import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { MAX_THINK_MS, think, type BotTask } from "../../rules/bots/bot.ts";
import { versionOf } from "../../rules/contract.ts";
import type { Level } from "../../rules/journal.ts";
import type { Game } from "../../rooms/game.ts";
import type { Log } from "../../rooms/services.ts";
import type { Job } from "./thread.ts";
import { siblingModule, threadEntry } from "../package.ts";

const LIMITS = {
  threads: Math.min(8, Math.max(1, availableParallelism() - 1)),
  /** Each game may have this many more, so that its stuck bots hold up no other game's. */
  spareThreads: 2,
  waiting: 256,
  /** A bot that thinks longer than this lets the next one begin in a spare thread. */
  patienceMs: 3000,
  thinkMs: MAX_THINK_MS,
};
/** A job queues as if it had come this much later, so quick bots pass slow ones but starve none. */
const HANDICAP_MS: Record<Level, number> = { easy: 0, medium: 1000, hard: 15_000 };
const IDLE_THREAD_MS = 60_000;
/**
 * Matches come first. Much more, and other programs on the machine could starve the bots. Only
 * Linux gives each thread its own niceness: macOS would lower the whole process, and on Windows
 * this is no valid thread priority, so the thread would fail to start.
 */
const NICENESS = process.platform === "linux" ? 5 : 0;

export interface BotPool {
  /**
   * Undefined if too many bots are waiting. Without `url`, the bot thinks on this thread. A job
   * that is no longer `wanted` while it waits resolves to undefined.
   */
  think(
    game: Game,
    url: string | undefined,
    task: BotTask,
    wanted?: () => boolean,
  ): Promise<unknown> | undefined;
  stop(): Promise<void>;
}

interface Waiting {
  job: Job;
  rank: number;
  wanted(): boolean;
  answer(move: unknown): void;
}

export function createBotPool(log: Log, limits = LIMITS): BotPool {
  let pool: Piscina<Job, unknown> | undefined;
  // Jobs wait here and not in the pool, so that the time limit counts thinking alone.
  let waiting: Waiting[] = [];
  const running = new Set<Job>();
  /** The running jobs that have not yet outlasted the patience. */
  const prompt = new Set<Job>();
  let stopped = false;

  function hasThread({ job }: Waiting): boolean {
    const taken = [...running].filter(({ name }) => name === job.name).length;
    return taken < limits.threads + limits.spareThreads;
  }

  function dispatch(): void {
    waiting = waiting.filter((each) => each.wanted() || void each.answer(undefined));
    while (prompt.size < limits.threads) {
      const index = waiting.findIndex(hasThread);
      if (index < 0) return;
      const [next] = waiting.splice(index, 1);
      next.answer(run(next.job));
    }
  }

  async function run(job: Job): Promise<unknown> {
    running.add(job);
    prompt.add(job);
    const patience = setTimeout(() => {
      prompt.delete(job);
      dispatch();
    }, limits.patienceMs);
    const signal = AbortSignal.timeout(limits.thinkMs);
    try {
      if (stopped) throw new Error("the server is stopping");
      pool ??= new Piscina({
        ...threadEntry(siblingModule("./thread", import.meta.url)),
        minThreads: 0,
        maxThreads: Number.MAX_SAFE_INTEGER,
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
      clearTimeout(patience);
      running.delete(job);
      prompt.delete(job);
      queueMicrotask(dispatch);
    }
  }

  return {
    think(game, url, task, wanted = () => true) {
      dispatch();
      if (waiting.length >= limits.waiting) return undefined;
      // The view shares objects with a world that moves on while the job waits.
      const copy = structuredClone(task);
      if (url === undefined) return Promise.resolve().then(() => think(game, copy));
      const job = { url, name: game.name, version: versionOf(game.rules), task: copy };
      const rank = performance.now() + HANDICAP_MS[task.level];
      const place = waiting.findLastIndex((other) => other.rank <= rank) + 1;
      return new Promise((answer) => {
        waiting.splice(place, 0, { job, rank, wanted, answer });
        dispatch();
      });
    },
    async stop() {
      stopped = true;
      await pool?.destroy();
    },
  };
}
