import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { MAX_THINK_MS, searchMs, type BotTask } from "../../bots/bot.ts";
import type { Game } from "../../match/game.ts";
import type { Log } from "../../rooms/services.ts";
import { FairQueue, type Patrons, type Ticket } from "./queue.ts";
import { sharedNow, thinkUntil, type Job } from "./thread.ts";
import { shareGame } from "../loader/threads.ts";
import { siblingModule, threadEntry } from "../package.ts";

const LIMITS = {
  threads: Math.min(8, Math.max(1, availableParallelism() - 1)),
  /** Each game may have this many more, so that its stuck bots hold up no other game's. */
  spareThreads: 2,
  /** For each player, and for all matches that nobody attends. */
  waiting: 256,
  /** A bot that thinks longer than this lets the next one begin in a spare thread. */
  patienceMs: 3000,
  thinkMs: MAX_THINK_MS,
};
/** On a busy server, matches that nobody attends share one thread more once they have waited this long. */
const STARVING_MS = 5000;
const DEPOSIT_MS = 1;
const ANYBODY: Patrons = { present: () => [""], creator: "" };
const IDLE_THREAD_MS = 60_000;
/**
 * Matches come first. Much more, and other programs on the machine could starve the bots. Only
 * Linux gives each thread its own niceness: macOS would lower the whole process, and on Windows
 * this is no valid thread priority, so the thread would fail to start.
 */
const NICENESS = process.platform === "linux" ? 5 : 0;

export interface BotPool {
  /**
   * Undefined if too many bots are waiting. An unbuilt game's bot thinks on this thread. A job
   * that is no longer `wanted` while it waits resolves to undefined.
   */
  think(
    game: Game,
    task: BotTask,
    wanted?: () => boolean,
    patrons?: Patrons,
  ): Promise<unknown> | undefined;
  stop(): Promise<void>;
}

interface Waiting {
  job: Job;
  wanted(): boolean;
  answer(move: unknown): void;
}

export function createBotPool(log: Log, limits = LIMITS): BotPool {
  let pool: Piscina<Job, unknown> | undefined;
  // Jobs wait here and not in the pool, so that the time limit counts thinking alone.
  const queue = new FairQueue<Waiting>(() => limits.waiting);
  const running = new Set<Ticket<Waiting>>();
  /** The running jobs that have not yet outlasted the patience. */
  const prompt = new Set<Ticket<Waiting>>();
  let stopped = false;

  /** A job that somebody waits for never waits for one that nobody does: it takes a spare thread. */
  function canStart({ item, payer, attended, since }: Ticket<Waiting>): boolean {
    const ofGame = [...running].filter((other) => other.item.job.name === item.job.name);
    if (ofGame.length >= limits.threads + limits.spareThreads) return false;
    // One spare thread at most, so that the others are there for other players.
    if (ofGame.filter((other) => other.payer === payer).length > limits.threads) return false;
    const ahead = [...prompt].filter((other) => other.attended).length;
    if (attended) return ahead < limits.threads;
    if (ofGame.filter((other) => !other.attended).length >= limits.threads) return false;
    const isStarving = ahead === prompt.size && performance.now() - since > STARVING_MS;
    return prompt.size < limits.threads || isStarving;
  }

  function dispatch(): void {
    queue.sift((each) => each.wanted() || (each.answer(undefined), false));
    for (const ticket of running) ticket.attended = ticket.patrons.present().length > 0;
    for (let next; (next = queue.next(canStart));) next.item.answer(run(next));
  }

  async function run(ticket: Ticket<Waiting>): Promise<unknown> {
    const { job } = ticket.item;
    const began = performance.now();
    running.add(ticket);
    prompt.add(ticket);
    // Something is charged at once, or one player could take every thread that comes free together.
    queue.charge(ticket.payer, DEPOSIT_MS);
    const patience = setTimeout(() => {
      prompt.delete(ticket);
      dispatch();
    }, limits.patienceMs);
    const signal = AbortSignal.timeout(limits.thinkMs);
    try {
      const { Piscina } = await import("piscina");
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
      queue.charge(ticket.payer, performance.now() - began);
      running.delete(ticket);
      prompt.delete(ticket);
      queueMicrotask(dispatch);
    }
  }

  return {
    think(game, task, wanted = () => true, patrons = ANYBODY) {
      dispatch();
      // The view shares objects with a world that moves on while the job waits.
      const copy = structuredClone(task);
      const until = sharedNow() + searchMs(task);
      const shared = shareGame(game);
      if (!shared) return Promise.resolve().then(() => thinkUntil(game, copy, until));
      const job = { ...shared, task: copy, until };
      let answer!: (move: unknown) => void;
      const thinking = new Promise((resolve) => (answer = resolve));
      if (!queue.add({ job, wanted, answer }, task.level, patrons)) return undefined;
      dispatch();
      return thinking;
    },
    async stop() {
      stopped = true;
      await pool?.destroy();
    },
  };
}
