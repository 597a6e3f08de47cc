import { createContext, Script } from "node:vm";
import { MAX_THINK_MS } from "../../bots/bot.ts";
import { leaveMoment } from "../../rules/ambient.ts";
import { Fault } from "./fault.ts";

/** A single step that takes this much CPU time, and has not returned, never will. */
const STUCK_MS = 3000;
const MARGIN = 1.25;
const FIRST_PATIENCE_MS = 1000;
const MAX_PATIENCE_MS = 60_000;
/** So many quick steps share one watchdog, which costs a thread. */
const STEPS_PER_WATCH = 16;

// Only a script's time limit can interrupt a loop on this thread.
const caller = new Script("run()");
const context = createContext({});

let patienceMs = FIRST_PATIENCE_MS;

/** The time ran out, perhaps for a slow game or a busy machine. The next try gets longer. */
export class Starved extends Error {}

const TIMED_OUT = Symbol();

function within<Value>(timeout: number, run: () => Value): Value | typeof TIMED_OUT {
  try {
    const limits = { timeout, displayErrors: false };
    return caller.runInContext(Object.assign(context, { run }), limits) as Value;
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    leaveMoment();
    return TIMED_OUT;
  }
}

/** Throws a `Fault` if the function does not return. */
export function patiently<Value>(run: () => Value): Value {
  const before = process.cpuUsage();
  const value = within(patienceMs, run);
  if (value !== TIMED_OUT) return value;
  // The processor's time is that of all threads.
  const ranMs = Math.min(patienceMs, process.cpuUsage(before).user / 1000);
  if (ranMs > STUCK_MS || patienceMs >= MAX_PATIENCE_MS) {
    throw new Fault("endless", "The game's code does not return: look for a loop.", true);
  }
  // Long enough to tell, at the share of the processor that it got.
  const neededMs = Math.ceil((patienceMs * MARGIN * STUCK_MS) / Math.max(1, ranMs));
  patienceMs = Math.min(MAX_PATIENCE_MS, neededMs);
  throw new Starved();
}

/** Runs a searching bot, which may take as long as a server would let it. */
export function thoughtfully(run: () => void): void {
  if (within(MAX_THINK_MS, run) !== TIMED_OUT) return;
  throw new Fault("bot", `The bot finds no move in ${MAX_THINK_MS / 1000} s.`, true);
}

/** Calls `step` patiently until it returns false. */
export function repeat(step: () => boolean): void {
  const length = patienceMs === FIRST_PATIENCE_MS ? STEPS_PER_WATCH : 1;
  while (patiently(() => Array.from({ length }).every(step)));
}
