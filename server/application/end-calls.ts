import type { Logger } from "../log.ts";
import type { Announcement, Outbox } from "../../store/outbox.ts";
import { within } from "../within.ts";
import { backoffMs, MAX_CALLS, type HookCalls } from "./calls.ts";
import type { Hooks } from "./hooks.ts";

/** How often the outbox is read for retries, and for what other processes have left. */
const POLL_MS = 500;
/** Beyond a call's own time, how long its process has to record how it went. */
const MARGIN_MS = 2000;
const STOP_MS = 2000;

/** Calls `onMatchEnd` for each row of the outbox until it has succeeded. */
export class EndCalls {
  readonly #outbox: Outbox;
  readonly #hook: NonNullable<Hooks["onMatchEnd"]>;
  readonly #calls: HookCalls;
  readonly #ms: number;
  readonly #log: Logger;
  readonly #running = new Set<Promise<void>>();
  /** Matches that the application has heard of, and whose rows are still to be removed. */
  readonly #heard = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #reading: Promise<void> | undefined;
  #stale = false;

  constructor(
    outbox: Outbox,
    onMatchEnd: NonNullable<Hooks["onMatchEnd"]>,
    calls: HookCalls,
    ms: number,
    log: Logger,
  ) {
    this.#outbox = outbox;
    this.#hook = onMatchEnd;
    this.#calls = calls;
    this.#ms = ms;
    this.#log = log;
  }

  /** A process that is `alone` need not wait for calls that its predecessor had begun. */
  async start(alone: boolean): Promise<void> {
    if (alone) await this.#outbox.release();
    this.#timer = setInterval(() => this.look(), POLL_MS);
    this.look();
  }

  /** The outbox may have changed. */
  look(): void {
    this.#stale = true;
    if (this.#timer === undefined) return;
    this.#reading ??= this.#read()
      .catch((error: unknown) => this.#storeFailed(error))
      .finally(() => (this.#reading = undefined));
  }

  /** Gives the calls under way a moment to end, so that a restart repeats few. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#reading;
    await within(STOP_MS, Promise.all(this.#running)).catch(() => {});
  }

  async #read(): Promise<void> {
    while (this.#stale && this.#timer !== undefined) {
      this.#stale = false;
      for (const match of this.#heard) await this.#remove(match);
      const free = MAX_CALLS - this.#running.size;
      if (free === 0) return;
      const now = Date.now();
      for (const each of await this.#outbox.take(now, now + this.#ms + MARGIN_MS, free)) {
        const call = this.#deliver(each)
          .catch((error: unknown) => this.#storeFailed(error))
          .finally(() => {
            this.#running.delete(call);
            if (this.#running.size === MAX_CALLS - 1) this.look();
          });
        this.#running.add(call);
      }
    }
  }

  async #deliver({ event, attempts }: Announcement): Promise<void> {
    const match = event.id;
    try {
      await this.#calls.call("onMatchEnd", this.#ms, { match, attempts }, async () => {
        await this.#hook(event);
        // Here, so that a success counts even after the call was given up.
        this.#heard.add(match);
      });
    } catch {
      return this.#outbox.postpone(match, Date.now() + backoffMs(attempts));
    }
    await this.#remove(match);
  }

  async #remove(match: string): Promise<void> {
    await this.#outbox.remove(match);
    this.#heard.delete(match);
  }

  /** The store's outage is logged once elsewhere, and the rows wait for its end. */
  #storeFailed(error: unknown): void {
    this.#log.debug({ err: error }, "cannot use the outbox");
  }
}
