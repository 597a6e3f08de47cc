import type { Shared } from "../rules/table.ts";
import { beatsBetween, jumpTo, type Beat } from "./beats.ts";

/** A screen that is further behind than this deals faster. */
const MAX_BACKLOG_MS = 6_000;
const MAX_BEATS = 100;

interface Pacer {
  /** Takes the latest state of the table. With `atOnce`, all that is queued is skipped. */
  follow(table: Shared, atOnce: boolean): void;
  /** Whether the screen shows the present. */
  readonly caughtUp: boolean;
  destroy(): void;
}

/** Calls `show` with each beat when its time has come. */
export function createPacer(show: (beat: Beat) => void): Pacer {
  let latest: Shared | undefined;
  let queue: (Beat & { queuedAt: number })[] = [];
  let shownAt = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function advance(): void {
    clearTimeout(timer);
    while (queue.length > 0) {
      // Counted from when the last beat was due, so that a slow screen keeps step with the others.
      const dueAt = Math.max(shownAt + queue[0].afterMs, queue[0].queuedAt);
      const dueInMs = dueAt - performance.now();
      if (dueInMs > 0) return void (timer = setTimeout(advance, dueInMs));
      const beat = queue.shift()!;
      if (beat.kind !== "other") shownAt = dueAt;
      show(beat);
    }
  }

  return {
    follow(table, atOnce) {
      const isBehind = atOnce || queue.length > MAX_BEATS;
      const beats = latest && !isBehind ? beatsBetween(latest, table) : [jumpTo(table)];
      if (beats[0].kind === "jump") queue = [];
      for (const beat of beats) queue.push({ ...beat, queuedAt: performance.now() });
      latest = table;
      const backlogMs = queue.reduce((sum, { afterMs }) => sum + afterMs, 0);
      if (backlogMs > MAX_BACKLOG_MS) {
        for (const beat of queue) beat.afterMs *= MAX_BACKLOG_MS / backlogMs;
      }
      advance();
    },
    get caughtUp() {
      return queue.length === 0;
    },
    destroy: () => clearTimeout(timer),
  };
}
