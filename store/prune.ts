import { setImmediate as nextTurn } from "node:timers/promises";
import type { Store } from "./store.ts";

const DAY_MS = 86_400_000;
/** Few enough that no commit waits long behind them. */
const AT_ONCE = 50;

/** Deletes the matches that ended more than `days` ago, and the builds that only they needed. */
export async function prune(store: Store, days: number, givesUp = () => false): Promise<number> {
  const endedBefore = Date.now() - days * DAY_MS;
  for (let total = 0; ; await nextTurn()) {
    const count = await store.forget(endedBefore, AT_ONCE);
    total += count;
    const isLast = count < AT_ONCE || givesUp();
    // A server says every hour which builds it offers, and may begin a match on those at any time.
    if (isLast) await store.builds.forget(Math.min(endedBefore, Date.now() - DAY_MS));
    await store.shrink(true);
    if (isLast) return total;
  }
}
