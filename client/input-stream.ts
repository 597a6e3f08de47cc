import type { Room } from "@colyseus/sdk";
import { TICKS_PER_SECOND } from "../rules/contract.ts";
import type { InputStream } from "./match.ts";

/** How the SDK's own interpolation tells an input handle what moment it is drawing. */
interface Stamping {
  bindRenderDelay(delayMs: () => number): void;
}

export function openInputStream<Input>(room: Room): InputStream<Input> {
  const handle = room.input<object>();
  const { clock } = room;
  let drawnAt = 0;
  // The SDK stamps an input with its guess at the server's time, less half a round trip and this
  // delay. Cancelling its guesses leaves the very moment that was drawn.
  (handle as unknown as Stamping).bindRenderDelay(
    () => clock.serverNow() - clock.smoothedRtt() / 2 - drawnAt,
  );
  return {
    send(input, ticksBehind = 0) {
      drawnAt = clock.lastServerTime() - (ticksBehind * 1000) / TICKS_PER_SECOND;
      Object.assign(handle.data, input);
      return handle.send();
    },
    get confirmed() {
      return handle.lastProcessed;
    },
    get roundTripMs() {
      return clock.smoothedRtt();
    },
  };
}
