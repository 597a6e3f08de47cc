import type { Server } from "node:http";
import type { Duplex } from "node:stream";

/**
 * Holds up what passes through each of the server's WebSockets by half of `roundTripMs` each way,
 * give or take up to `jitterMs`. Colyseus's `simulateLatency` has no jitter.
 */
export function addLatency(server: Server, roundTripMs: number, jitterMs: number): void {
  const delayMs = (): number => roundTripMs / 2 + (2 * Math.random() - 1) * jitterMs;
  server.prependListener("upgrade", (_request, socket) => {
    const [incoming, outgoing] = [lineOf(socket, delayMs), lineOf(socket, delayMs)];
    socket.push = incoming(socket.push.bind(socket), true);
    socket.write = outgoing(socket.write.bind(socket), true);
    socket.end = outgoing(socket.end.bind(socket), socket);
  });
}

/** Returns a wrapper that delays calls. As on TCP, one that is late holds up those that follow. */
function lineOf(
  socket: Duplex,
  delayMs: () => number,
): <Result>(method: (...args: never[]) => Result, result: Result) => () => Result {
  let earlier = Promise.resolve();
  return (method, result) =>
    (...given: unknown[]) => {
      // The caller may use its buffer again.
      const args = given.map((arg) => (arg instanceof Uint8Array ? Buffer.from(arg) : arg));
      const due = new Promise((resolve) => setTimeout(resolve, Math.max(0, delayMs())));
      earlier = Promise.all([earlier, due]).then(() => {
        if (!socket.destroyed) method(...(args as never[]));
      });
      return result;
    };
}
