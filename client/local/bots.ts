// Searching bots, and both ends of the worker that keeps them off the page's thread.
import { MAX_THINK_MS, searchMs, think, type BotTask } from "../../bots/bot.ts";
import type { Game } from "../../match/game.ts";
import { editionOf, versionOf } from "../../rules/contract.ts";

interface Job {
  game: string;
  version: number;
  task: BotTask;
}

/** The worker's first message says only that it listens. */
interface Answer {
  move?: unknown;
  error?: unknown;
}

function search(game: Game, task: BotTask): unknown {
  const until = performance.now() + searchMs(task);
  return think(game, task, {}, { hasTime: () => performance.now() < until });
}

/** Call it in a worker's module. The searching bots of these games then think there. */
export function thinkFor(...games: Game[]): void {
  function answer({ game: name, version, task }: Job): Answer {
    try {
      const newest = games.find((each) => each.name === name);
      const game = newest && editionOf(newest, version);
      if (!game) throw new Error(`The bots' worker lacks "${name}". Give it to thinkFor().`);
      return { move: search(game, task) };
    } catch (error) {
      return { error };
    }
  }
  addEventListener("message", ({ data }: MessageEvent<Job>) => postMessage(answer(data)));
  postMessage({} satisfies Answer);
}

/** Where one match's bots search, one after the other: in a worker or, without one, on this thread. */
export class Thinker {
  readonly #start: (() => Worker) | undefined;
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #patience: ReturnType<typeof setTimeout> | undefined;

  constructor(start: (() => Worker) | undefined) {
    this.#start = start;
  }

  think(game: Game, given: BotTask, wanted: () => boolean): Promise<unknown> {
    // The view shares objects with a world that moves on while the job waits.
    const task = structuredClone(given);
    return (this.#last = this.#last.then(async () => {
      // A task later, so that the move which woke the bot is heard of first.
      await new Promise((go) => setTimeout(go));
      if (!wanted()) return undefined;
      if (!this.#start) return search(game, task);
      if (!this.#worker) await this.#answerOf((this.#worker = this.#start()));
      this.#worker.postMessage({
        game: game.name,
        version: versionOf(game.rules),
        task,
      } satisfies Job);
      return this.#answerOf(this.#worker);
    }));
  }

  stop(): void {
    clearTimeout(this.#patience);
    this.#worker?.terminate();
  }

  #answerOf(worker: Worker): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const fail = (what: string): void => reject(new Error(`The bots' worker ${what}.`));
      this.#patience = setTimeout(fail, MAX_THINK_MS, `gave no answer in ${MAX_THINK_MS / 1000} s`);
      worker.onerror = ({ message }) =>
        fail(message ? `failed: ${message}` : "could not be loaded");
      worker.onmessage = ({ data }: MessageEvent<Answer>) =>
        "error" in data ? reject(data.error) : resolve(data.move);
    }).finally(() => clearTimeout(this.#patience));
  }
}
