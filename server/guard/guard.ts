// The one guard around a game's code. A timeout of `node:vm` stops whatever runs on the thread: a
// loop, a recursion, a regular expression, a package. It starts a thread each time, so all the work
// that is waiting shares one.
import { url as inspectorUrl } from "node:inspector";
import { createContext, Script } from "node:vm";
import type { Guard, Guarded } from "../../match/services.ts";
import { Runaway } from "../../rooms/in-steps.ts";
import type { Scheduler } from "../../rooms/scheduler.ts";
import { leaveMoment } from "../../rules/ambient.ts";

/** Work that is cut off after the first is undone, and tried again alone, with the second. */
const LIMITS_MS = { first: 1000, again: 2000 };
/** The limit is in wall time. A try in which the process got less than this share of it was paused. */
const RUNNING_SHARE = 0.25;
const MAX_TRIES = 6;
/** No more work is begun after this long, so that sockets are read and timers ring. */
const SLICE_MS = 8;
/**
 * A move that follows other matches' work this closely waits for more, and all share one timeout,
 * one commit and one sync. Each of those costs more than a move.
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
  const script = new Script("run()");
  const context = createContext({ run: runJobs });
  let lastTurns = new Map<string, number>();
  let jobs: Job[] = [];
  let turn = 0;
  let lastAt = -Infinity;
  /** The one match that the last work was for, if it was for just one. */
  let lastMatch: string | undefined;
  let gathering: NodeJS.Timeout | undefined;

  /** It may be cut off anywhere, so it changes nothing but `value` and `settle`. */
  function runJobs(): void {
    const ends = scheduler.now() + SLICE_MS;
    const hasTime = (): boolean => scheduler.now() < ends;
    for (const job of jobs) {
      if (job !== jobs[0] && (job.tries > 0 || !hasTime())) return;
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

  function drain(): void {
    jobs.sort((a, b) => a.turn - b.turn);
    lastAt = scheduler.now();
    lastMatch = jobs.length === 1 ? jobs[0].work.match : undefined;
    const isRetry = jobs[0].tries > 0;
    const limitMs = isRetry ? LIMITS_MS.again : LIMITS_MS.first;
    const usage = isRetry ? process.cpuUsage() : undefined;
    let isCutOff = false;
    try {
      // At a breakpoint, time passes too.
      script.runInContext(context, { timeout: inspectorUrl() ? undefined : limitMs });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      isCutOff = true;
      leaveMoment();
    }
    running?.(undefined);
    const unfinished = jobs.find(({ settle }) => !settle);
    if (isCutOff && unfinished) cutOff(unfinished, unfinished === jobs[0] ? usage : undefined);
    const all = jobs;
    jobs = all.filter(({ settle }) => !settle);
    for (const job of all) {
      if (job.settle) turn = Math.max(turn, job.turn);
      job.settle?.(job.value);
    }
    if (jobs.length > 0) schedule();
    else lastTurns = new Map();
  }

  function cutOff(job: Job, usage: NodeJS.CpuUsage | undefined): void {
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
    if (gathers && waitMs > 0 && mayWait) gathering = setTimeout(drainSoon, waitMs);
    else drainSoon();
  }

  /** Once all sockets have been read. */
  function drainSoon(): void {
    clearTimeout(gathering);
    gathering = undefined;
    setImmediate(() => void scheduler.run("the games' code", drain));
  }

  return <Value>(work: Guarded<Value>) =>
    new Promise<Value>((resolve, reject) => {
      const own = Math.max(turn, (lastTurns.get(work.owner) ?? -1) + 1);
      lastTurns.set(work.owner, own);
      const job = new Job(work, own);
      job.resolve = resolve as Job["resolve"];
      job.reject = reject;
      if (jobs.push(job) === 1) schedule();
      else if (gathering && !work.mayWait) drainSoon();
    });
}
