// Runs in the server's process.
import { readFileSync } from "node:fs";

export interface Watched {
  /** The most processor time that the main thread used between two turns of a 1 ms timer. */
  stallMs: number;
  /** The main thread's processor time, as a share of the wall clock's. */
  busy: number;
  /** How far the resident memory rose. */
  moreMB: number;
  /** To files and sockets. */
  bytesPerSecond: number;
}

/** Unlike the wall clock, this does not run while other programs have the processor. Linux only. */
function threadMs(): number {
  return parseInt(readFileSync(`/proc/self/task/${process.pid}/schedstat`, "utf8")) / 1e6;
}

function bytesWritten(): number {
  return Number(/wchar: (\d+)/.exec(readFileSync("/proc/self/io", "utf8"))![1]);
}

/** Watches this process until the function returned is called. */
export function watchStalls(): () => Watched {
  const began = { at: performance.now(), ms: threadMs(), bytes: bytesWritten() };
  const resident = process.memoryUsage.rss();
  let [last, stallMs, peak] = [began.ms, 0, resident];
  function look(): void {
    const ms = threadMs();
    stallMs = Math.max(stallMs, ms - last);
    last = ms;
    peak = Math.max(peak, process.memoryUsage.rss());
  }
  const timer = setInterval(look, 1);
  return () => {
    clearInterval(timer);
    look();
    const wallMs = performance.now() - began.at;
    return {
      stallMs,
      busy: (last - began.ms) / wallMs,
      moreMB: (peak - resident) / 1e6,
      bytesPerSecond: (1000 * (bytesWritten() - began.bytes)) / wallMs,
    };
  };
}
