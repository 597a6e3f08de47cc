import type { IncomingMessage, Server } from "node:http";
import { CloseCode, getMessageBytes, matchMaker, Protocol } from "@colyseus/core";
import { WebSocketTransport, type TransportOptions } from "@colyseus/ws-transport";
import type { WebSocket } from "ws";
import { RateLimit } from "../../rooms/rate-limit.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { FRAME_BYTES } from "../../schema/protocol.ts";
import type { AddressLimiter } from "./address-limits.ts";

/** A socket that answers none of two pings is closed. */
const PING_MS = 10_000;
/** How long a socket that is being closed may go on sending. */
const CLOSE_MS = 5000;
/** Pings and pongs, which no room sees. Each ping queues a pong, whether or not it is read. */
const CONTROL_FRAMES_PER_SECOND = 5;
const CONTROL_FRAME_BURST = 50;
const MISDIRECTED = 421;

type Pinged = WebSocket & { pingCount: number };

/** Colyseus's transport, with the checks that come before any room. */
export class GuardedTransport extends WebSocketTransport {
  constructor(server: Server, limiter: AddressLimiter, host: RoomServices) {
    const options = { maxPayload: FRAME_BYTES, pingInterval: PING_MS, closeTimeout: CLOSE_MS };
    super({ server, ...options } as TransportOptions);
    this.wss.removeAllListeners("connection").on("connection", (socket, request) => {
      // Colyseus listens for errors only on the sockets that it is given.
      socket.on("error", ignore);
      if (!limiter.admitsSocket(request)) {
        return refuse(socket, 429, "Too many connections from your address.");
      }
      const misdirection = misdirectionOf(request);
      if (misdirection) {
        host.log.warn({ match: misdirection.match }, misdirection.message);
        return refuse(socket, MISDIRECTED, misdirection.message);
      }
      watchFrames(socket, host);
      this.onConnection(socket as Pinged, request).catch(() => socket.terminate());
    });
  }
}

function ignore(): void {}

function refuse(socket: WebSocket, status: number, message: string): void {
  socket.send(getMessageBytes[Protocol.ERROR](status, message));
  socket.close(CloseCode.WITH_ERROR);
  socket.on("ping", () => socket.terminate());
}

function watchFrames(socket: WebSocket, { meter }: RoomServices): void {
  const allowance = new RateLimit(CONTROL_FRAMES_PER_SECOND, CONTROL_FRAME_BURST);
  const count = (): void => void (allowance.take() || socket.terminate());
  socket.on("ping", count).on("pong", count);
  if (meter) socket.on("message", (frame: Buffer) => meter.received(frame.length));
}

/** A socket's path names the process that reserved its seat. */
function misdirectionOf({ url = "" }: IncomingMessage): { match: string; message: string } | void {
  const [, meant, match] = /^[^?]*\/([\w-]{1,40})\/([\w-]{1,40})\?/.exec(url) ?? [];
  if (meant === undefined || meant === matchMaker.processId) return;
  const message = `This socket was meant for process ${meant} and reached ${matchMaker.processId}: that process's public address is wrong (--public-address), or it has just stopped.`;
  return { match, message };
}
