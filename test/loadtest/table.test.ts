import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { fixturesOf, type Plan } from "../../loadtest/plan.ts";
import { newRecorder } from "../../loadtest/player.ts";
import { Table } from "../../loadtest/table.ts";
import { emptySample } from "../../loadtest/tally.ts";
import * as games from "../../games/index.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { countdown } from "./countdown.ts";

const COUNTDOWN = fileURLToPath(new URL("countdown.ts", import.meta.url));

describe("a table of the load test", () => {
  let server: TestServer;
  let served = { moves: 0 };
  let tables: Table[] = [];

  before(async () => {
    server = await testServer({ games: [...Object.values(games), countdown] });
    const ignore = () => {};
    server.service.roomServices.meter = {
      moves: (_game, count) => (served.moves += count),
      sent: ignore,
      received: ignore,
      refusal: ignore,
      commit: ignore,
      tick: ignore,
    };
  });
  beforeEach(() => (served = { moves: 0 }));
  afterEach(closeTables);
  after(() => server.stop());

  async function closeTables() {
    for (const table of tables) table.close();
    await Promise.all(tables.map(({ done }) => done));
    tables = [];
  }

  async function open(game: string, settings: Partial<Plan> = {}) {
    const usual = { url: `${server.url}/`, level: "easy", rated: false, thinkMs: 1 } as const;
    const plan = { ...usual, games: [game], ...settings };
    const recorder = newRecorder(emptySample());
    const [fixture] = await fixturesOf(plan);
    tables.push(new Table({ plan, recorder, rateLimited: assert.fail }, fixture));
    return recorder.sample;
  }

  /** Holds up every commit until the returned function is called. */
  function holdCommits() {
    const { roomServices } = server.service;
    const { journal } = roomServices;
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    roomServices.journal = {
      ...journal,
      append: (write) => released.then(() => journal.append(write)),
    };
    return () => {
      roomServices.journal = journal;
      release();
    };
  }

  for (const game of ["tictactoe", "oneleft", "blackjack", "nuggets"]) {
    it(`counts the moves of ${game} that the server counts`, async () => {
      const sample = await open(game);
      await until(() => sample.moves >= 4);
      await closeTables();
      assert.deepEqual([...sample.errors], []);
      assert.equal(sample.moves, served.moves);
      assert.equal(sample.latency.length, sample.moves + sample.overtaken);
      assert.ok(sample.bytesIn > 0 && sample.bytesOut > 0);
    });
  }

  it("makes its first move at once, however long its players think", async () => {
    const sample = await open(COUNTDOWN, { thinkMs: 3_600_000 });
    await until(() => sample.moves > 0);
  });

  it("counts a real-time input once a patch has confirmed it", async () => {
    const sample = await open("wolf", { players: 2, options: { practice: true } });
    await until(() => sample.moves >= 20);
    await closeTables();
    assert.deepEqual([...sample.errors], []);
    assert.equal(sample.latency.length, sample.moves);
    assert.ok(served.moves > 0);
    // Some inputs wait for the better part of the 100 ms between two patches.
    assert.ok(Math.max(...sample.latency) > 40);
  });

  it("plays one match after another of a game from outside, and leaves none open", async () => {
    const sample = await open(COUNTDOWN, { rated: true });
    await until(() => sample.finished >= 2);
    const [{ match }] =
      (await until(() => tables[0].players.size === 2 && [...tables[0].players])) || [];
    await closeTables();
    assert.deepEqual([...sample.errors], []);
    assert.deepEqual(await server.service.store.unfinishedOf(match.player, 10), []);
  });

  it("counts a stall for every move that was due in it, not only for the one under way", async () => {
    const sample = await open("nuggets", { players: 1, thinkMs: 50 });
    await until(() => sample.moves >= 1);
    const release = holdCommits();
    await sleep(1000);
    const before = sample.latency.length;
    release();
    await until(() => sample.latency.length >= before + 4);
    assert.ok(sample.latency.slice(before, before + 4).every((ms) => ms > 200));
  });

  it("does not take a player who is behind for one who gets no answer", async () => {
    const sample = await open("nuggets", { players: 1, thinkMs: 0.01 });
    // The room answers 30 moves a second, so each is sent later than the last, and answered.
    await until(() => sample.latency.at(-1)! > 300);
    const [player] = tables[0].players;
    const [answered, now] = [sample.moves, performance.now()];
    await until(() => sample.moves > answered && player.waitingSince !== undefined);
    assert.ok(player.waitingSince! >= now);
  });

  it("gives up on a move that gets no answer, and keeps its time", async () => {
    const sample = await open("tictactoe");
    await until(() => sample.moves >= 1);
    const release = holdCommits();
    await until(() => {
      tables[0].giveUpOverdue(200);
      return sample.errors.has("a move got no answer in tictactoe");
    });
    release();
    assert.ok(sample.latency.at(-1)! >= 200);
  });

  it("names a refusal and a match that the game's code broke", async () => {
    const refused = await open(COUNTDOWN, { options: { fault: "refuses" } });
    const broken = await open(COUNTDOWN, { options: { fault: "throws" } });
    await until(() => [...refused.errors.keys()].some((key) => key.startsWith("move refused: No")));
    await until(() => broken.errors.has("a match ended as aborted"));
    assert.equal(refused.moves + broken.finished, 0);
  });

  it("has players drop out and come back without an error", async () => {
    const sample = await open("nuggets", { players: 10, churnSeconds: 0.1, thinkMs: 20 });
    await until(() => sample.joins >= 12);
    await closeTables();
    assert.deepEqual([...sample.errors], []);
  });

  it("refuses a plan that cannot be played", async () => {
    await assert.rejects(open("chess"), /"chess" is not built in .* give its module/);
    await assert.rejects(open("./nowhere.ts"), /nowhere\.ts/);
    await assert.rejects(open("tictactoe", { players: 3 }), /takes 2 players, not 3/);
    await assert.rejects(open("tictactoe", { options: { sise: 3 } }), /no option "sise"/);
  });
});
