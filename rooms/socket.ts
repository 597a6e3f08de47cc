import type { Duplex } from "node:stream";
import { Protocol, type Client } from "@colyseus/core";
import type { Schema } from "@colyseus/schema";
import type { Seat } from "../rules/contract.ts";
import type { MoveId } from "../rules/journal.ts";
import type { Host, Player } from "./host.ts";
import type { Quota } from "./quotas.ts";
import { isScratch } from "./serializer.ts";

/** What a room knows of one connection. */
export interface Socket extends Quota {
  readonly client: Client;
  readonly player: Player;
  readonly spectating: boolean;
  /** Milliseconds since 1970. */
  readonly openedAt: number;
  /** Requests that have yet to be answered. */
  waiting: number;
  /** Those of its moves whose round has not begun, oldest first. */
  readonly queuedIds: (MoveId | undefined)[];
  /** As of the last patch. */
  seat?: Seat;
  /** The private view that this socket has been given. */
  own?: Schema;
}

interface RawSocket {
  bufferedAmount?: number;
  terminate?(): void;
  _socket?: Duplex;
}

type Joining = Client & { _enqueuedMessages?: unknown[] };

const MAX_HELD_BACK = 1000;

const corked: Duplex[] = [];

function uncorkAll(): void {
  for (const stream of corked.splice(0)) stream.uncork();
}

export function openSocket(host: Host, client: Client, spectating: boolean, quota: Quota): Socket {
  const { limits } = host;
  const raw = client.ref as RawSocket;
  const transport = Object.getPrototypeOf(client) as Client;

  // Everything that a client is sent passes through here.
  client.raw = (bytes, options, done) => {
    // An empty patch would tell this client that another seat's private view has changed.
    if (bytes.length === 1 && bytes[0] === Protocol.ROOM_STATE_PATCH) return;
    if ((raw.bufferedAmount ?? 0) > limits.backlogBytes) return raw.terminate?.();
    // A patch, its events and a reply then leave in one system call.
    if (raw._socket?.writableCorked === 0) {
      raw._socket.cork();
      if (corked.push(raw._socket) === 1) process.nextTick(uncorkAll);
    }
    host.meter?.sent(bytes.length);
    transport.raw.call(client, isScratch(bytes) ? Buffer.from(bytes) : bytes, options, done);
  };

  // Until a client confirms its join, Colyseus holds back its messages, and without limit.
  client.enqueueRaw = (bytes, options) => {
    if (((client as Joining)._enqueuedMessages?.length ?? 0) > MAX_HELD_BACK)
      return raw.terminate?.();
    transport.enqueueRaw.call(client, bytes, options);
  };

  return {
    client,
    player: client.auth as Player,
    spectating,
    openedAt: Date.now(),
    waiting: 0,
    queuedIds: [],
    messages: quota.messages,
    remarks: quota.remarks,
  };
}
