import type { Schema } from "@colyseus/schema";
import type { Room } from "@colyseus/sdk";
import type { InputShape } from "../../../rules/real-time/inputs.ts";
import type { SchemaClass } from "../../../schema/envelope.ts";
import { fieldsOf } from "../../../schema/fields.ts";
import { HELD, type Held } from "../../../schema/held.ts";
import type { Feed } from "../../frames/live-frames.ts";
import { releaseInputClass } from "./reflection.ts";

/** Call it before any message can come. What it returns changes in place. */
export function followHeldInputs(room: Room): Feed["held"] {
  const held: Feed["held"] = { base: 0, inputs: {} };
  room.onMessage(HELD, ([base, changes]: Held) => {
    held.base = base;
    for (const [seat, input] of Object.entries(changes))
      held.inputs[Number(seat)] = input ?? undefined;
  });
  return held;
}

export function openInputStream(room: Room, shape: InputShape, held: Feed["held"]): Feed {
  const handle = room.input<Schema>();
  releaseInputClass(room, handle.data);
  const fields = fieldsOf(handle.data.constructor as SchemaClass);
  // The SDK sends what has changed, so a field that an input leaves out would keep its last value.
  const absent = Object.fromEntries(shape.optional.map((name) => [name, undefined]));
  const { clock } = room;
  const { tickMs } = shape;
  let drawnAt = 0;
  // The SDK stamps an input with its guess at the server's time, less half a round trip. Replacing
  // the guess makes that the very moment that was drawn.
  clock.serverNow = () => drawnAt + clock.smoothedRtt() / 2;
  return {
    shape,
    tickMs,
    held,
    send(input, ticksBehind = 0) {
      drawnAt = clock.lastServerTime() - ticksBehind * tickMs;
      Object.assign(handle.data, absent, input);
      return handle.send();
    },
    get confirmed() {
      return handle.lastProcessed;
    },
    get roundTripMs() {
      return clock.smoothedRtt();
    },
    get tick() {
      return clock.lastServerTime() / tickMs;
    },
    ticksPerPatch: Math.max(1, Math.round((clock.patchInterval?.() ?? 0) / tickMs)),
    get sent() {
      return handle.sentCount;
    },
    carried(input) {
      const values: Record<string, unknown> = { ...input };
      for (const { name, item } of fields) {
        const value = values[name];
        if (typeof value !== "number" || typeof item !== "string") continue;
        if (item.includes("int")) values[name] = Math.trunc(value);
        else if (item === "float32") values[name] = Math.fround(value);
      }
      return values;
    },
  };
}
