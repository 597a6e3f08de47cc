import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mock } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createGuard } from "../../../server/guard/guard.ts";
import { Scheduler } from "../../../rooms/scheduler.ts";

describe("the guard", () => {
  beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
  afterEach(() => mock.timers.reset());

  /** Its clock stands still, so all work follows the last at once. */
  function guarded() {
    const shares: string[][] = [[]];
    const running = (match) => (match ? shares.at(-1)!.push(match) : shares.push([]));
    const guard = createGuard(new Scheduler({ now: () => 0 }), { running });
    return {
      work: (match: string, mayWait = true) => guard({ owner: match, match, mayWait, run() {} }),
      /** The matches in each watched call so far. */
      async shares() {
        for (let turn = 0; turn < 5; turn++) await nextTurn();
        return shares.slice(0, -1).map((matches) => matches.join(""));
      },
    };
  }

  it("gathers the work that closely follows another match's, and no other", async () => {
    const { work, shares } = guarded();
    await work("a");
    await work("a");
    void work("b");
    assert.deepEqual(await shares(), ["a", "a"]);
    void work("c");
    mock.timers.tick(2);
    assert.deepEqual(await shares(), ["a", "a", "bc"]);
  });

  it("has the sockets read between any two long calls", async () => {
    let now = 0;
    const guard = createGuard(new Scheduler({ now: () => now }));
    // Unlike TCP, it has delivered by the time that a write returns.
    const path = join(tmpdir(), `roomwright-guard-${process.pid}.sock`);
    const server = createServer().listen(path);
    await once(server, "listening");
    const client = connect(path);
    const [[socket]] = await Promise.all([once(server, "connection"), once(client, "connect")]);
    let order = "";
    socket.on("data", () => (order += "s"));
    function run() {
      order += "w";
      now += 50;
      client.write("a move");
    }
    // Work that waits in line, and then work that follows its own last step.
    await Promise.all(["a", "b"].map((owner) => guard({ owner, run })));
    for (let step = 0; step < 2; step++) await guard({ owner: "a", run });
    await once(socket, "data");
    client.destroy();
    server.close();
    assert.equal(order, "wswswsws");
  });

  it("keeps no work waiting that may not wait", async () => {
    const { work, shares } = guarded();
    await work("a");
    void work("b");
    await work("c", false);
    await work("d", false);
    mock.timers.tick(2);
    assert.deepEqual(await shares(), ["a", "bc", "d"]);
  });
});
