import { sameData } from "../../rules/data.ts";

/** A screen that is further behind than this plays faster. */
const MAX_BACKLOG_MS = 6_000;
/** With more beats than this to play, it jumps. */
const MAX_BEATS = 100;

interface Timed {
  /** The least time since the last beat that had one. Without it, a beat takes no time. */
  afterMs?: number;
}

interface Pacing<State, Beat> {
  /** Cuts a change into beats, the last of which shows `to`. Undefined if `to` does not follow. */
  between(from: State, to: State): Beat[] | undefined;
  /** The beat that shows a state with nothing leading up to it. */
  jump(to: State): Beat;
  show(beat: Beat): void;
}

interface Pacer<State> {
  /** Takes the latest state. With `atOnce`, as in a hidden tab, all that is queued is skipped. */
  follow(state: State, atOnce?: boolean): void;
  /** Whether the last beat that was shown is the present. */
  readonly caughtUp: boolean;
  destroy(): void;
}

/** Plays what happened in order, at a view's own pace, and jumps to the present if it falls behind. */
export function createPacer<State, Beat extends Timed>(pacing: Pacing<State, Beat>): Pacer<State> {
  let latest: { state: State } | undefined;
  let queue: (Timed & { beat: Beat; queuedAt: number })[] = [];
  let shownAt = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function advance(): void {
    clearTimeout(timer);
    while (queue.length > 0) {
      const { beat, afterMs, queuedAt } = queue[0];
      // Counted from when the last beat was due, so that a slow screen keeps step with the others.
      const dueAt = Math.max(shownAt + (afterMs ?? 0), queuedAt);
      const dueInMs = dueAt - performance.now();
      if (dueInMs > 0) return void (timer = setTimeout(advance, dueInMs));
      queue.shift();
      if (afterMs !== undefined) shownAt = dueAt;
      pacing.show(beat);
    }
  }

  function enqueue(beats: Beat[]): void {
    const queuedAt = performance.now();
    for (const beat of beats) queue.push({ beat, afterMs: beat.afterMs, queuedAt });
    const backlogMs = queue.reduce((sum, { afterMs = 0 }) => sum + afterMs, 0);
    if (backlogMs <= MAX_BACKLOG_MS) return;
    for (const queued of queue) queued.afterMs &&= (queued.afterMs * MAX_BACKLOG_MS) / backlogMs;
  }

  return {
    follow(state, atOnce = document.hidden) {
      const from = latest;
      if (from && sameData(from.state, state)) return;
      latest = { state };
      const isBehind = !from || atOnce || queue.length > MAX_BEATS;
      const beats = isBehind ? undefined : pacing.between(from.state, state);
      if (beats) enqueue(beats);
      else queue = [{ beat: pacing.jump(state), afterMs: 0, queuedAt: performance.now() }];
      advance();
    },
    get caughtUp() {
      return queue.length === 0;
    },
    destroy: () => clearTimeout(timer),
  };
}
