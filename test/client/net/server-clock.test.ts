import assert from "node:assert/strict";
import { mock } from "node:test";
import { ServerClock } from "../../../client/net/server-clock.ts";

describe("a client's idea of the server's clock", () => {
  const device = { date: 5000, uptime: 70 };
  beforeEach(() => {
    mock.method(Date, "now", () => device.date);
    mock.method(performance, "now", () => device.uptime);
  });
  afterEach(() => mock.restoreAll());

  it("runs on through a sleep, and is asked for once after each jump of the date", () => {
    let asked = 0;
    const clock = new ServerClock(() => asked++);
    clock.set(1_000_000);
    device.date += 2000;
    device.uptime += 2000;
    assert.deepEqual([clock.now(), asked], [1_002_000, 0]);
    device.date += 60_000;
    assert.deepEqual([clock.now(), clock.now(), asked], [1_062_000, 1_062_000, 1]);
    device.date -= 3_600_000;
    clock.now();
    clock.set(1_062_010);
    assert.deepEqual([clock.now(), asked], [1_062_010, 2]);
  });
});
