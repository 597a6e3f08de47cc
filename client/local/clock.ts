import type { Time } from "../../match/services.ts";

interface Timer {
  at: number;
  ring(): void;
  handle?: ReturnType<typeof setTimeout>;
}

/** Time that can be stopped. While it stands, no timer rings. */
export class PageTime implements Time {
  readonly #timers = new Set<Timer>();
  readonly #pauses = new Set<object>();
  #lostMs = 0;
  #stoppedAt: number | undefined;

  now(): number {
    return (this.#stoppedAt ?? performance.now()) - this.#lostMs;
  }

  date(): number {
    return Date.now();
  }

  after(ms: number, ring: () => void): () => void {
    const timer: Timer = { at: this.now() + ms, ring };
    this.#timers.add(timer);
    if (this.#stoppedAt === undefined) this.#set(timer);
    return () => {
      this.#timers.delete(timer);
      clearTimeout(timer.handle);
    };
  }

  /** Returns the function that ends this pause. Time runs on once all have ended. */
  pause(): () => void {
    const pause = {};
    this.#pauses.add(pause);
    this.#stoppedAt ??= performance.now();
    for (const { handle } of this.#timers) clearTimeout(handle);
    return () => {
      if (!this.#pauses.delete(pause) || this.#pauses.size > 0) return;
      this.#lostMs += performance.now() - this.#stoppedAt!;
      this.#stoppedAt = undefined;
      for (const timer of this.#timers) this.#set(timer);
    };
  }

  /** From now on it stands still whenever the page is hidden, where timers are slow and nobody plays. */
  pauseWhileHidden(page: Document): void {
    let resume: (() => void) | undefined;
    const follow = (): void => {
      resume?.();
      resume = page.hidden ? this.pause() : undefined;
    };
    follow();
    page.addEventListener("visibilitychange", follow);
  }

  #set(timer: Timer): void {
    timer.handle = setTimeout(
      () => {
        this.#timers.delete(timer);
        timer.ring();
      },
      Math.max(0, timer.at - this.now()),
    );
  }
}
