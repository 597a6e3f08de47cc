import { SchemaSerializer, type Client } from "@colyseus/core";
import type { Schema } from "@colyseus/schema";

/** The largest state or patch. Pages that no encoding has touched take no memory. */
const SCRATCH_BYTES = 16 * 1024 * 1024;

const scratch = new Uint8Array(SCRATCH_BYTES);
const handshakes = new WeakMap<object, Uint8Array>();

/** Whether the next encoding, in any room, will overwrite these bytes. */
export function isScratch(bytes: Uint8Array): boolean {
  return bytes.buffer === scratch.buffer;
}

/**
 * Encodes into one large buffer for the whole process. Colyseus gives each room two of 16 kB, and
 * cuts off the full state of a client with a view once it outgrows them.
 */
export class ScratchSerializer extends SchemaSerializer<Schema> {
  #fullStateCode = 0;

  override reset(state: Schema): void {
    super.reset(state);
    this.#fullStateCode = this.fullEncodeBuffer[0];
    this.fullEncodeBuffer = this.encoder.sharedBuffer = scratch;
  }

  override getFullState(
    client?: Client,
    timing?: Parameters<SchemaSerializer<Schema>["getFullState"]>[1],
  ): Uint8Array {
    this.needFullEncode = true;
    scratch[0] = this.#fullStateCode;
    return super.getFullState(client, timing);
  }

  override handshake(): Uint8Array {
    const type = this.encoder.state.constructor;
    if (!handshakes.has(type)) handshakes.set(type, Uint8Array.from(super.handshake()));
    return handshakes.get(type)!;
  }
}
