import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { tictactoe } from "../../rooms/games.ts";
import { think } from "../../rules/bot.ts";
import { localMatch } from "../../rules/testing.ts";
import { createBotPool } from "../../server/bot-pool.ts";
import { BUILT_IN_GAMES } from "../../server/catalog.ts";
import { thinker } from "../fixtures/thinking-games.ts";
import { sdkGuest } from "../support/sdk.ts";
import { testServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const THINKER_URL = new URL("../fixtures/thinking-games.ts", import.meta.url);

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
  const limits = { threads: 1, waiting: 3, thinkMs: 60_000 };
  const pool = createBotPool(pino({ level: "silent" }), limits);
  const ask = (shared = {}, level = "hard") =>
    pool.think(thinker, THINKER_URL.href, taskOf(shared, level))!;
  after(() => pool.stop());

  it("thinks in another thread, which yields to matches", async () => {
    const { threadId, priority } = await ask();
    assert.notEqual(threadId, 0);
    if (process.platform === "linux") assert.equal(priority, Math.min(19, getPriority() + 15));
  });

  it("thinks on this thread for a game that no module exports", async () => {
    assert.equal((await pool.think(thinker, undefined, taskOf({}))).threadId, 0);
  });

  it("makes the move that the same seed gives without a thread", async () => {
    const view = localMatch(tictactoe).view(0);
    for (const seed of ["a", "b", "c"]) {
      const task = { view, seat: 0, level: "easy", seed: [seed] };
      assert.deepEqual(
        await pool.think(tictactoe, BUILT_IN_GAMES.href, task),
        think(tictactoe, task),
      );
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
