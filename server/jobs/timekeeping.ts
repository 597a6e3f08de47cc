import type { RoomServices } from "../../rooms/services.ts";
import { LONGEST_BEAT_MS } from "../../store/clock.ts";
import type { Store } from "../../store/store.ts";

/**
 * Gives the function to call every `BEAT_MS`, so that an outage costs no player any time. Matches
 * with no room follow the store's clock, which then stands still. Rooms have clocks of their own,
 * which are put back once the outage is over.
 */
export function keepTime(services: RoomServices, store: Store): () => Promise<void> {
  let wellAt = services.clock.now();
  let beatAt = wellAt;
  let outage: { ofStore: boolean } | undefined;
  return async () => {
    const now = services.clock.now();
    const serving = services.trouble() === undefined;
    // A process that was suspended has taken no moves either.
    if (services.storeIsAway() || now - beatAt > LONGEST_BEAT_MS) outage = { ofStore: true };
    else if (!serving) outage ??= { ofStore: false };
    beatAt = now;
    if (serving && outage) {
      // An outage begins some time before it is noticed.
      const ms = now - wellAt + LONGEST_BEAT_MS;
      for (const { runner } of services.rooms.values())
        runner.timeouts.excuseOutage(ms, outage.ofStore);
      outage = undefined;
    }
    if (serving) wellAt = now;
    // A process that cannot serve still reads the clock, which others may be winding.
    if (!services.storeIsAway()) await store.beat(serving);
  };
}
