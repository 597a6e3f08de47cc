/** A device's two clocks drift apart by less than this, unless it sleeps or its date is set. */
const JUMP_MS = 500;

/**
 * The server's time, in milliseconds since 1970. It runs on the monotonic clock, which no change of
 * the date moves, but which may stand still in sleep. When the two part, it asks the server again.
 */
export class ServerClock {
  readonly #askServer: () => Promise<void>;
  #offsetMs = 0;
  #gapMs = gapMs();
  #asking = false;

  /** `askServer` calls `set` if it gets an answer. */
  constructor(askServer: () => Promise<void>) {
    this.#askServer = askServer;
  }

  set(serverMs: number): void {
    this.#offsetMs = serverMs - performance.now();
    this.#gapMs = gapMs();
  }

  now(): number {
    if (!this.#asking && Math.abs(gapMs() - this.#gapMs) > JUMP_MS) {
      this.#asking = true;
      void this.#askServer().finally(() => (this.#asking = false));
    }
    return performance.now() + this.#offsetMs;
  }
}

function gapMs(): number {
  return Date.now() - performance.now();
}
