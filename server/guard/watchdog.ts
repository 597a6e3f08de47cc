// Stops whatever runs too long on this thread: a loop, a recursion, a regular expression, a package.
// A timeout of `node:vm` does that too, but starts a thread for each call, which costs several moves.
// Here one thread stands by, and has V8's inspector end the execution.
//
// That unwinds the whole stack and skips every `finally`. So a call is made from a message to one end
// of a channel, beneath which Node has nothing half done, and is ended from a message to the other.
// Node serves the two ends one right after the other, so no other code sees what a cut has left. On
// Windows, one turn of the event loop may come between them.
import { Session, url as inspectorUrl } from "node:inspector";
import { MessageChannel, threadId, Worker } from "node:worker_threads";
import { siblingModule, threadEntry } from "../package.ts";

export interface Watched {
  /** Gives the milliseconds that `run` may take. */
  begin(): number;
  run(): void;
  end(isCutOff: boolean): void;
}

/** What the two threads share. */
export interface Leash {
  /** The number of the call that is under way, or 0. The thread negates that of one that it stops. */
  call: Int32Array;
  limitMs: Int32Array;
  threadId: number;
}

const [call, limitMs] = [4, 4].map((size) => new Int32Array(new SharedArrayBuffer(size)));
const waiting: Watched[] = [];
let channel: MessageChannel | undefined;
let calls = 0;

/**
 * Gives the function that makes a call, in a later turn of the event loop. Throws where the inspector
 * or threads are forbidden. All callers share one thread.
 */
export function watchdog(): (watched: Watched) => void {
  channel ??= start();
  return (watched) => {
    if (waiting.push(watched) > 1) return;
    channel!.port1.ref();
    channel!.port2.postMessage(0);
  };
}

function start(): MessageChannel {
  // To find out now, and not when a game hangs.
  const session = new Session();
  session.connect();
  session.disconnect();
  const { filename, argv } = threadEntry(siblingModule("./watchdog-thread", import.meta.url));
  const workerData: Leash = { call, limitMs, threadId };
  // An application's flags and preloads may not work in a thread.
  const thread = new Worker(filename, { argv, workerData, execArgv: [], env: {} });
  thread.on("error", (cause) => {
    throw new Error("The thread that guards the games' code has failed.", { cause });
  });
  thread.unref();
  const ends = new MessageChannel();
  ends.port1.on("message", run).unref();
  ends.port2.on("message", end).unref();
  return ends;
}

function run(): void {
  channel!.port1.postMessage(0);
  Atomics.store(limitMs, 0, waiting[0].begin());
  // At a breakpoint, time passes too.
  const number = inspectorUrl() ? 0 : (calls = (calls % 0x7fff_ffff) + 1);
  Atomics.store(call, 0, number);
  try {
    waiting[0].run();
  } finally {
    // If it has returned too late, the cut must not hit what comes next.
    if (Atomics.compareExchange(call, 0, number, 0) !== number) Atomics.wait(call, 0, -number);
  }
}

function end(): void {
  const watched = waiting.shift()!;
  if (waiting.length > 0) channel!.port2.postMessage(0);
  else channel!.port1.unref();
  watched.end(Atomics.exchange(call, 0, 0) < 0);
}
