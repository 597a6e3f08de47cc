import type { Machine } from "../../rules/machine.ts";
import { seatOf, seatsIn } from "../../rules/state.ts";
import { SeatSchema, type Envelope } from "../../schema/envelope.ts";
import type { ListedMatch } from "../../schema/api.ts";
import { publicOptionsOf, type Game } from "../game.ts";
import { isRated } from "../match/journal-writer.ts";
import type { Lobby } from "./lobby.ts";
import { Mirror } from "../../schema/mirror.ts";
import type { Socket } from "../colyseus/socket.ts";
import type { MatchRecord } from "../match/store.ts";

/** Who is in a match, and on what terms. */
interface Company {
  readonly game: Game;
  readonly record: MatchRecord;
  readonly machine: Machine;
  readonly sockets: readonly Socket[];
}

export function isConnected({ sockets }: Company, player: string): boolean {
  return sockets.some((socket) => !socket.spectating && socket.player.id === player);
}

/** The creator or, once a seated creator has gone, the first person who is still in. */
export function hostOf({ record, machine: { state } }: Company): string {
  if (record.creatorWatches || seatOf(state, record.creator) !== undefined) return record.creator;
  return state.seats.find(({ bot, out }) => !bot && !out)?.player ?? record.creator;
}

export function admitsSpectators({ game, record, machine }: Company): boolean {
  const guarded = game.spectators?.whileRated === false && machine.state.phase !== "over";
  return !guarded || !isRated(record, machine);
}

/** Keeps the slowly changing part of the state: seats, host and outcome. */
export class Roster {
  readonly #state: Envelope;
  readonly #seats: Mirror[] = [];

  constructor(state: Envelope) {
    this.#state = state;
  }

  update(company: Company, wantRematch: ReadonlySet<string> | undefined): void {
    const { record, machine, sockets } = company;
    const { phase, seats, outcome } = machine.state;
    const state = this.#state;
    state.phase = phase;
    state.host = hostOf(company);
    state.rated = isRated(record, machine);
    state.spectators = sockets.filter(({ spectating }) => spectating).length;

    while (this.#seats.length > seats.length) {
      this.#seats.pop();
      state.seats.pop();
    }
    seats.forEach(({ player, name, bot, out }, seat) => {
      if (seat === this.#seats.length) {
        state.seats.push(new SeatSchema());
        this.#seats.push(new Mirror(state.seats[seat]));
      }
      this.#seats[seat].update({
        player,
        name,
        connected: bot !== undefined || isConnected(company, player),
        bot: bot !== undefined,
        level: bot ?? "",
        out: out ?? "",
        wantsRematch: wantRematch?.has(player) ?? false,
      });
    });

    if (outcome && state.secret === "") {
      state.secret = record.header.secret;
      new Mirror(state.outcome).update({ halted: false, ...outcome }, "outcome");
    }
  }
}

/** What a room tells Colyseus's matchmaker. */
export interface Listing {
  /** Hides the room from `joinOrCreate`. */
  private: boolean;
  metadata: { key: string; listed?: ListedMatch };
}

/** `reserved` counts those whom matchmaking has promised a seat. */
export function listingOf(
  company: Company,
  { reserved, idle }: Pick<Lobby, "reserved" | "idle">,
): Listing {
  const { game, record, machine, sockets } = company;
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
    watchable: admitsSpectators(company),
    rated: isRated(record, machine),
    createdAt: record.createdAt,
  };
  return listing;
}
