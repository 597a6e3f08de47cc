// What Roomwright needs of Colyseus's `Room` and cannot get through its public interface.
import { ClientState, CloseCode, Protocol, Room, type Client } from "@colyseus/core";
import type { Player } from "../../match/match.ts";
import { readRequest } from "./frames.ts";
import { readInTurn } from "./reading.ts";

const CODE_BITS = 0x1f;

// The unreliable input frame is left out: it has the server allocate as many slots as it claims.
const STOCK_CODES = new Set<number>([
  Protocol.JOIN_ROOM,
  Protocol.LEAVE_ROOM,
  Protocol.PING,
  Protocol.ROOM_INPUT_RELIABLE,
]);

interface Internals {
  _onMessage(client: Client, frame: Buffer): void;
  _reserveSeat(session: string, settings: object, player?: Player): Promise<boolean>;
  _reservedSeats: Record<string, unknown>;
  _reservedSeatTimeouts: Record<string, NodeJS.Timeout>;
  _listing: { roomId?: string };
}

const stock = Room.prototype as unknown as Internals;

/** Colyseus keeps a closed room, and holds up a shutdown, until its last reservation expires. */
export function dropReservations(room: Room): void {
  const { _reservedSeats, _reservedSeatTimeouts } = room as unknown as Internals;
  for (const session of Object.keys(_reservedSeats)) {
    clearTimeout(_reservedSeatTimeouts[session]);
    delete _reservedSeats[session];
  }
}

/** A closing room removes the listing with its id, which by now is that of the match's new owner. */
export function disownListing(room: Room): void {
  (room as unknown as Internals)._listing.roomId = undefined;
}

function read(room: Room, client: Client, frame: Buffer): void {
  const code = frame[0] & CODE_BITS;
  try {
    if (STOCK_CODES.has(code)) return stock._onMessage.call(room, client, frame);
    if (code !== Protocol.ROOM_REQUEST && code !== Protocol.ROOM_DATA)
      throw new TypeError("unknown");
    if (client.state === ClientState.LEAVING) return;
    readRequest(client, frame, code === Protocol.ROOM_REQUEST);
  } catch {
    room.kickClient(client.sessionId, CloseCode.WITH_ERROR, "That frame is malformed.");
  }
}

interface Reserving extends Room {
  mayReserve(settings: object, player: Player | undefined): boolean;
}

/** Wraps the two private methods of Colyseus's room that have no hook. */
export function patchRoom(prototype: Reserving): void {
  Object.assign(prototype, {
    /** Limits the rate of frames, and keeps one that cannot be decoded from ending the process. */
    _onMessage(this: Room, client: Client, frame: Buffer): void {
      readInTurn(this, client, frame, read);
    },

    /** Lets the room turn matchmaking away, which Colyseus does only for a full or locked room. */
    async _reserveSeat(this: Reserving, session: string, settings: object, player?: Player) {
      if (!this.mayReserve(settings, player)) return false;
      return stock._reserveSeat.call(this, session, settings, player);
    },
  });
}
