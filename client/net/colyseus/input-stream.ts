import type { Room } from "@colyseus/sdk";
import { TICKS_PER_SECOND } from "../../../rules/contract.ts";
import type { InputStream } from "../../view/match.ts";
import { releaseInputClass } from "./reflection.ts";

export function openInputStream<Input>(room: Room): InputStream<Input> {
  const handle = room.input<object>();
  releaseInputClass(room, handle.data);
  const { clock } = room;
  let drawnAt = 0;
  // The SDK stamps an input with its guess at the server's time, less half a round trip. Replacing
  // the guess makes that the very moment that was drawn.
  clock.serverNow = () => drawnAt + clock.smoothedRtt() / 2;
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
