import { timeToStore } from "../../match/deadline.ts";
import type { Match } from "../../match/match.ts";
import type { MatchTime } from "../../match/stored.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { LONGEST_BEAT_MS } from "../../store/clock.ts";
import type { Store } from "../../store/store.ts";

/**
 * Gives the function to call every `BEAT_MS`, so that an outage costs no player any time. Matches
 * with no room follow the store's clock, which then stands still. Rooms have clocks of their own,
 * which each match stops for itself, and of which the store is told in case this process dies.
 */
export function keepTime(services: RoomServices, store: Pick<Store, "beat">): () => Promise<void> {
  let beatAt = services.clock.now();
  return async () => {
    const now = services.clock.now();
    const outage = services.outage();
    // A process that was suspended has taken no moves either.
    const suspendedMs = now - beatAt > LONGEST_BEAT_MS ? now - beatAt : 0;
    beatAt = now;
    for (const { driver } of services.rooms.values()) {
      if (suspendedMs > 0) driver.notify({ type: "suspended", ms: suspendedMs });
      if (driver.match.trouble !== outage) driver.checkHealth();
    }
    if (outage === "store") return;
    const times = new Map<Match, MatchTime>();
    for (const {
      driver: { match },
    } of services.rooms.values()) {
      const time = timeToStore(match, now);
      if (time) times.set(match, time);
      match.timeChanged = false;
    }
    try {
      // A process that cannot serve still reads the clock, which others may be winding.
      await store.beat(outage === undefined, [...times.values()]);
    } catch (error) {
      for (const match of times.keys()) match.timeChanged = true;
      throw error;
    }
  };
}
