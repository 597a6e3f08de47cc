import type { RoomServices, Log } from "../../rooms/services.ts";
import type { Moderation } from "../admin/moderation.ts";
import type { Limits } from "../limits.ts";
import type { Library } from "../loader/library.ts";
import { keepTime } from "./timekeeping.ts";
import { isStopping, type Recovery } from "./recovery.ts";
import { BEAT_MS } from "../../store/clock.ts";
import { prune } from "../../store/prune.ts";
import type { Store, StoreSettings } from "../../store/store.ts";
import type { Waking } from "./waking.ts";

const POLL_MS = 1000;
/** While a process seems to be dead, its matches are asked for this many times as often. */
const CLAIMS_PER_POLL = 5;
const WAKE_MS = 500;
const PRUNE_MS = 60_000;
const TOUCH_MS = 3_600_000;

interface JobParts {
  services: RoomServices;
  store: Store;
  limits: Limits;
  library: Library;
  recovery: Recovery;
  waking: Waking;
  moderation: Moderation;
  keepDays?: number;
  suspects?: StoreSettings["suspects"];
}

/**
 * Takes up the stored matches, and from then on those of any process that dies. It also keeps
 * the store's clock, wakes matches that are due, follows the operator's decisions and deletes old
 * matches. The function returned stops all this.
 */
export async function startBackgroundJobs(parts: JobParts): Promise<() => Promise<void>> {
  const { services, store, limits, recovery, waking, moderation, keepDays, suspects } = parts;
  const { log } = services;
  let stopping = false;
  let trouble: string | undefined;
  let chances = 0;

  async function takeOver(): Promise<void> {
    const now = store.trouble();
    if (now !== undefined && trouble === undefined) log.error({ cause: now }, "the store is away");
    if (now === undefined && trouble !== undefined) log.info({}, "the store is back");
    trouble = now;
    if (!isStopping()) await recovery.takeOver();
  }

  const beat = keepTime(services, store);

  await moderation.refresh(services);
  await takeOver();
  // Before the clock starts, so that a crowd which falls due at once is not late for it.
  await waking.wakeDue();
  await beat();
  const jobs = [
    repeat(BEAT_MS, log, "keep the clock", beat),
    repeat(WAKE_MS, log, "wake matches", () => waking.wakeDue()),
    repeat(Math.min(PRUNE_MS, limits.setAsideMs), log, "end matches that are set aside", () =>
      recovery.expire(limits.setAsideMs),
    ),
    repeat(POLL_MS / CLAIMS_PER_POLL, log, "take over matches", async () => {
      if (++chances % CLAIMS_PER_POLL === 0 || suspects?.().length) await takeOver();
    }),
    repeat(PRUNE_MS, log, "forget what was stored yesterday", () => store.forgetSpending()),
    repeat(POLL_MS, log, "read the bans and the notice", () => moderation.refresh(services)),
    repeat(TOUCH_MS, log, "mark its builds as offered", () => parts.library.touch()),
  ];
  if (keepDays !== undefined) {
    jobs.push(
      repeat(PRUNE_MS, log, "delete old matches", async () => {
        const matches = await prune(store, keepDays, () => stopping);
        if (matches > 0) log.info({ matches }, "deleted old matches");
      }),
    );
  }
  return async () => {
    stopping = true;
    await Promise.all(jobs.map((stop) => stop()));
    // Without it, the clock merely stops up to a second early.
    await beat().catch(() => {});
  };
}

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
