import { seatsIn } from "../rules/state.ts";
import type { ListedMatch } from "../schema/api.ts";
import { publicOptionsOf } from "../rooms/game.ts";
import { isRated } from "../rooms/ids.ts";
import type { Runner } from "./driver.ts";
import type { Lobby } from "./lobby.ts";
import { admitsSpectators } from "./roster.ts";
import type { Socket } from "../rooms/socket.ts";

/** What a room tells Colyseus's matchmaker. */
export interface Listing {
  /** Hides the room from `joinOrCreate`. */
  private: boolean;
  metadata: { key: string; listed?: ListedMatch };
}

/** `reserved` counts those whom matchmaking has promised a seat. */
export function listingOf(
  runner: Runner,
  sockets: readonly Socket[],
  { reserved, idle }: Pick<Lobby, "reserved" | "idle">,
): Listing {
  const { game, record, machine } = runner;
  const { state, range } = machine;
  const joinable = machine.whyNoSeat() === undefined;
  const attended = sockets.length + reserved > 0;
  // Strangers are sent only to a lobby where someone is waiting. A named table is a meeting place.
  const welcoming = record.table !== "" || (state.phase === "lobby" && attended && !idle);
  const hasRoom = joinable && seatsIn(state).length + reserved < range.max;
  const listing: Listing = {
    private: !(record.matchmakingKey !== "" && welcoming && hasRoom),
    metadata: { key: record.matchmakingKey },
  };
  if (record.private || state.phase === "over" || sockets.length === 0) return listing;
  listing.metadata.listed = {
    id: record.id,
    game: game.name,
    phase: state.phase,
    table: record.table,
    options: publicOptionsOf(game, record.header.options),
    seats: state.seats
      .filter(({ out }) => !out)
      .map(({ player, name, bot }) => ({ player, name, bot: bot !== undefined })),
    maxSeats: range.max,
    joinable,
    watchable: admitsSpectators(runner),
    rated: isRated(runner),
    createdAt: record.createdAt,
  };
  return listing;
}
