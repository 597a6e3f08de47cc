import type { Room } from "@colyseus/sdk";

interface ByteCounter {
  received(bytes: number): void;
  sent?(bytes: number): void;
}

const MASK_BYTES = 4;

function framed(payload: number): number {
  return payload + (payload < 126 ? 2 : payload < 65_536 ? 4 : 10);
}

/** Counts a room's WebSocket frames from now on, with their headers but without TCP's or TLS's. */
export function countBytes({ connection }: Room, counter: ByteCounter): void {
  const decode = connection.events.onmessage!;
  connection.events.onmessage = (event: MessageEvent<ArrayBuffer>) => {
    counter.received(framed(event.data.byteLength));
    decode(event);
  };
  const send = connection.send.bind(connection);
  connection.send = (data) => {
    counter.sent?.(framed(data.byteLength) + MASK_BYTES);
    send(data);
  };
}
