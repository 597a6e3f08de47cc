import { matchMaker } from "@colyseus/core";
import type { Host } from "../rooms/host.ts";
import type { Catalog } from "./catalog.ts";
import type { Moderation } from "./moderation.ts";
import { recoverMatches } from "./recovery.ts";
import { repeat } from "./repeat.ts";
import { prune } from "./store/prune.ts";
import type { Store } from "./store/store.ts";

const ROUND_MS = 1000;
const PRUNE_MS = 60_000;

interface DutyParts {
  host: Host;
  store: Store;
  catalog: Catalog;
  moderation: Moderation;
  keepDays?: number;
}

/**
 * Takes up the stored matches, and from then on those of any process that dies. It also follows
 * the operator's decisions and deletes old matches. The function returned stops all this.
 */
export async function startDuties(parts: DutyParts): Promise<() => Promise<void>> {
  const { host, store, catalog, moderation, keepDays } = parts;
  const { log } = host;
  let stopping = false;
  let trouble: string | undefined;

  async function takeOver(): Promise<void> {
    const now = store.trouble();
    if (now !== undefined && trouble === undefined) log.error({ cause: now }, "the store is away");
    if (now === undefined && trouble !== undefined) log.info({}, "the store is back");
    trouble = now;
    if (matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN) return;
    await recoverMatches(host, store, catalog);
  }

  await moderation.refresh(host);
  await takeOver();
  const jobs = [
    repeat(ROUND_MS, log, "take over matches", takeOver),
    repeat(ROUND_MS, log, "read the bans and the notice", () => moderation.refresh(host)),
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
  };
}
