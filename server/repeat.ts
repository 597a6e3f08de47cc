import type { Log } from "../rooms/host.ts";

/**
 * Runs a job every `ms`, never twice at once. Of a run of failures only the first is logged. The
 * function returned stops it, and waits for the run in progress.
 */
export function repeat(
  ms: number,
  log: Log,
  what: string,
  job: () => Promise<void>,
): () => Promise<void> {
  let running: Promise<void> | undefined;
  let failing = false;
  async function run(): Promise<void> {
    try {
      await job();
      failing = false;
    } catch (error) {
      if (!failing) log.warn({ err: error }, `cannot ${what}`);
      failing = true;
    }
  }
  const timer = setInterval(() => void (running ??= run().then(() => (running = undefined))), ms);
  return async () => {
    clearInterval(timer);
    await running;
  };
}
