import type { Client, Room } from "@colyseus/core";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import type { Caller } from "../venue.ts";
import { deferNextMessage } from "./socket.ts";

/** A socket that is further ahead of its rate than this has the rest of its burst read slowly. */
const MESSAGES_AT_ONCE = 4;
/** The same while the thread is busy. A lone message stays under it, and is spared the asking. */
const MESSAGES_WHILE_BUSY = 1.5;

/** Calls `read` for a client's message, in order and within its rate, or closes its socket. */
export function readInTurn(
  room: Room,
  client: Client,
  frame: Buffer,
  read: (room: Room, client: Client, frame: Buffer) => void,
): void {
  const { venue, socket } = client.userData as Caller;
  const { scheduler, limits } = venue.services;
  const now = performance.now();
  if (!socket.messages.take(now) || (socket.unread ?? 0) >= limits.messageBurst) {
    return room.kickClient(client.sessionId, CLOSE_CODES.flooding, "Too many messages.");
  }
  // The rate alone would not do: a long turn earns each socket more messages for the next.
  const mayWait = socket.spectating || socket.messages.owesMoreThan(MESSAGES_WHILE_BUSY, now);
  const isBusy = mayWait && scheduler.isBusy();
  if (isBusy || socket.messages.owesMoreThan(MESSAGES_AT_ONCE, now)) deferNextMessage(client);
  // A player's message may be a move, whose deadline does not wait.
  if (!isBusy || !socket.spectating) return read(room, client, frame);

  // Hundreds may watch, so they share one turn, and not that of the match which they watch.
  const { match, owner } = venue.driver;
  socket.unread = (socket.unread ?? 0) + 1;
  void scheduler.run(`watchers of ${owner}`, () => {
    socket.unread!--;
    if (match.visitors.includes(socket)) read(room, client, frame);
  });
}
