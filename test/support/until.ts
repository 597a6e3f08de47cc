import { setTimeout as sleep } from "node:timers/promises";

/** Polls until the condition gives something truthy, and returns that. */
export async function until<T>(condition: () => T | Promise<T>, timeoutMs = 30_000) {
  const failure = new Error(`never came true: ${condition.toString()}`);
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw failure;
    await sleep(5);
  }
}
