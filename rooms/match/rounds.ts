import { REFUSALS } from "../../rules/text/refusals.ts";
import { RateLimit } from "../../match/rate-limit.ts";
import { sleep, type Clock } from "../system-time.ts";

/** Runs inside a round, with the machine to itself. It returns a refusal, or nothing. */
export type Work = () => string | undefined | void;

interface RoundHandlers {
  /** What to wait for before taking the thread, if anything. */
  turn(): Promise<void> | undefined;
  /** Runs a piece of work. It must not throw. */
  run(work: Work): string | undefined;
  /** Makes the round durable; false means that no round can follow. Undefined if nothing needs it. */
  commit(): Promise<boolean> | undefined;
  /** Shows the round to the clients, and says whether there was anything to show. */
  publish(): boolean;
}

const PATCHES_PER_SECOND = 30;
const PATCH_BURST = 3;
/** Work that a round has not begun by then is left to the next. */
const ROUND_MS = 15;

interface Task {
  work: Work;
  answer(refusal: string | undefined): void;
}

/**
 * A match's heartbeat: run all queued work, wait for the commit, patch once, then answer. So nobody
 * sees or hears of a step that a crash could take back. Work that comes meanwhile waits its round.
 */
export class Rounds {
  readonly #clock: Clock;
  readonly #handlers: RoundHandlers;
  readonly #patches = new RateLimit(PATCHES_PER_SECOND, PATCH_BURST);
  #queue: Task[] = [];
  #running = false;
  #state: "open" | "halted" | "closed" = "open";

  constructor(clock: Clock, handlers: RoundHandlers) {
    this.#clock = clock;
    this.#handlers = handlers;
  }

  get isIdle(): boolean {
    return !this.#running;
  }

  /** Resolves to the work's refusal or to undefined, once its round is committed and shown. */
  add(work: Work): Promise<string | undefined> {
    if (this.#state === "closed") return Promise.resolve(REFUSALS.matchMoved);
    return new Promise((answer) => {
      this.#queue.push({ work, answer });
      if (!this.#running) void this.#run();
    });
  }

  /** Runs no further round. Unanswered work stays so, since it may or may not have counted. */
  halt(): void {
    if (this.#state === "open") this.#state = "halted";
  }

  /** Releases all unanswered work. Call it only when no socket is left to be told. */
  close(): void {
    this.#state = "closed";
    for (const { answer } of this.#queue.splice(0)) answer(REFUSALS.matchMoved);
  }

  async #run(): Promise<void> {
    const handlers = this.#handlers;
    this.#running = true;
    while (this.#state === "open" && this.#queue.length > 0) {
      const waitMs = this.#patches.waitMs(this.#clock.now());
      if (waitMs > 0) {
        await sleep(this.#clock, Math.ceil(waitMs));
        continue;
      }
      const turnToWork = handlers.turn();
      if (turnToWork) await turnToWork;
      if (this.#state !== "open") break;
      const refusals = this.#work();
      const tasks = this.#queue.splice(0, refusals.length);
      const commit = handlers.commit();
      if (commit && !(await commit)) this.halt();
      const turnToShow = handlers.turn();
      if (turnToShow) await turnToShow;
      if (this.#state !== "open") {
        this.#queue.push(...tasks);
        if (this.#state === "closed") this.close();
        break;
      }
      if (handlers.publish()) this.#patches.spend(this.#clock.now());
      tasks.forEach(({ answer }, index) => answer(refusals[index]));
    }
    this.#running = false;
  }

  /** Runs the oldest work, and gives its refusals. What that work queues is for a later round. */
  #work(): (string | undefined)[] {
    const queued = this.#queue.slice();
    const ends = this.#clock.now() + ROUND_MS;
    const refusals: (string | undefined)[] = [];
    for (const { work } of queued) {
      if (refusals.length > 0 && this.#clock.now() > ends) break;
      refusals.push(this.#handlers.run(work));
    }
    return refusals;
  }
}
