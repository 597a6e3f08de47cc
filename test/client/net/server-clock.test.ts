import assert from "node:assert/strict";
import { mock } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { ServerClock } from "../../../client/net/server-clock.ts";

describe("a client's idea of the server's clock", () => {
  const device = { date: 5000, uptime: 70 };
  beforeEach(() => {
    mock.method(Date, "now", () => device.date);
    mock.method(performance, "now", () => device.uptime);
  });
  afterEach(() => mock.restoreAll());

  it("is asked for again after a sleep, until an answer comes, and at no other time", async () => {
    let asked = 0;
    const clock = new ServerClock(async () => {
      await Promise.resolve();
      if (++asked === 2) clock.set(1_062_000);
    });
    async function read() {
      const times = [clock.now(), clock.now()];
      await nextTurn();
      return [times[1], asked];
    }
    clock.set(1_000_000);
    device.date += 2000;
    device.uptime += 2000;
    assert.deepEqual(await read(), [1_002_000, 0]);
    device.date += 60_000;
    assert.deepEqual(await read(), [1_002_000, 1]);
    assert.deepEqual(await read(), [1_002_000, 2]);
    assert.deepEqual(await read(), [1_062_000, 2]);
  });
});
