import assert from "node:assert/strict";
import { VirtualTime } from "../../loadtest/simulation/time.ts";
import { defineGame, turnRules, z } from "../../rooms/index.ts";
import { ROOM_LIMITS } from "../../match/limits.ts";
import { sleep } from "../../rooms/system-time.ts";
import { Runner } from "../../match/driver.ts";
import { Machine } from "../../rules/machine.ts";
import { REFUSALS } from "../../rules/text/refusals.ts";

const HOUR = 3_600_000;

/** Both answer each question within ten seconds, and a pause of one follows it. */
const quiz = defineGame({
  name: "quiz",
  rules: turnRules({
    seats: 2,
    move: z.object({}),
    setup: () => ({ step: 0, answers: [] as string[] }),
    shared: (world) => world,
    play: (world, seat) => void world.answers.push(`${seat} at ${world.step}`),
    timeout() {},
    next: (world, { seats }) =>
      ++world.step % 2 ? { wait: seats, ms: 10_000 } : { wait: [], ms: 1000 },
  }),
});

const header = { game: "quiz", version: 1, options: {}, secret: "" };

async function running({ createdAt = 0, entries = undefined as any, at = undefined as any } = {}) {
  const time = new VirtualTime();
  const setting = { commitMs: 0, fails: false, trouble: "", connected: true, shown: 0 };
  const stored: any[] = [];
  const quiet = () => {};
  const services: any = {
    clock: time,
    limits: ROOM_LIMITS,
    log: { info: quiet, warn: quiet, error: quiet },
    journal: {
      async append(write) {
        await sleep(time, setting.commitMs);
        if (setting.fails) throw new Error("disk full");
        stored.push(...write.entries);
        return "committed";
      },
    },
    holdsLease: () => true,
    trouble: () => setting.trouble || undefined,
    storeIsAway: () => setting.trouble === "store",
  };
  const record: any = { id: "m", createdAt, header };
  const machine = new Machine(quiz.rules, header);
  machine.replay(entries ?? []);
  const opening = entries
    ? { record, epoch: 2, entries, at, game: quiz, machine }
    : { record, steps: [] };
  const runner = new Runner(services, quiz, opening, {
    beforeCommit: quiet,
    show: () => void setting.shown++,
    stalled: quiet,
    fenced: quiet,
    isConnected: () => setting.connected,
  });
  const joins: any = ["a", "b"].map((player) => ({ type: "join", player, name: player }));
  void runner.open(entries ? [] : [...joins, { type: "start" }]);
  await time.pass(0);
  return {
    time,
    setting,
    stored,
    runner,
    world: () => runner.machine.state.world as any,
    msLeft: () => runner.endsAt! - time.now(),
    async move(player: string, request = {}) {
      const answer = runner.move(player, { move: {}, ...request });
      await time.pass(setting.commitMs + 40);
      return answer;
    },
  };
}

describe("a runner", () => {
  it("shows and answers a move only once it is committed", async () => {
    const { runner, time, setting } = await running();
    const { shown } = setting;
    setting.commitMs = 100;
    let answered = false;
    void runner.move("a", { move: {} }).then(() => (answered = true));
    await time.pass(99);
    assert.deepEqual([setting.shown, answered], [shown, false]);
    await time.pass(1);
    assert.deepEqual([setting.shown, answered], [shown + 1, true]);
  });

  it("refuses a move that was chosen for a wait that is over, but not one that names none", async () => {
    const { runner, time, move, world } = await running();
    const wait = runner.machine.state.wait!.number;
    assert.equal(await move("a", { wait, id: 1 }), undefined);
    await time.pass(12_000);
    assert.equal(await move("b", { wait }), REFUSALS.staleMove);
    // Its answer was lost, and it must not be told now that it failed.
    assert.equal(await move("a", { wait, id: 1 }), undefined);
    assert.equal(await move("b"), undefined);
    assert.deepEqual(world().answers, ["0 at 1", "1 at 3"]);
  });

  it("counts no time for which it was not running, however old its record is", async () => {
    const before = await running();
    await before.time.pass(3000);
    await before.move("a");
    const createdAt = before.time.date() - 25 * HOUR;
    const after = await running({ createdAt, entries: before.stored });
    assert.deepEqual([after.runner.machine.state.phase, after.msLeft()], ["playing", 7000]);
    const later = await running({ createdAt, entries: before.stored, at: 9000 });
    assert.equal(later.msLeft(), 1000);
  });

  it("counts neither a slow commit nor a failing one against a deadline", async () => {
    const { time, setting, move, msLeft, runner, world } = await running();
    setting.commitMs = 5000;
    await move("a");
    assert.equal(msLeft(), 9960);
    Object.assign(setting, { commitMs: 0, fails: true });
    await time.pass(10_000 + HOUR);
    assert.ok(runner.stalled);
    setting.fails = false;
    await time.pass(500);
    assert.deepEqual([runner.stalled, world().step], [false, 2]);
    assert.ok(msLeft() >= 500);
  });

  it("takes a move that was waiting to be read when a stall ran past the deadline", async () => {
    const { time, move, world } = await running();
    await time.pass(9000);
    time.block(3000);
    await time.pass(5);
    assert.equal(await move("a"), undefined);
    await time.pass(250);
    assert.deepEqual(world(), { step: 2, answers: ["0 at 1"] });
  });

  it("plays on through deadlines and pauses while Redis is away", async () => {
    const { time, setting, world } = await running();
    setting.trouble = "Redis";
    await time.pass(11_500);
    assert.equal(world().step, 3);
  });

  for (const [trouble, connected] of [
    ["Redis", false],
    ["store", true],
  ] as const) {
    it(`lets nobody be late whom trouble with ${trouble} keeps out, but ends a pause`, async () => {
      const { time, setting, move, world } = await running();
      await move("a");
      await move("b");
      Object.assign(setting, { trouble, connected });
      await time.pass(HOUR);
      assert.equal(world().step, 3);
      setting.trouble = "";
      await time.pass(10_100);
      assert.ok(world().step > 3);
    });
  }
});
