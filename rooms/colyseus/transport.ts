import type { IncomingMessage, Server } from "node:http";
import { CloseCode, getMessageBytes, Protocol } from "@colyseus/core";
import { WebSocketTransport, type TransportOptions } from "@colyseus/ws-transport";
import type { WebSocket } from "ws";
import { FRAME_BYTES } from "../../schema/protocol.ts";

/** How long a socket that is being closed may go on sending. */
const CLOSE_MS = 5000;

/** Returns why a new socket may not reach its room. */
export type Screen = (
  socket: WebSocket,
  request: IncomingMessage,
) => { status: number; message: string } | undefined;

/** Colyseus's transport, with a check of each socket before any room sees it. */
export class ScreenedTransport extends WebSocketTransport {
  /** A socket that answers no ping is closed within `silentMs`. */
  constructor(server: Server, silentMs: number, screen: Screen) {
    super({
      noServer: true,
      maxPayload: FRAME_BYTES,
      // It is closed when a ping is due and the last is unanswered. TCP loses none, so one will do.
      pingInterval: silentMs / 2,
      pingMaxRetries: 1,
      closeTimeout: CLOSE_MS,
    } as TransportOptions);
    // Given to the constructor, a server that already listens would never have its sockets pinged.
    this.attachToServer(server);
    // `wss` and `onConnection` are protected. The public `beforeUpgrade` never sees the socket, and
    // answers in HTTP, which a browser's WebSocket cannot read.
    this.wss.removeAllListeners("connection").on("connection", (socket, request) => {
      // Colyseus listens for errors only on the sockets that it is given.
      socket.on("error", ignore);
      const refusal = screen(socket, request);
      if (refusal) return refuse(socket, refusal.status, refusal.message);
      this.onConnection(socket as WebSocket & { pingCount: number }, request).catch(() =>
        socket.terminate(),
      );
    });
  }
}

function ignore(): void {}

/** The frame of a failed join, which Colyseus otherwise sends only for a room. */
function refuse(socket: WebSocket, status: number, message: string): void {
  socket.send(getMessageBytes[Protocol.ERROR](status, message));
  socket.close(CloseCode.WITH_ERROR);
  socket.on("ping", () => socket.terminate());
}

/** The SDK puts the process that reserved the seat, and the room, at the end of a socket's path. */
export function destinationOf({
  url = "",
}: IncomingMessage): { process: string; room: string } | undefined {
  const found = /^[^?]*\/([\w-]{1,40})\/([\w-]{1,40})\?/.exec(url);
  return found ? { process: found[1], room: found[2] } : undefined;
}
