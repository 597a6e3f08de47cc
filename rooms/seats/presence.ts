import type { Presence } from "../match/idleness.ts";
import type { Runner } from "../../match/driver.ts";
import type { Sleep } from "../../match/stored.ts";
import { nextAbsenceMs } from "./absence.ts";
import { listingOf } from "../../match/listing.ts";
import type { Lobby } from "../../match/lobby.ts";
import { tableKeyOf } from "../opening.ts";
import type { Socket } from "../socket.ts";

interface Room {
  readonly runner: Runner;
  readonly sockets: readonly Socket[];
  readonly lobby: Lobby;
}

interface Entrance {
  /** A client has a reservation, or is on its way in. */
  isInUse(): boolean;
  close(sleep: Sleep): void;
}

/** Who is at a room's match. A seat over HTTP counts only while it has a request under way. */
export function presenceAt({ runner, sockets, lobby }: Room, entrance: Entrance): Presence {
  return {
    isAttended: () => sockets.some(({ http }) => !http || http.requests > 0),
    isExpecting: () => lobby.reserved > 0 || entrance.isInUse(),
    keepsInvitation: () =>
      runner.machine.state.phase === "lobby" && lobby.start.pace.clock === "long",
    putOutAt() {
      const ms = nextAbsenceMs(runner);
      return ms === undefined ? undefined : runner.now + ms;
    },
    fallAsleep(sleep) {
      const { game, record } = runner;
      const findable = record.table !== "" && !listingOf(runner, sockets, lobby).private;
      const table = findable ? tableKeyOf(game.name, record.matchmakingKey) : undefined;
      entrance.close({ ...sleep, table });
    },
  };
}
