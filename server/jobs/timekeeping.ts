import type { RoomServices } from "../../rooms/services.ts";
import { LONGEST_BEAT_MS } from "../store/clock.ts";
import type { Store } from "../store/store.ts";

/**
 * Gives the function to call every `BEAT_MS`, so that an outage costs no player any time. Matches
 * with no room follow the store's clock, which then stands still. Rooms have clocks of their own,
 * which are put back once the outage is over.
 */
export function keepTime(host: RoomServices, store: Store): () => Promise<void> {
  let wellAt = host.clock.now();
  let beatAt = wellAt;
  let outage: { ofStore: boolean } | undefined;
  return async () => {
    const now = host.clock.now();
    const serving = host.trouble() === undefined;
    // A process that was suspended has taken no moves either.
    if (host.storeIsAway() || now - beatAt > LONGEST_BEAT_MS) outage = { ofStore: true };
    else if (!serving) outage ??= { ofStore: false };
    beatAt = now;
    if (serving && outage) {
      // An outage begins some time before it is noticed.
      const ms = now - wellAt + LONGEST_BEAT_MS;
      for (const { runner } of host.rooms.values())
        runner.timeouts.excuseOutage(ms, outage.ofStore);
      outage = undefined;
    }
    if (serving) wellAt = now;
    // A process that cannot serve still reads the clock, which others may be winding.
    if (!host.storeIsAway()) await store.beat(serving);
  };
}
