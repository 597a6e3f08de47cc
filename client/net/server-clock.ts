/** A device's two clocks drift apart by less than this, unless it sleeps or its date is set. */
const JUMP_MS = 500;

/**
 * The server's time, in milliseconds since 1970. It runs on the device's date, since the monotonic
 * clock stands still in sleep. When the two part, only the server can say which was right.
 */
export class ServerClock {
  readonly #askServer: () => void;
  #offsetMs = 0;
  #gapMs = gapMs();

  /** `askServer` should lead to a call of `set`. */
  constructor(askServer: () => void) {
    this.#askServer = askServer;
  }

  set(serverMs: number): void {
    this.#offsetMs = serverMs - Date.now();
    this.#gapMs = gapMs();
  }

  now(): number {
    if (Math.abs(gapMs() - this.#gapMs) > JUMP_MS) {
      this.#gapMs = gapMs();
      this.#askServer();
    }
    return Date.now() + this.#offsetMs;
  }
}

function gapMs(): number {
  return Date.now() - performance.now();
}
