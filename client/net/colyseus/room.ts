// What a link needs of the SDK's room beyond its documented interface.
import type { Room } from "@colyseus/sdk";

/**
 * The size of a request's body on the wire. The SDK tells neither that nor, before it sends,
 * whether a body can be encoded, so this asks its protected encoder. Throws if it cannot.
 */
export function encodedSize(room: Room, body: unknown): number {
  return room["packr"].pack(body).length;
}

/** The room's own `leave` sends a frame and waits for the server, which may never answer. */
export function hangUp(room: Room): void {
  if (isOpen(room)) room.connection.close();
}

/** A socket that has died may not have told its room yet. */
export function isOpen(room: Room): boolean {
  return room.connection.isOpen;
}
