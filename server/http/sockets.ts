import { matchMaker } from "@colyseus/core";
import type { WebSocket } from "ws";
import { destinationOf, type Screen } from "../../rooms/colyseus/transport.ts";
import { RateLimit } from "../../match/rate-limit.ts";
import type { RoomServices } from "../../rooms/services.ts";
import type { AddressLimiter } from "./address-limits.ts";

/** Pings and pongs, which no room sees. Each ping queues a pong, whether or not it is read. */
const CONTROL_FRAMES_PER_SECOND = 5;
const CONTROL_FRAME_BURST = 50;
const MISDIRECTED = 421;
const TOKEN_IN_ADDRESS =
  "a client has put its token in a socket's address, which proxies log. With @colyseus/sdk, give it as an Authorization header and not as auth.token";

/** The checks on a socket that come before any room. */
export function screenSockets(limiter: AddressLimiter, services: RoomServices): Screen {
  let warned = false;
  return (socket, request) => {
    // The stock SDK does this with `auth.token`, whatever matchmaking has answered.
    if (!warned && request.url?.includes("_authToken=")) {
      warned = true;
      services.log.warn({}, TOKEN_IN_ADDRESS);
    }
    if (!limiter.admitsSocket(request, request.socket)) {
      return { status: 429, message: "Too many connections from your address." };
    }
    const meant = destinationOf(request);
    if (meant && meant.process !== matchMaker.processId) {
      const message = `This socket was meant for process ${meant.process} and reached ${matchMaker.processId}: that process's public address is wrong (--public-address), or it has just stopped.`;
      services.log.warn({ match: meant.room }, message);
      return { status: MISDIRECTED, message };
    }
    watchFrames(socket, services);
    return undefined;
  };
}

function watchFrames(socket: WebSocket, { meter }: RoomServices): void {
  const rate = new RateLimit(CONTROL_FRAMES_PER_SECOND, CONTROL_FRAME_BURST);
  const count = (): void => void (rate.take() || socket.terminate());
  socket.on("ping", count).on("pong", count);
  if (meter) socket.on("message", (frame: Buffer) => meter.received(frame.length));
}
