import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { defineGame, schema, t, turnRules, z } from "../../../rooms/index.ts";
import { think } from "../../../bots/bot.ts";
import { localMatch } from "../../../rules/testing.ts";
import { createBotPool } from "../../../server/bots/pool.ts";
import { builtInPath, loadGames } from "../../../server/loader/game-file.ts";
import { thinker as unbuilt } from "../../fixtures/thinking-games.ts";
import { sdkGuest } from "../../support/sdk.ts";
import { testServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

const THINKER_URL = new URL("../../fixtures/thinking-games.ts", import.meta.url);

function newGate() {
  const gate = join(tempFolder(), "gate");
  return {
    gate,
    reached: () => until(() => existsSync(`${gate}.reached`)),
    open: () => writeFileSync(gate, ""),
  };
}

function taskOf(shared, level = "hard") {
  return { view: { shared }, seat: 1, level, seed: ["pool"] };
}

describe("the bot pool", () => {
  const limits = { threads: 1, spareThreads: 1, waiting: 3, patienceMs: 60_000, thinkMs: 60_000 };
  const pool = createBotPool(pino({ level: "silent" }), limits);
  const ask = (shared = {}, level = "hard") => pool.think(thinker, taskOf(shared, level))!;
  let thinker, tictactoe;
  before(async () => {
    [[thinker], [tictactoe]] = await Promise.all(
      [THINKER_URL, builtInPath("tictactoe")].map(loadGames),
    );
  });
  after(() => pool.stop());

  it("thinks in another thread, which yields to matches", async () => {
    const { threadId, priority } = await ask();
    assert.notEqual(threadId, 0);
    if (process.platform === "linux") assert.equal(priority, Math.min(19, getPriority() + 5));
  });

  it("thinks on this thread for a game that is not built", async () => {
    assert.equal((await pool.think(unbuilt, taskOf({}))).threadId, 0);
  });

  it("makes the move that the same seed gives without a thread", async () => {
    const view = localMatch(tictactoe).view(0);
    for (const seed of ["a", "b", "c"]) {
      const task = { view, seat: 0, level: "easy", seed: [seed] };
      assert.deepEqual(await pool.think(tictactoe, task), think(tictactoe, task));
    }
  });

  it("turns jobs away while its queue is full, and keeps the others as they were given", async () => {
    const { gate, open } = newGate();
    const shared = { act: "as given" };
    const jobs = [ask({ gate }), ask(shared), ask(shared), ask(shared)];
    shared.act = "changed since";
    assert.equal(ask(), undefined);
    open();
    const moves = await Promise.all(jobs);
    assert.deepEqual(
      moves.slice(1).map(({ act }) => act),
      Array(3).fill("as given"),
    );
    assert.equal(new Set(moves.map(({ threadId }) => threadId)).size, 1);
    assert.ok(await ask());
  });

  it("lets an easy bot pass hard ones, which keep their order", async () => {
    const order = [];
    const jobs = [["running"], ["first"], ["second"], ["quick", "easy"]].map(([act, level]) =>
      ask({ act }, level).then(() => order.push(act)),
    );
    await Promise.all(jobs);
    assert.deepEqual(order, ["running", "quick", "first", "second"]);
  });

  it("fails the one job whose bot throws, or ends its thread", async () => {
    const [throws, exits, sound] = await Promise.allSettled([
      ask({ act: "throw" }),
      ask({ act: "exit" }),
      ask(),
    ]);
    assert.match(throws.reason.message, /the bot is broken/);
    assert.match(exits.reason.message, /exited with code: 3/);
    assert.equal(sound.status, "fulfilled");
  });

  it("gives up on a stuck bot, and goes on with the next", async () => {
    limits.thinkMs = 200;
    const stuck = ask({ gate: newGate().gate });
    limits.thinkMs = 60_000;
    const next = ask();
    await assert.rejects(stuck, /the thinker bot found no move in/);
    assert.ok(await next);
  });

  it("thinks beside a stuck bot, but gives one game no more than its spare threads", async () => {
    const { gate, open } = newGate();
    limits.patienceMs = 1;
    const stuck = [ask({ gate })];
    assert.ok(await ask());
    stuck.push(ask({ gate }));
    let answered = false;
    const third = ask().then(() => (answered = true));
    const task = { view: localMatch(tictactoe).view(0), seat: 0, level: "easy", seed: [] };
    assert.ok(await pool.think(tictactoe, task));
    assert.equal(answered, false);
    limits.patienceMs = 60_000;
    open();
    await Promise.all([...stuck, third]);
  });

  it("drops waiting jobs that nobody wants any more, which makes room for others", async () => {
    const { gate, open } = newGate();
    let wanted = true;
    const running = ask({ gate });
    const dropped = [1, 2, 3].map(() =>
      pool.think(thinker, taskOf({ act: "throw" }), () => wanted)!,
    );
    wanted = false;
    const next = ask();
    assert.ok(next);
    assert.deepEqual(await Promise.all(dropped), [undefined, undefined, undefined]);
    open();
    await Promise.all([running, next]);
  });

  it("ends thinking and waiting jobs when it stops", async () => {
    const { gate, reached } = newGate();
    const results = Promise.allSettled([ask({ gate }), ask()]);
    await reached();
    await pool.stop();
    assert.deepEqual(
      (await results).map(({ status }) => status),
      ["rejected", "rejected"],
    );
  });
});

describe("a match whose bot thinks in a thread", () => {
  let server;
  afterEach(() => server.stop());

  async function againstBot(options) {
    const guest = await sdkGuest(server.url);
    const room = await guest.create("thinker", { options });
    await room.request("addBot", { level: "hard" });
    return { guest, room };
  }

  it("has the bot think again if a seat went out meanwhile", async () => {
    const rules = turnRules({
      seats: 3,
      move: z.int(),
      setup: () => ({ left: 3, said: false }),
      leave: (world) => void world.left--,
      shared: ({ left }) => ({ left }),
      moves: ({ shared }) => [shared.left],
      play: (world) => void (world.said = true),
      next: ({ said }) => (said ? { winners: [2], reason: "counted" } : { wait: [2] }),
    });
    const counter = defineGame({
      name: "counter",
      rules,
      schema: { shared: schema({ left: t.uint8() }, "Counter") },
      bot: { searches: true, paceMs: 0, move: ({ shared }) => shared.left },
    });
    server = await testServer({ games: [counter] });
    const room = await (await sdkGuest(server.url)).create("counter");
    const other = await (await sdkGuest(server.url)).joinById(room.roomId);
    const { roomServices } = server.service;
    const { think: thinkNow } = roomServices;
    roomServices.think = (...job) => {
      roomServices.think = thinkNow;
      return thinkNow(...job).then((move) => other.request("resign").then(() => move));
    };
    await room.request("addBot", {});
    await until(() => room.state.phase === "over");
    assert.equal(room.state.outcome.reason, "counted");
  });

  it("ends alone when the bot throws, and outlives a stop in the middle of a thought", async () => {
    const settings = { games: [THINKER_URL], data: tempFolder() };
    server = await testServer(settings);
    const { room: broken } = await againstBot({ act: "throw" });
    await until(() => broken.state.phase === "over");
    assert.equal(broken.state.outcome.reason, "aborted");

    const { gate, reached, open } = newGate();
    const { guest, room } = await againstBot({ gate });
    await reached();
    await room.request("chat", { text: "The room answers meanwhile." });
    await server.stop();

    server = await testServer({ ...settings, port: Number(new URL(server.url).port) });
    const again = await guest.joinById(room.roomId);
    assert.equal(again.state.phase, "playing");
    open();
    await until(() => again.state.phase === "over");
    assert.equal(again.state.outcome.reason, "moved");
  });
});
