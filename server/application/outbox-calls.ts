import type { Logger } from "../log.ts";
import type { Call, Outbox, StoredHook } from "../../store/outbox.ts";
import { within } from "../within.ts";
import { backoffMs, MAX_CALLS, type HookCalls } from "./calls.ts";

/** How often the outbox is read for retries, and for what other processes have left. */
const POLL_MS = 500;
/** Beyond a call's own time, how long its process has to record how it went. */
const MARGIN_MS = 2000;
const STOP_MS = 2000;

interface Parts {
  hook: StoredHook;
  /** Calls the hook with a stored event. */
  run(event: string): unknown;
  outbox: Outbox;
  calls: HookCalls;
  ms: number;
  log: Logger;
}

/** Calls one hook for each of its rows in the outbox, until that call has succeeded. */
export class OutboxCalls {
  readonly #parts: Parts;
  readonly #running = new Set<Promise<void>>();
  /** Those that the application has heard, and whose rows are still to be settled. */
  readonly #heard = new Set<Call>();
  #timer: NodeJS.Timeout | undefined;
  #reading: Promise<void> | undefined;
  #stale = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A process that is `alone` need not wait for calls that its predecessor had begun. */
  async start(alone: boolean): Promise<void> {
    if (alone) await this.#parts.outbox.release(this.#parts.hook);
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
    const { hook, outbox, ms } = this.#parts;
    while (this.#stale && this.#timer !== undefined) {
      this.#stale = false;
      await Promise.all([...this.#heard].map((call) => this.#settle(call)));
      const free = MAX_CALLS - this.#running.size;
      if (free === 0) return;
      const now = Date.now();
      for (const each of await outbox.take(hook, now, now + ms + MARGIN_MS, free)) {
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

  async #deliver(call: Call): Promise<void> {
    const { hook, outbox, calls, ms } = this.#parts;
    const { match, event, attempts } = call;
    try {
      await calls.call(hook, ms, { match, attempts }, async () => {
        await this.#parts.run(event);
        // Here, so that a success counts even after the call was given up.
        this.#heard.add(call);
      });
    } catch {
      return outbox.postpone(call, Date.now() + backoffMs(attempts));
    }
    await this.#settle(call);
  }

  async #settle(call: Call): Promise<void> {
    await this.#parts.outbox.settle(call);
    this.#heard.delete(call);
  }

  /** The store's outage is logged once elsewhere, and the rows wait for its end. */
  #storeFailed(error: unknown): void {
    this.#parts.log.debug({ err: error }, "cannot use the outbox");
  }
}
