import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { startPostgres, startRedis } from "../../../loadtest/faults/services.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { needs } from "../../support/programs.ts";
import { refusalOf, sdkAs, startedMatch } from "../../support/sdk.ts";
import { spawnServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";

const GAMES = fileURLToPath(new URL("../../fixtures/looping-games.ts", import.meta.url));
const FLAGS = ["--no-built-in-games", "--no-rate-limits", "--no-fsync", "--game", GAMES];
const STOPPED = "The game's code did not return within 2 s.";

type Server = Awaited<ReturnType<typeof spawnServer>>;

const send = (room, move) => room.request("move", { move }, { timeout: 60_000 });
const linesOf = ({ stderr }: Server) =>
  stderr
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

describe("a game's code that does not return", () => {
  let server: Server;
  let bystander;
  before(async () => {
    server = await spawnServer({ flags: FLAGS });
    [bystander] = (await startedMatch(server.url, "stuck", 1)).rooms;
  });
  after(() => server.stop());

  async function expectAborted(game: string, move?: object, message = STOPPED) {
    const { id, rooms } = await startedMatch(server.url, game, 1);
    const hanging = move && send(rooms[0], move).catch(() => {});
    await Promise.all([hanging, send(bystander, { where: "nowhere" })]);
    await until(() => rooms[0].state.outcome.reason === "aborted", 60_000);
    const line = await until(() => linesOf(server).find(({ match, err }) => match === id && err));
    assert.deepEqual([line.game, line.err.message], [game, message]);
    await send(bystander, { where: "nowhere" });
    assert.equal(bystander.closed, undefined);
    const replay = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    return parseReplayFile(replay).entries.map(({ type }) => type);
  }

  for (const where of [
    "loop",
    "recursion",
    "refine",
    "expression",
    "package",
    "commonJs",
    "view",
  ]) {
    it(`(${where}) ends that match alone, is logged, and is kept out of the replay`, async () => {
      assert.deepEqual(await expectAborted("stuck", { where }), ["join", "start", "halt"]);
    });
  }

  it("is stopped while it builds a huge array", async () => {
    assert.deepEqual(await expectAborted("stuck", { where: "hoard" }), ["join", "start", "halt"]);
  });

  it("is stopped by the stack's limit", () =>
    expectAborted("stuck", { where: "overflow" }, "Maximum call stack size exceeded"));

  it("is stopped in a question's label", () => expectAborted("stuck-label", { answer: 1 }));

  it("is stopped in a tick", () => expectAborted("stuck-tick"));

  it("leaves a server that logs what a game prints, and stops cleanly", async () => {
    await send(bystander, { where: "nowhere" });
    assert.equal(await server.stop(), 0);
    const printed = linesOf(server).filter(({ from }) => from === "stderr");
    assert.ok(printed.some(({ msg }) => msg === "not stuck\nat all"));
  });
});

describe("a match that runs its process out of memory", () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=160" };

  /** Each death comes during a move of the one match, beside another that is innocent. */
  async function dieTwice(flags: string[], die: (server: Server, room) => Promise<unknown>) {
    let server = await spawnServer({ flags, env });
    const matches = [
      await startedMatch(server.url, "stuck", 1),
      await startedMatch(server.url, "stuck", 1),
    ];
    const rejoin = ({ id, guests }) => sdkAs(server.url, guests[0]).joinById(id);
    const regain = (match) => until(() => rejoin(match).catch(() => undefined));
    for (let death = 0; death < 2; death++) {
      await send(await regain(matches[1]), { where: "" });
      await die(server, await regain(matches[0]));
      server = await server.again();
    }
    assert.equal((await regain(matches[1]))!.state.phase, "playing");
    return { server, id: matches[0].id, rejoin: () => rejoin(matches[0]) };
  }

  async function expectSetAside(flags: string[], where = "fill") {
    const { server, id, rejoin } = await dieTwice(flags, async ({ exited }, room) => {
      send(room, { where }).catch(() => {});
      assert.notEqual(await exited, 0);
    });
    const line = await until(() => linesOf(server).find(({ match }) => match === id));
    assert.match(line.msg, /set aside, since its code has twice ended a process/);
    await until(async () => /cannot run the match just now/.test(await refusalOf(rejoin())));
    await server.stop();
  }

  it("is set aside after the second time, and the others play on", async function () {
    this.timeout(120_000);
    await expectSetAside(FLAGS);
  });

  it("is like one that calls process.exit", async function () {
    this.timeout(120_000);
    await expectSetAside(FLAGS, "exit");
  });

  it("is not what a match is taken for whose process was killed in its code", async function () {
    this.timeout(120_000);
    const { server, rejoin } = await dieTwice(FLAGS, async (dying, room) => {
      send(room, { where: "loudly" }).catch(() => {});
      await until(() => dying.stdout.includes("stuck for a while"));
      await dying.stop("SIGKILL");
    });
    assert.equal((await rejoin()).state.phase, "playing");
    await server.stop();
  });

  describe("in a cluster", () => {
    needs("redis-server", "postgres", "initdb");

    it("is set aside by a process that shares nothing with the dead but the database", async function () {
      this.timeout(120_000);
      const [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
      try {
        await expectSetAside([...FLAGS, "--database", postgres.url, "--redis", redis.url]);
      } finally {
        await Promise.all([redis.remove(), postgres.remove()]);
      }
    });
  });
});
