import { setTimeout as sleep } from "node:timers/promises";

/** Polls until the condition gives something truthy, and returns that. A long wait polls less often. */
export async function until<T>(condition: () => T | Promise<T>, timeoutMs = 30_000) {
  const failure = new Error(`never came true: ${condition.toString()}`);
  const began = Date.now();
  for (;;) {
    const value = await condition();
    if (value) return value;
    const waitedMs = Date.now() - began;
    if (waitedMs > timeoutMs) throw failure;
    await sleep(Math.min(50, 5 + waitedMs / 20));
  }
}
