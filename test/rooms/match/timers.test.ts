import assert from "node:assert/strict";
import { systemClock } from "../../../rooms/system-time.ts";
import { Timers } from "../../../rooms/match/timers.ts";
import { until } from "../../support/until.ts";

describe("a timer", () => {
  it("rings once, as last set, whether it was put back or brought forward", async () => {
    const timers = new Timers(systemClock);
    const rung: string[] = [];
    const set = (name: string, ms: number, text: string) =>
      timers.set(name, ms, () => rung.push(text));
    set("back", 1, "replaced");
    set("back", 3_600_000, "far off");
    set("forward", 3_600_000, "replaced");
    set("forward", 1, "forward");
    set("in a year", 365 * 86_400_000, "too long for one timer");
    set("cancelled", 1, "cancelled");
    timers.cancel("cancelled");
    set("last", 1, "replaced");
    set("last", 30, "last");
    await until(() => rung.includes("last"));
    assert.deepEqual(rung, ["forward", "last"]);
    timers.stop();
  });
});
