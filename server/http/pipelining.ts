import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";

/** Requests that may wait on a connection behind the one that is being answered. */
const MAX_PIPELINED = 64;

const waiting = new WeakMap<Socket, number>();

/**
 * Node would work on all of a connection's pipelined requests at once, and hold their answers for
 * a client that reads none. This begins each only when the answer before it has been sent.
 */
export function oneAnswerAtATime(
  { socket }: IncomingMessage,
  response: ServerResponse,
  next: () => void,
): void {
  if (response.socket) return next();
  const count = (waiting.get(socket) ?? 0) + 1;
  if (count > MAX_PIPELINED) return void socket.destroy();
  waiting.set(socket, count);
  response.once("socket", () => {
    waiting.set(socket, waiting.get(socket)! - 1);
    // Node is still handing the connection over.
    if (!socket.destroyed) process.nextTick(next);
  });
}
