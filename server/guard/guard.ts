// The one guard around a game's code. It runs the work of all matches in turn, under the watchdog.
import type { Guard, Guarded } from "../../match/services.ts";
import { Runaway } from "../../rooms/in-steps.ts";
import type { Scheduler } from "../../rooms/scheduler.ts";
import { leaveMoment } from "../../rules/ambient.ts";
import { watchdog, type Watched } from "./watchdog.ts";

/** Work that is cut off after the first is undone, and tried again alone, with the second. */
const LIMITS_MS = { first: 1000, again: 2000 };
/** The limit is in wall time. A try in which the process got less than this share of it was paused. */
const RUNNING_SHARE = 0.25;
const MAX_TRIES = 6;
/** No more work is begun after this long, so that sockets are read and timers ring. */
const SLICE_MS = 8;
/**
 * A move that follows other matches' work this closely waits for more, and all share one commit and
 * one sync. Each of those costs more than a move.
 */
const GATHER_MS = 2;

/** A class, since V8 would take a literal for one that lives long, and all that it holds would too. */
class Job {
  readonly work: Guarded<unknown>;
  /** Owners take turns: each one's next job has the next number. */
  turn: number;
  tries = 0;
  /** Set once the work has returned or thrown: what is to be called with its `value`. */
  settle: ((value: unknown) => void) | undefined;
  value: unknown;
  resolve!: (value: unknown) => void;
  reject!: (error: unknown) => void;

  constructor(work: Guarded<unknown>, turn: number) {
    this.work = work;
    this.turn = turn;
  }
}

export interface GuardSettings {
  /** Hears which match's work is beginning, and undefined when none is under way. */
  running?: (match: string | undefined) => void;
  /** False where commits are not synced. The rest is not worth a wait. */
  gathers?: boolean;
}

export function createGuard(
  scheduler: Scheduler,
  { running, gathers = true }: GuardSettings = {},
): Guard {
  const watch = watchdog();
  let lastTurns = new Map<string, number>();
  let jobs: Job[] = [];
  let turn = 0;
  let lastAt = -Infinity;
  let wasLong = false;
  /** The one match that the last work was for, if it was for just one. */
  let lastMatch: string | undefined;
  let gathering: NodeJS.Timeout | undefined;
  /** As of the beginning of a second or later try, which runs alone. */
  let usage: NodeJS.CpuUsage | undefined;
  /** The last to have begun. */
  let current: Job | undefined;
  const watched: Watched = { begin, run: runJobs, end };

  /** It may be cut off anywhere, so it changes nothing but `current` and its result. */
  function runJobs(): void {
    const ends = scheduler.now() + SLICE_MS;
    const hasTime = (): boolean => scheduler.now() < ends;
    for (const job of jobs) {
      if (job !== jobs[0] && (job.tries > 0 || !hasTime())) return;
      current = job;
      running?.(job.work.match);
      try {
        job.value = job.work.run(hasTime);
        job.settle = job.resolve;
      } catch (error) {
        job.value = error;
        job.settle = job.reject;
      }
      if (job.tries > 0) return;
    }
  }

  function begin(): number {
    jobs.sort((a, b) => a.turn - b.turn);
    // Other work in this turn of the event loop has what is left of the scheduler's slice.
    scheduler.isBusy();
    lastAt = scheduler.now();
    lastMatch = jobs.length === 1 ? jobs[0].work.match : undefined;
    usage = jobs[0].tries > 0 ? process.cpuUsage() : undefined;
    return usage ? LIMITS_MS.again : LIMITS_MS.first;
  }

  function end(isCutOff: boolean): void {
    running?.(undefined);
    if (isCutOff) leaveMoment();
    if (isCutOff && current && !current.settle) cutOff(current);
    current = undefined;
    wasLong = scheduler.now() - lastAt >= SLICE_MS;
    const all = jobs;
    jobs = all.filter(({ settle }) => !settle);
    for (const job of all) {
      if (job.settle) turn = Math.max(turn, job.turn);
      job.settle?.(job.value);
    }
    if (jobs.length > 0) schedule();
    else lastTurns = new Map();
  }

  function cutOff(job: Job): void {
    job.work.undo?.();
    // Behind those who have waited meanwhile.
    job.turn++;
    const { user = 0, system = 0 } = usage ? process.cpuUsage(usage) : {};
    const ran = (user + system) / 1000 > RUNNING_SHARE * LIMITS_MS.again;
    if (++job.tries < MAX_TRIES && !ran) return;
    job.value = new Runaway(`The game's code did not return within ${LIMITS_MS.again / 1000} s.`);
    job.settle = job.reject;
  }

  function schedule(): void {
    const waitMs = Math.round(lastAt + GATHER_MS - scheduler.now());
    // A match that follows itself is no sign that others are coming.
    const mayWait = jobs[0].work.match !== lastMatch && jobs.every(({ work }) => work.mayWait);
    if (gathers && waitMs > 0 && mayWait) gathering = setTimeout(runSoon, waitMs);
    else runSoon();
  }

  function runSoon(): void {
    clearTimeout(gathering);
    gathering = undefined;
    setImmediate(runAfterSockets);
  }

  /** A watched call comes before the sockets of its turn, so after a long one they get a turn first. */
  function runAfterSockets(): void {
    if (wasLong) setImmediate(runAfterSockets);
    else watch(watched);
    wasLong = false;
  }

  return <Value>(work: Guarded<Value>) =>
    new Promise<Value>((resolve, reject) => {
      const own = Math.max(turn, (lastTurns.get(work.owner) ?? -1) + 1);
      lastTurns.set(work.owner, own);
      const job = new Job(work, own);
      job.resolve = resolve as Job["resolve"];
      job.reject = reject;
      if (jobs.push(job) === 1) schedule();
      else if (gathering && !work.mayWait) runSoon();
    });
}
