// What Roomwright needs of Colyseus's `Room` and cannot get through its public interface.
import { isAscii } from "node:buffer";
import { CloseCode, Protocol, Room, type Client } from "@colyseus/core";
import { decode } from "@colyseus/schema";
import type { Player } from "../../match/match.ts";
import { readInTurn } from "./reading.ts";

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
  _reserveSeat(session: string, settings: object, player?: Player): Promise<boolean>;
  _reservedSeats: Record<string, unknown>;
  _reservedSeatTimeouts: Record<string, NodeJS.Timeout>;
  _listing: { roomId?: string };
  onMessageEvents: { events: object };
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

const handlerTables = new WeakMap<object, object>();

/** `onMessage` would give each room a table of its own, which is 3 kB. All share the first one. */
export function shareHandlers(
  room: Room,
  handlers: Record<string, (...args: never[]) => unknown>,
): void {
  const emitter = (room as unknown as Internals).onMessageEvents;
  const shared = handlerTables.get(handlers);
  if (shared) return void (emitter.events = shared);
  for (const type in handlers) room.onMessage(type, handlers[type] as () => unknown);
  handlerTables.set(handlers, emitter.events);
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

interface Reserving extends Room {
  mayReserve(settings: object, player: Player | undefined): boolean;
}

/** Wraps the two private methods of Colyseus's room that have no hook. */
export function patchRoom(prototype: Reserving): void {
  Object.assign(prototype, {
    /** Limits the rate of frames, and keeps one that cannot be decoded from ending the process. */
    _onMessage(this: Room, client: Client, frame: Buffer): void {
      readInTurn(this, client, () => {
        try {
          if (!isWellHeaded(frame)) throw new TypeError("unknown frame");
          stock._onMessage.call(this, client, frame);
        } catch {
          this.kickClient(client.sessionId, CloseCode.WITH_ERROR, "That frame is malformed.");
        }
      });
    },

    /** Lets the room turn matchmaking away, which Colyseus does only for a full or locked room. */
    async _reserveSeat(this: Reserving, session: string, settings: object, player?: Player) {
      if (!this.mayReserve(settings, player)) return false;
      return stock._reserveSeat.call(this, session, settings, player);
    },
  });
}
