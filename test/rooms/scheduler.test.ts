import assert from "node:assert/strict";
import { Scheduler } from "../../rooms/scheduler.ts";
import { workLog } from "../support/work-log.ts";

describe("the scheduler", () => {
  const log = workLog();
  const ask = (scheduler: Scheduler, owner: string, ms: number) =>
    scheduler.run(owner, () => log.work(owner, ms));

  it("lets work run at once until a turn of the event loop has lasted a slice", async () => {
    const scheduler = new Scheduler(log);
    const asked = Array.from({ length: 7 }, () => ask(scheduler, "a", 4));
    assert.equal(log.names().length, 3);
    await Promise.all(asked);
    assert.deepEqual(log.turns(), ["a a a", "a a a", "a"]);
  });

  it("puts a newcomer before all that another owner has waiting", async () => {
    const scheduler = new Scheduler(log);
    const hog = Array.from({ length: 4 }, () => ask(scheduler, "hog", 50));
    await hog[1];
    await Promise.all([ask(scheduler, "ann", 1), ask(scheduler, "ann", 0), ...hog]);
    assert.deepEqual(log.turns(), ["hog", "hog", "ann ann hog", "hog"]);
  });

  it("gives no second slice to a turn in which the last waiting work has used one", async () => {
    const scheduler = new Scheduler(log);
    const asked = [ask(scheduler, "first", 50), ask(scheduler, "waited", 50)];
    // Just after the waiting work, as the store's answer to a commit may come.
    await new Promise((done) =>
      setImmediate(() => setImmediate(() => done(ask(scheduler, "late", 50)))),
    );
    await Promise.all(asked);
    assert.deepEqual(log.turns(), ["first", "waited", "late"]);
  });

  it("counts what follows from a piece of work, and goes on after one that throws", async () => {
    const scheduler = new Scheduler(log);
    void ask(scheduler, "first", 10);
    const failing = scheduler.run("a", () => assert.fail("broken"));
    const later = async (name: string) => {
      await scheduler.turn("a");
      for (let hop = 0; hop < 20; hop++) await Promise.resolve();
      log.work(name, 10);
    };
    await Promise.all([assert.rejects(failing, /broken/), later("b"), later("c")]);
    assert.deepEqual(log.turns(), ["first", "b", "c"]);
  });
});
