import { setTimeout as sleep } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import { editionOf, versionOf } from "../rules/contract.ts";
import type { Halt } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { endMatch } from "../rules/referee.ts";
import type { Game } from "../rooms/game.ts";
import type { RoomServices } from "../rooms/services.ts";
import type { OpenMatch } from "../rooms/match/store.ts";
import type { Catalog } from "./loader/catalog.ts";
import type { Store } from "./store/store.ts";

const DISPOSAL_MS = 2000;

/** Opens a room for each match that the store hands over. One that fails stops no other. */
export async function recoverMatches(
  host: RoomServices,
  store: Store,
  catalog: Catalog,
): Promise<void> {
  const matches = await store.claim();
  await Promise.all(
    matches.map(async (match) => {
      try {
        await recover(host, store, catalog.get(match.record.header.game)?.game, match);
      } catch (error) {
        host.log.error({ match: match.record.id, err: error }, "could not recover the match");
      }
    }),
  );
  if (matches.length > 0) host.log.info({ matches: matches.length }, "recovered matches");
}

async function recover(
  host: RoomServices,
  store: Store,
  current: Game | undefined,
  match: OpenMatch,
): Promise<void> {
  const { id, header } = match.record;
  const about = { match: id, game: header.game, version: header.version };
  if (!current || header.version > versionOf(current.rules)) {
    return host.log.warn(about, "the match waits for a server that has its rules");
  }
  const game = editionOf(current, header.version);
  if (!game) {
    host.log.warn(about, "the game no longer lists this match's rules; it ends as outdated");
    return endUnplayable(store, match, "outdated");
  }
  let machine: Machine;
  try {
    machine = new Machine(game.rules, header, match.snapshot?.state);
    machine.replay(match.entries);
    if (machine.state.phase === "over" && !match.result) throw new Error("it ends too early");
  } catch (error) {
    const cause = "the rules changed without a new version, or are not deterministic";
    host.log.error({ ...about, err: error }, `the journal no longer plays: ${cause}`);
    return endUnplayable(store, match, "outdated");
  }
  if (match.result) endMatch(machine.state, match.result.outcome);
  // A match can be lost and come back, and Colyseus would take the new room away with the old.
  for (let ms = 0; matchMaker.getLocalRoomById(id) && ms < DISPOSAL_MS; ms += 10) await sleep(10);
  await host.open({ ...match, game, machine });
}

/** Ends a match without running any rules. */
async function endUnplayable(store: Store, match: OpenMatch, reason: Halt): Promise<void> {
  const { record, epoch } = match;
  if (!match.result) {
    const at = Date.now();
    const seats = (await store.summary(record.id))?.seats ?? [];
    const outcome = { winners: [], reason, halted: true as const };
    await store.append({
      id: record.id,
      epoch,
      first: (match.snapshot?.entries ?? 0) + match.entries.length,
      entries: [{ type: "halt", reason, at: at - record.createdAt }],
      roster: { phase: "over", seats: seats.map((seat) => ({ ...seat, left: false })) },
      ending: { result: { outcome, world: "" }, rated: false, at },
    });
  }
  await store.close(record.id, epoch);
}
