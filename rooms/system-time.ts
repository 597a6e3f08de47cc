/** Time as a match is given it. The simulation has a clock of its own. */
export interface Clock {
  /** Milliseconds that never step back or jump. Every duration is measured with this. */
  now(): number;
  /** Milliseconds since 1970, for dates alone. */
  date(): number;
  /** Returns the function that cancels the call. */
  after(ms: number, ring: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  date: () => Date.now(),
  after(ms, ring) {
    const timer = setTimeout(ring, ms);
    return () => clearTimeout(timer);
  },
};

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resume) => clock.after(ms, resume));
}
