import type { Opening, Recovered } from "../../match/match.ts";
import { rebuild, type Later } from "../../match/rebuild.ts";
import type { OpenMatch } from "../../match/stored.ts";
import type { Game } from "../../match/game.ts";
import { openingOf } from "../../rooms/opening.ts";
import { Scheduler } from "../../rooms/scheduler.ts";
import type { NewMatch } from "../../match/record.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { hashData } from "../../rules/fairness.ts";
import { Machine } from "../../rules/machine.ts";

type Needed = "clock" | "journal" | "limits" | "log" | "holdsLease" | "outage" | "rematch";

/** What a virtual room needs of its process. A game's code takes no time here, and is not guarded. */
export function virtualServices(
  parts: Pick<RoomServices, Needed> & Partial<RoomServices>,
): RoomServices {
  const given: Partial<RoomServices> = {
    guard: async (work) => work.run(() => true),
    scheduler: new Scheduler({ now: () => 0 }),
    think: () => undefined,
    rename: async () => {},
    mapsOf: (game) => game.maps?.shipped ?? {},
    rooms: new Map(),
    notice: "",
    ...parts,
  };
  return given as RoomServices;
}

/** As a server makes it, but for a secret that follows from `seed`. */
export async function seededOpening(
  services: RoomServices,
  id: string,
  wanted: NewMatch,
  seed: string,
): Promise<Opening> {
  const opening = await openingOf(services, id, wanted);
  const header = { ...opening.record.header, secret: hashData([seed, id]) };
  const machine = new Machine(opening.game.rules, header);
  return { ...opening, record: { ...opening.record, header }, machine };
}

export function rebuilt(game: Game, match: OpenMatch, later?: Later): Recovered {
  const steps = rebuild(game, match, later);
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
  }
}
