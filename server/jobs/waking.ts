import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { matchMaker, ServerError } from "@colyseus/core";
import type { RoomServices, Whereabouts } from "../../rooms/services.ts";
import { isStopping, type Recovery } from "./recovery.ts";
import type { Store } from "../../store/store.ts";

const MATCH_ID = /^[\w-]{1,128}$/;
/** How long a request waits for a match that is between two rooms. */
const PATIENCE_MS = 2000;
/** Few enough that the moves of other matches are not held up for long. */
const DUE_AT_ONCE = 100;

export interface Waking extends Pick<RoomServices, "wake" | "wakeTable"> {
  /** Wakes every match whose time has come. */
  wakeDue(): Promise<void>;
}

export function createWaking(services: RoomServices, store: Store, recovery: Recovery): Waking {
  const pending = new Map<string, Promise<Whereabouts>>();

  function isHere(id: string): boolean {
    const room: unknown = services.rooms.get(id);
    return room !== undefined && room === matchMaker.getLocalRoomById(id);
  }

  /** Undefined while the match has an owner and no room that can be reached. */
  async function look(id: string): Promise<Whereabouts | undefined> {
    await recovery.hurry(id);
    if (isHere(id)) return "here";
    const found = await store.wake(id);
    if (found === "closed") return found;
    if (found === "set aside") {
      const message =
        "This server cannot run the match just now. It is kept, and its clock has stopped.";
      throw new ServerError(503, message);
    }
    if (found === "held") {
      const listing = (await matchMaker.findRoomsByIds([id])).get(id);
      return listing && listing.processId !== matchMaker.processId ? "elsewhere" : undefined;
    }
    await recovery.open([found]);
    await recovery.hurry(id);
    return isHere(id) ? "here" : undefined;
  }

  async function find(id: string): Promise<Whereabouts> {
    const until = performance.now() + PATIENCE_MS;
    for (let ms = 2; !isStopping(); ms = Math.min(2 * ms, 200)) {
      const whereabouts = await look(id);
      if (whereabouts) return whereabouts;
      if (performance.now() > until) break;
      await sleep(ms);
    }
    throw new ServerError(503, "The match is moving to another server. Try again.");
  }

  async function wake(id: string): Promise<Whereabouts> {
    if (isHere(id)) return "here";
    if (!MATCH_ID.test(id)) return "closed";
    const trouble = services.trouble();
    if (trouble !== undefined) {
      throw new ServerError(503, "The server cannot open matches just now. Try again.");
    }
    if (!pending.has(id))
      pending.set(
        id,
        find(id).finally(() => pending.delete(id)),
      );
    return pending.get(id)!;
  }

  return {
    wake,
    async wakeTable(table) {
      const id = await store.asleepAtTable(table);
      if (id !== undefined) await wake(id);
    },
    async wakeDue() {
      while (!isStopping() && services.trouble() === undefined) {
        const matches = await store.wakeDue(DUE_AT_ONCE);
        await recovery.open(matches);
        if (matches.length < DUE_AT_ONCE) return;
        await nextTurn();
      }
    },
  };
}
