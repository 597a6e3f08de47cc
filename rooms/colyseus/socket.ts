import type { Duplex } from "node:stream";
import { type Client } from "@colyseus/core";
import type { Caller } from "../venue.ts";

/** A socket of `ws`. Another transport's may have none of this. */
interface RawSocket {
  readyState?: number;
  extensions?: string;
  bufferedAmount?: number;
  terminate?(): void;
  _socket?: Duplex;
  _receiver?: { _allowSynchronousEvents: boolean };
}

interface Guarded extends Client {
  stream?: Duplex;
  /** The bytes of the group that is being written: all that one step of the event loop sends. */
  groupBytes?: number;
  largestGroupBytes: number;
  _enqueuedMessages?: unknown[];
}

type Options = Parameters<Client["raw"]>[1];

const MAX_HELD_BACK = 1000;

const OPEN = 1;
/** The first byte of a whole binary message (RFC 6455, 5.2). */
const BINARY_FRAME = 0x82;
/** The most whose length fits the frame's second byte. */
const SHORT_FRAME_BYTES = 125;

const corked: Guarded[] = [];

function uncorkAll(): void {
  for (const client of corked.splice(0)) {
    client.groupBytes = undefined;
    client.stream?.uncork();
  }
}

/** The bytes must be copied anyway, and with their header they are one write where `ws` makes two. */
function shortFrame(bytes: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(2 + bytes.length);
  frame[0] = BINARY_FRAME;
  frame[1] = bytes.length;
  frame.set(bytes, 2);
  return frame;
}

/**
 * Call it while a client's message is handled: the next, if it has already arrived, waits for
 * another turn of the event loop. `ws` has that setting only for all sockets at once, where it
 * would delay every move, so this reaches the socket's `_receiver`.
 */
export function deferNextMessage(client: Client): void {
  const { _receiver } = client.ref as RawSocket;
  if (!_receiver?._allowSynchronousEvents) return;
  _receiver._allowSynchronousEvents = false;
  process.nextTick(() => (_receiver._allowSynchronousEvents = true));
}

/**
 * Takes over what a client is sent. Colyseus has no hook for that, and no limit on what it
 * queues. This reaches the client's `raw` and `enqueueRaw`, its
 * `_enqueuedMessages`, and the stream inside its `ws` socket.
 */
export function guardOutput(client: Client): void {
  const { extensions, _socket } = client.ref as RawSocket;
  // With compression, `ws` queues messages, which a direct write would overtake.
  const stream = extensions === "" ? _socket : undefined;
  Object.assign(client, { raw, enqueueRaw, stream, groupBytes: undefined, largestGroupBytes: 0 });
}

/** Everything that a client is sent passes through here. */
function raw(
  this: Guarded,
  bytes: Uint8Array,
  options?: Options,
  done?: (error?: Error) => void,
): void {
  const { stream } = this;
  const socket = this.ref as RawSocket;
  const { limits, meter } = (this.userData as Caller).venue.services;
  if (this.groupBytes === undefined) {
    // A group counts in full until its last byte has left, however fast the client reads it.
    const backlog = (socket.bufferedAmount ?? 0) - this.largestGroupBytes;
    if (backlog > limits.backlogBytes) return socket.terminate?.();
    // A patch, its events and a reply then leave in one system call.
    stream?.cork();
    if (corked.push(this) === 1) process.nextTick(uncorkAll);
  }
  this.groupBytes = (this.groupBytes ?? 0) + bytes.length;
  this.largestGroupBytes = Math.max(this.largestGroupBytes, this.groupBytes);
  meter?.sent(bytes.length);
  if (stream && socket.readyState === OPEN && bytes.length <= SHORT_FRAME_BYTES) {
    return void stream.write(shortFrame(bytes), done && ((error) => done(error ?? undefined)));
  }
  (Object.getPrototypeOf(this) as Client).raw.call(this, bytes, options, done);
}

/** Until a client confirms its join, Colyseus holds back its messages, and without limit. */
function enqueueRaw(this: Guarded, bytes: Uint8Array, options?: Options): void {
  if ((this._enqueuedMessages?.length ?? 0) > MAX_HELD_BACK)
    return (this.ref as RawSocket).terminate?.();
  (Object.getPrototypeOf(this) as Client).enqueueRaw.call(this, bytes, options);
}
