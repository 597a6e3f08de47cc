import assert from "node:assert/strict";
import { VirtualTime } from "../../loadtest/simulation/time.ts";
import { ROOM_LIMITS } from "../../match/limits.ts";
import { sleep } from "../../rooms/system-time.ts";
import { Runner } from "../../match/driver.ts";
import { banksAt } from "../../rules/waits/clock.ts";
import { Machine } from "../../rules/machine.ts";
import { parseOptions } from "../../rules/options.ts";
import { scripted } from "../support/scripted.ts";

/** Seats "a" and "b" are people, and the third is a bot if one is given. */
async function running(options, { bot, commitMs = 0, recover, ...more }: any = {}) {
  const time = new VirtualTime();
  const stored: any[] = [];
  const quiet = () => {};
  const append = async ({ entries }) => (
    await sleep(time, commitMs),
    stored.push(...entries),
    "committed"
  );
  const services: any = {
    clock: time,
    limits: ROOM_LIMITS,
    log: { info: quiet, warn: quiet, error: assert.fail },
    journal: { append },
    holdsLease: () => true,
    trouble: () => more.trouble,
    storeIsAway: () => false,
    think: () => sleep(time, 1000).then(() => "move"),
  };
  const game = { ...scripted, bot };
  const header = {
    game: "scripted",
    version: 1,
    options: parseOptions(game.rules, options),
    secret: "",
  };
  const record: any = { id: "m", createdAt: 0, header };
  const machine = new Machine(game.rules, header);
  machine.replay(recover?.entries ?? []);
  const opening = recover ? { record, epoch: 2, game, machine, ...recover } : { record, steps: [] };
  const isConnected = (player) => player !== more.absent;
  const audience = { beforeCommit: quiet, show: quiet, stalled: quiet, fenced: quiet, isConnected };
  const runner = new Runner(services, game, opening, audience);
  const joins: any[] = ["a", "b", "c"].map((player) => ({ type: "join", player, name: player }));
  if (bot) joins[2].bot = "easy";
  void runner.open(recover ? [] : [...joins, { type: "start" }]);
  await time.pass(commitMs);
  const move = (player, move) => void runner.move(player, { move });
  return { time, runner, stored, move, world: () => runner.machine.state.world as any };
}

describe("the runner's waits", () => {
  const night = (wait, ms = 5000) => ({ waits: [{ wait, ms, secret: true }, { wait: [2] }] });

  it("keep a secret deadline where it is, however slowly a move is stored", async () => {
    const { time, runner, move } = await running(night([0]), { commitMs: 800 });
    const { endsAt } = runner;
    move("a", "move");
    await time.pass(2000);
    assert.equal(runner.endsAt, endsAt);
  });

  it("excuse a secret deadline in an outage alike, whoever is awaited", async () => {
    for (const wait of [[0], [1]]) {
      const { time, world } = await running(night(wait), { trouble: "redis", absent: "a" });
      await time.pass(6000);
      assert.equal(world().step, 0);
    }
  });

  it("give a bot the same pace after a secret wait, whether or not it was awaited in it", async () => {
    const bot = { searches: true, move: () => "move" };
    const logs = [];
    for (const wait of [[0], [2]]) {
      const { time, world } = await running(night(wait, 600), { bot });
      await time.pass(7000);
      logs.push(world().log);
    }
    assert.equal(logs[0].length, 1);
    assert.deepEqual(logs[1], logs[0]);
  });

  it("let a searching bot move in time amid a stream of anytime moves", async () => {
    const bot = { searches: true, move: () => "move" };
    const { time, move, world } = await running(
      { waits: [{ wait: [2], ms: 5000 }, { wait: [0] }] },
      { bot },
    );
    for (let count = 0; count < 20; count++) {
      move("a", "whisper");
      await time.pass(300);
    }
    assert.match(
      world().log.find((line) => line.startsWith("2")),
      /^2 move/,
    );
  });

  it("go on with the same banks after a crash, and end when one is empty", async () => {
    const options = {
      clock: { bankMs: 10_000, incrementMs: 1000 },
      waits: [{ wait: [0] }, { wait: [1] }],
    };
    const first = await running(options);
    await first.time.pass(4000);
    first.move("a", "move");
    await first.time.pass(1);
    const { time, runner, world } = await running(options, {
      recover: { entries: first.stored, at: 7000 },
    });
    assert.deepEqual(banksAt(runner.machine.state, runner.now), [7000, 7000, 10_000]);
    await time.pass(6990);
    assert.equal(world().log.length, 1);
    await time.pass(20);
    assert.match(world().log[1], /^1 late at 1400\d$/);
  });
});
