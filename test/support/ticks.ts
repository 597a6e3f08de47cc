import { TickRoom } from "../../rooms/tick-room.ts";

/** Call it in a `describe`: tick rooms then take a step when told to, and not by the clock. */
export function useHandTicks() {
  const steps = new Map<string, () => void>();
  before(() => {
    TickRoom.prototype.setFixedTimestep = function (step) {
      // The step is taken at once, however long this turn of the event loop has lasted.
      this.runner.turn = () => undefined;
      steps.set(this.roomId, step as () => void);
      // A room with no timer of its own has each patch move its clock.
      this.setTimestep(() => {}, 1e9);
    };
  });
  after(() => Reflect.deleteProperty(TickRoom.prototype, "setFixedTimestep"));
  return (id: string, count = 1) => {
    for (let step = 0; step < count; step++) steps.get(id)!();
  };
}
