import {
  ClientState,
  Protocol,
  ProtocolModifier,
  type Client,
  type Serializer,
} from "@colyseus/core";
import type { Sight } from "../../rules/sight.ts";
import { UNDOS } from "../../schema/envelope.ts";
import type { Copy, Patches } from "../wire/patches.ts";

type Timing = Parameters<Serializer<unknown>["getFullState"]>[1];

/** Colyseus keeps the number of a client's last input that was played to itself. */
type Playing = Client & { _inputBuffer?: { ackSeq: number } };

/** The time and that number, as two `uint32`. */
const TIMING_BYTES = 8;

/** Hands a room's patches to its clients, in the frames of Colyseus's own `SchemaSerializer`. */
export class PatchSerializer implements Serializer<unknown> {
  readonly id = "schema";

  readonly #patches: Patches;

  constructor(patches: Patches) {
    this.#patches = patches;
  }

  /** From the next patch or full state on, the client is sent its own part of this sight. */
  reveal(client: Client, { eyes, takeback }: Pick<Sight, "eyes" | "takeback">): void {
    const copy = copyOf(client);
    copy.eyes = eyes;
    copy.undo = UNDOS.indexOf(takeback.undo);
  }

  /** The client gets the next patch even if that is empty. */
  promisePatch(client: Client): void {
    copyOf(client).awaitsPatch = true;
  }

  reset(): void {}

  handshake(): Uint8Array {
    return this.#patches.handshake();
  }

  getFullState(client?: Client, timing?: Timing): Uint8Array {
    const parts = this.#patches.whole(client ? copyOf(client) : newCopy());
    return frameOf(Protocol.ROOM_STATE, parts, client, timing);
  }

  applyPatches(clients: Client[], _state?: unknown, timing?: Timing): boolean {
    this.#patches.flush((patchFor) => {
      for (const client of clients) {
        if (client.state !== ClientState.JOINED) continue;
        const copy = copyOf(client);
        for (const parts of patchFor(copy)) {
          // An empty patch would tell this client that another seat's private view has changed.
          if (!timing && lengthOf(parts) === 0 && !copy.awaitsPatch) continue;
          copy.awaitsPatch = false;
          client.raw(frameOf(Protocol.ROOM_STATE_PATCH, parts, client, timing));
        }
      }
    });
    return true;
  }
}

function newCopy(): Copy {
  return { eyes: "public", own: undefined, undo: 0, sentUndo: 0, awaitsPatch: false };
}

function copyOf(client: Client & { copy?: Copy }): Copy {
  return (client.copy ??= newCopy());
}

function lengthOf(parts: Uint8Array[]): number {
  let length = 0;
  for (const part of parts) length += part.length;
  return length;
}

function frameOf(code: number, parts: Uint8Array[], client?: Playing, timing?: Timing): Buffer {
  let offset = timing ? 1 + TIMING_BYTES : 1;
  const frame = Buffer.allocUnsafe(offset + lengthOf(parts));
  frame[0] = timing ? code | ProtocolModifier.TIMED : code;
  if (timing) {
    frame.writeUInt32LE(timing.sNow >>> 0, 1);
    frame.writeUInt32LE((client?._inputBuffer?.ackSeq ?? 0) >>> 0, 5);
  }
  for (const part of parts) {
    if (part.length > 0) frame.set(part, offset);
    offset += part.length;
  }
  return frame;
}
