import type { Socket } from "node:net";
import type { RequestHandler } from "express";

/** Requests that may wait on a connection behind the one that is being answered. */
const MAX_PIPELINED = 64;

/**
 * Node would work on all of a connection's pipelined requests at once, and hold their answers for
 * a client that reads none. This begins each only when the answer before it has been sent.
 */
export function oneAnswerAtATime(): RequestHandler {
  const waiting = new WeakMap<Socket, number>();
  return ({ socket }, response, next) => {
    if (response.socket) return next();
    const count = (waiting.get(socket) ?? 0) + 1;
    if (count > MAX_PIPELINED) return void socket.destroy();
    waiting.set(socket, count);
    response.once("socket", () => {
      waiting.set(socket, waiting.get(socket)! - 1);
      // Node is still handing the connection over.
      if (!socket.destroyed) process.nextTick(next);
    });
  };
}
