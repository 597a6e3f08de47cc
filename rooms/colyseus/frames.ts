// A client's messages and requests. Colyseus would give each room a table of handlers, and each
// request three promises, which cost more than a move's rules.
import { getMessageBytes, Protocol, ResponseStatus, type Client } from "@colyseus/core";
import { decode } from "@colyseus/schema";
import { unpack } from "msgpackr";
import type { Reply } from "../../match/match.ts";
import { isRequest, request } from "../requests.ts";
import type { Caller } from "../venue.ts";

/** Plus its length, the first byte of a string of up to 31 bytes. */
const SHORT_STRING = 0xa0;

/** Throws if the frame is malformed. A message is a request that wants no reply. */
export function readRequest(client: Client, frame: Buffer, wantsReply: boolean): void {
  const cursor = { offset: 1 };
  const id = wantsReply ? decode.number(frame, cursor) : undefined;
  const type = readType(frame, cursor);
  const body: unknown =
    cursor.offset < frame.length ? unpack(frame, { start: cursor.offset }) : undefined;
  if (isRequest(type)) {
    return request(client.userData as Caller, type, body, (reply) => respond(client, id, reply));
  }
  if (id === undefined) throw new TypeError("unknown type");
  const error = { name: "no_handler", message: `There is no request "${type}".` };
  client.enqueueRaw(getMessageBytes[Protocol.ROOM_RESPONSE](id, ResponseStatus.ERROR, error));
}

/** It must be short and ASCII. The library's decoder writes to the console about bad UTF-8. */
function readType(frame: Buffer, cursor: { offset: number }): string {
  const length = frame[cursor.offset++] - SHORT_STRING;
  const end = cursor.offset + length;
  if (!(length >= 0 && length < 32 && end <= frame.length)) throw new TypeError("no type");
  let type = "";
  for (; cursor.offset < end; cursor.offset++) {
    if (frame[cursor.offset] > 0x7f) throw new TypeError("not ASCII");
    type += String.fromCharCode(frame[cursor.offset]);
  }
  return type;
}

function respond(client: Client, id: number | undefined, { refusal, value }: Reply): void {
  if (id === undefined) return;
  const status = refusal ? ResponseStatus.REJECTED : ResponseStatus.OK;
  client.enqueueRaw(getMessageBytes[Protocol.ROOM_RESPONSE](id, status, refusal ?? value));
}
