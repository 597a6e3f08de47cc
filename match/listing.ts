import { publicOptionsOf } from "./game.ts";
import type { ListedMatch } from "../schema/api.ts";
import { promisedSeats, takenSeats } from "./arrival.ts";
import { isIdle } from "./lobby.ts";
import type { Match } from "./match.ts";
import { admitsSpectators, isRated } from "./roster.ts";

/** What a room tells Colyseus's matchmaker. */
export interface Listing {
  /** Hides the room from `joinOrCreate`. */
  private: boolean;
  metadata: { key: string; filled: number; listed?: ListedMatch };
}

/** Whether matchmaking may send someone here. */
function isWelcoming(match: Match): boolean {
  const { record, machine } = match;
  const { state, range } = machine;
  const promised = promisedSeats(match);
  // Strangers are sent only to a lobby where someone is waiting. A named table is a meeting place.
  const isWaiting = match.visitors.length + promised > 0 || match.pace === "slow";
  // An arena never ends, so one on an earlier build would give newcomers its rules for good.
  const invites =
    record.table !== "" ||
    (record.arena && !match.superseded) ||
    (state.phase === "lobby" && isWaiting && !isIdle(match));
  const hasRoom = !machine.whyNoSeat() && takenSeats(match) + promised < range.max;
  return record.matchmakingKey !== "" && invites && hasRoom;
}

/** What a match that sleeps is found by, if matchmaking is to wake it. */
export function sleepsAt(match: Match): string | undefined {
  return isWelcoming(match) ? tableKeyOf(match.game.name, match.record.matchmakingKey) : undefined;
}

export function tableKeyOf(game: string, key: string): string {
  return `${game} ${key}`;
}

export function listingOf(match: Match): Listing {
  const { game, record, machine } = match;
  const { state, range } = machine;
  const listing: Listing = {
    private: !isWelcoming(match),
    metadata: {
      key: record.matchmakingKey,
      filled: record.arena ? takenSeats(match) + promisedSeats(match) : 0,
    },
  };
  const isSeen = match.visitors.length > 0 || (state.phase === "lobby" && match.pace === "slow");
  if (record.private || state.phase === "over" || !isSeen) return listing;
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
    joinable: !machine.whyNoSeat(),
    watchable: admitsSpectators(match),
    rated: isRated(match),
    createdAt: record.createdAt,
  };
  return listing;
}
