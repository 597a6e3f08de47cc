import type { Room } from "@colyseus/sdk";
import type { InputStream } from "./match.ts";

/** How far behind the newest patch a view draws what it interpolates. */
export const RENDER_DELAY_MS = 100;

export function openInputStream<Input>(room: Room): InputStream<Input> {
  const handle = room.input<object>({ renderDelay: RENDER_DELAY_MS });
  return {
    send(input) {
      Object.assign(handle.data, input);
      handle.send();
      return handle.sentCount;
    },
    get confirmed() {
      return handle.lastProcessed;
    },
    get roundTripMs() {
      return room.clock.smoothedRtt();
    },
  };
}
