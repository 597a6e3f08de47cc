import { isAscii } from "node:buffer";
import { CloseCode, Protocol, Room, type Client } from "@colyseus/core";
import { decode } from "@colyseus/schema";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import type { Admitted } from "../seats/auth.ts";
import type { Player } from "../services.ts";
import type { MatchRoom } from "../match-room.ts";
import type { Socket } from "./socket.ts";

const CODE_BITS = 0x1f;
/** Plus its length, the first byte of a string of up to 31 bytes. */
const SHORT_STRING = 0xa0;

// The unreliable input frame is left out: it has the server allocate as many slots as it claims.
const UNTYPED_CODES = new Set<number>([
  Protocol.JOIN_ROOM,
  Protocol.LEAVE_ROOM,
  Protocol.PING,
  Protocol.ROOM_INPUT_RELIABLE,
]);

interface Internals {
  _onMessage(client: Client, frame: Buffer): void;
  _reserveSeat(session: string, settings: Admitted, player?: Player): Promise<boolean>;
  _reservedSeats: Record<string, unknown>;
  _reservedSeatTimeouts: Record<string, NodeJS.Timeout>;
}

const stock = Room.prototype as unknown as Internals;

/** Colyseus keeps a closed room, and holds up a shutdown, until its last reservation expires. */
export function dropReservations(room: MatchRoom): void {
  const { _reservedSeats, _reservedSeatTimeouts } = room as unknown as Internals;
  for (const session of Object.keys(_reservedSeats)) {
    clearTimeout(_reservedSeatTimeouts[session]);
    delete _reservedSeats[session];
  }
}

/** A type must be short and ASCII, since the decoder writes to the console about bad UTF-8. */
function isWellHeaded(frame: Buffer): boolean {
  const code = frame[0] & CODE_BITS;
  if (code !== Protocol.ROOM_DATA && code !== Protocol.ROOM_REQUEST) return UNTYPED_CODES.has(code);
  const cursor = { offset: 1 };
  if (code === Protocol.ROOM_REQUEST) decode.number(frame, cursor);
  if (!decode.stringCheck(frame, cursor)) return true;
  const length = frame[cursor.offset] - SHORT_STRING;
  const start = cursor.offset + 1;
  return length < 32 && isAscii(frame.subarray(start, start + length));
}

/** Wraps the two private methods of Colyseus's room that have no hook: all such coupling is here. */
export function guardRoom(prototype: MatchRoom): void {
  Object.assign(prototype, {
    /** Limits the rate of frames, and keeps one that cannot be decoded from ending the process. */
    _onMessage(this: MatchRoom, client: Client, frame: Buffer): void {
      const { socket } = client.userData as { socket: Socket };
      if (!socket.messages.take()) {
        return this.kickClient(client.sessionId, CLOSE_CODES.flooding, "Too many messages.");
      }
      try {
        if (!isWellHeaded(frame)) throw new TypeError("unknown frame");
        stock._onMessage.call(this, client, frame);
      } catch {
        this.kickClient(client.sessionId, CloseCode.WITH_ERROR, "That frame is malformed.");
      }
    },

    /** Sends matchmaking on to another room, rather than promising one seat to two players. */
    async _reserveSeat(this: MatchRoom, session: string, settings: Admitted, player?: Player) {
      if (this.closing) return false;
      const matchmade = settings.method === "joinOrCreate" || settings.method === "join";
      if (matchmade && !settings.spectate && player && !this.lobby.reserve(player.id)) return false;
      return stock._reserveSeat.call(this, session, settings, player);
    },
  });
}
