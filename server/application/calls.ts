import type { Logger } from "../log.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { within } from "../within.ts";
import type { HookName } from "./hooks.ts";

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 60_000;
/** Calls of one hook that may be under way at once, of those that no request waits for. */
export const MAX_CALLS = 64;

/** Calls an application's hooks, and keeps the count that the metrics show. */
export class HookCalls {
  readonly counts = new Map<HookName, { ok: number; failed: number }>();
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  /** Rejects if the hook throws or takes longer than `ms`, and logs that with `fields`. */
  async call<Value>(
    hook: HookName,
    ms: number,
    fields: object,
    run: () => Promise<Value>,
  ): Promise<Value> {
    const count = this.counts.get(hook) ?? { ok: 0, failed: 0 };
    this.counts.set(hook, count);
    try {
      const value = await within(ms, run());
      count.ok++;
      return value;
    } catch (error) {
      // To turn a player away is one of the answers that `seatData` has.
      if (hook === "seatData" && error instanceof Refusal) count.ok++;
      else {
        count.failed++;
        this.#log.error({ ...fields, err: error }, `${hook}() failed`);
      }
      throw error;
    }
  }
}

/** How long to wait after this many failures. */
export function backoffMs(failures: number): number {
  return Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** (failures - 1));
}
