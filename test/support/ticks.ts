import { Driver } from "../../match/driver.ts";
import { roomOf } from "./rooms.ts";

/** Call it in a `describe`: real-time matches then take a tick when told to, and not by the clock. */
export function useHandTicks() {
  let restore: () => void;
  before(() => {
    const { send } = Driver.prototype;
    Driver.prototype.send = function (event) {
      if (event.type === "open") {
        let ticks = false;
        Object.defineProperty(this.match, "nextTickAt", {
          enumerable: true,
          get: () => (ticks ? Number.MAX_SAFE_INTEGER : undefined),
          set(at) {
            ticks = at !== undefined;
          },
        });
      }
      send.call(this, event);
    };
    restore = () => void (Driver.prototype.send = send);
  });
  after(() => restore());
  /** Resolves once the ticks are shown. */
  return (id: string, count = 1) => {
    const room = roomOf(id);
    const ticks = Array.from({ length: count }, (_, ahead) => room.venue.gather(ahead));
    for (const inputs of ticks) room.driver.send({ type: "inputs", inputs });
    return room.driver.ask({ type: "due" });
  };
}
