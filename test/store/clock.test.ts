import assert from "node:assert/strict";
import { VirtualTime } from "../../loadtest/simulation/time.ts";
import { storeClock } from "../../store/clock.ts";

describe("the store's clock, as a write reads it", () => {
  it("is not behind after its process has missed the beats of others", async () => {
    const time = new VirtualTime();
    const clock = storeClock(0, async () => 5000, time);
    await clock.beat(true);
    time.block(700);
    assert.equal(await clock.latest(() => assert.fail("no need to ask")), 5700);
    time.block(3000);
    assert.ok((await clock.latest(async () => 8000)) >= 8700);
    assert.equal(await clock.latest(async () => 5000), 5000);
  });

  it("is not behind one that has come out of an outage a moment earlier", async () => {
    const time = new VirtualTime();
    const [first, second] = [0, 1].map(() => storeClock(5000, async () => 5000, time));
    await second.beat(false);
    await first.beat(true);
    time.block(700);
    assert.ok((await second.latest(async () => 5000)) >= first.now());
  });
});
