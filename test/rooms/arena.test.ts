import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect, newGuest } from "../../client/net/connection.ts";
import { writeBuild } from "../../server/loader/build.ts";
import { buildServerPart } from "../../tools/build/server-part.ts";
import { livelyPen, pen } from "../fixtures/real-time/pen.ts";
import { writeFiles } from "../support/game-files.ts";
import { roomOf } from "../support/rooms.ts";
import { refusalOf, sdkGuest } from "../support/sdk.ts";
import { spawnServer, testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const PEN = new URL("../fixtures/real-time/pen.ts", import.meta.url).pathname;
const QUIT = 0;

async function visitor(url: string, name?: string) {
  const { token, id } = await newGuest(url, name);
  return { player: id, ...connect({ url, token }) };
}

const boardOf = async (url: string, game = "pen") =>
  (await (await fetch(`${url}/api/leaderboards/${game}`)).json()).map((r) => [r.name, r.best]);

describe("an arena on a server", () => {
  let server: TestServer;
  let scores: any[];
  const opened: { leave(): unknown }[] = [];
  async function start(limits = {}) {
    scores = [];
    const hooks = { onScore: (score) => void scores.push(score) };
    server = await testServer({ games: [pen, livelyPen], hooks, limits });
  }
  async function enter(name?: string, game = pen, who?: Awaited<ReturnType<typeof visitor>>) {
    const match = await (who ?? (await visitor(server.url, name))).quickMatch(game);
    opened.push(match);
    await until(() => match.canMove);
    return match;
  }
  afterEach(async () => {
    for (const match of opened.splice(0)) match.leave();
    await server.stop();
  });

  it("starts with its first player, and quick match enters the fullest that has room", async () => {
    await start();
    const matches = [];
    for (let count = 0; count < 5; count++) matches.push(await enter());
    const [first, second] = new Set(matches.map(({ id }) => id));
    assert.deepEqual(
      matches.map(({ id }) => id),
      [first, first, first, second, second],
    );
    assert.equal(matches[0].heldFor, undefined);
    for (const match of matches.slice(0, 2)) await match.move(QUIT);
    assert.deepEqual([(await enter()).id, (await enter()).id], [second, first]);
  });

  it("counts a command once and in order, or refuses it", async () => {
    await start();
    const room = await (await sdkGuest(server.url)).joinOrCreate("pen");
    opened.push(room);
    const give = (move: unknown, id: string) => room.request("move", { move, id });
    await Promise.all([give(3, "a"), give(1, "b"), give(3, "a"), give(2, "c")]);
    assert.equal(await refusalOf(give(13, "d")), "Not thirteen.");
    assert.match(await refusalOf(give("many", "e")), /number/);
    const { world } = roomOf(room.roomId).driver.match.machine.state as any;
    assert.deepEqual(world.bought, [3, 1, 2]);
  });

  it("gives whoever comes back a new life, and keeps each score", async () => {
    await start();
    const ann = await visitor(server.url, "Ann");
    for (const score of [40, 25]) {
      const match = await enter("", pen, ann);
      assert.equal(match.view!.own!.points, 0);
      await match.move(score);
      await match.move(QUIT);
    }
    assert.deepEqual(await boardOf(server.url), [["Ann", 40]]);
    await until(() => scores.length === 2);
    assert.deepEqual(scores.map(({ player, score, rated }) => [player, score, rated]).sort(), [
      [ann.player, 25, true],
      [ann.player, 40, true],
    ]);
    const replay = await fetch(`${server.url}/api/matches/${scores[0].id}/replay`);
    assert.equal((await replay.json()).error, "An arena has no replay.");
  });

  for (const how of ["stopped", "aborted"]) {
    it(`keeps the scores of those who are in it when it is ${how}`, async () => {
      await start();
      const [ann, bob, cy] = [await enter("Ann"), await enter("Bob"), await enter("Cy")];
      await Promise.all([ann.move(40), bob.move(25), cy.move(5)]);
      const { step, leave } = pen.rules as any;
      const { turns } = roomOf(ann.id).driver.match.machine.state;
      const fail = () => assert.fail("planted");
      try {
        Object.assign(pen.rules, {
          leave: (world, seat, match) => (seat === 1 ? fail() : leave(world, seat, match)),
        });
        if (how === "stopped") await roomOf(ann.id).halt("stopped");
        else {
          Object.assign(pen.rules, {
            step: (world, inputs, match) =>
              match.now > (turns + 1) * match.tickMs ? fail() : step(world, inputs, match),
          });
        }
        await until(() => ann.outcome?.reason === how);
      } finally {
        Object.assign(pen.rules, { step, leave });
      }
      assert.deepEqual(await boardOf(server.url), [
        ["Ann", 40],
        ["Cy", 5],
      ]);
      await until(() => scores.length === 2);
    });
  }

  it("lets a seat that is used again inherit nothing, and shows its last holder nothing", async () => {
    await start();
    await enter();
    await enter();
    const old = await (await sdkGuest(server.url)).joinOrCreate("pen");
    opened.push(old);
    const stream = old.input<any>();
    await old.request("move", { move: 500, id: "same" });
    await old.request("chat", { text: "my secret", channel: "diary" });
    await old.request("chat", { text: "hello", channel: "all" });
    await old.request("move", { move: QUIT, id: "quit" });

    const heir = await (await sdkGuest(server.url)).joinOrCreate("pen");
    opened.push(heir);
    assert.equal(heir.roomId, old.roomId);
    const { chat } = await heir.request("hello");
    assert.deepEqual(
      chat.map(({ text }) => text),
      ["hello"],
    );
    stream.data.gather = true;
    for (let count = 0; count < 3; count++) stream.send();
    await heir.request("move", { move: 987_654, id: "same" });
    await refusalOf(old.request("move", { move: 1, id: "late" }));
    const state = roomOf(old.roomId).driver.match.machine.state as any;
    const { ticks } = state.world;
    await until(() => state.world.ticks > ticks + 6);
    assert.deepEqual(
      [...state.world.points],
      [
        [0, 0],
        [1, 0],
        [2, 987_654],
      ],
    );
    assert.doesNotMatch(JSON.stringify(old.state.own ?? {}), /987654/);
  });

  it("ends a life at once when its player leaves, and gives none by a mere reconnection", async () => {
    await start();
    const [keeper, goer, dead] = [await enter(), await enter(), await enter()];
    const { seat } = goer;
    goer.leave();
    await until(() => keeper.seats[seat!].out === "resigned");
    await dead.move(QUIT);
    const room = roomOf(dead.id);
    const socket = room.driver.match.visitors.find(
      ({ player }) => player.id === dead.player,
    ) as any;
    room.kickClient(socket.client.sessionId, 4002);
    await until(() => dead.link === "reconnecting");
    await until(() => dead.link === "online");
    assert.deepEqual([dead.canMove, dead.view!.shared.lives], [false, 3]);
  });

  it("takes its 251st visitor, and those after, in the same few seats", async () => {
    await start();
    const keeper = await enter();
    for (let count = 1; count < 260; count++) {
      const room = await (await sdkGuest(server.url)).joinOrCreate("pen");
      assert.equal(room.roomId, keeper.id);
      await room.request("resign");
      await room.leave();
    }
    await until(() => keeper.view!.shared.lives === 260);
    assert.ok(keeper.seats.length <= 3);
  });

  it("is kept lively by bots, which give commands, give way to people and win no place", async () => {
    await start();
    const first = await enter("Ann", livelyPen);
    const bots = () => first.seats.filter(({ bot, out }) => bot && !out).length;
    await until(() => bots() > 0 && first.view!.shared.bought.includes(7));
    for (const name of ["Bob", "Cy"]) assert.equal((await enter(name, livelyPen)).id, first.id);
    await until(() => bots() === 0);
    assert.deepEqual([await boardOf(server.url, "lively-pen"), scores], [[], []]);
  });

  it("stands still and sleeps with nobody in it, and quick match wakes it with its world", async () => {
    await start({ sleepMs: 50 });
    const first = await enter();
    await first.move(5);
    await first.move(QUIT);
    first.leave();
    await until(() => !roomOf(first.id));
    const next = await enter();
    assert.deepEqual([next.id, next.view!.shared.bought], [first.id, [5]]);
  });
});

describe("an arena that outlasts its server", () => {
  it("moves onto rules with an upgrade, and goes on there after another restart", async () => {
    const data = tempFolder();
    const source = readFileSync(PEN, "utf8");
    const upgrade = "upgrade(world) { if (!world.bought.includes(100)) world.bought.push(100); },";
    const next = source
      .replace("arena: true,", `$& ${upgrade}`)
      .replace("push(count)", "push(-count)");
    const ids = new Set<string>();
    let bought: number[] = [];
    for (const [index, text] of [source, next, source].entries()) {
      const folder = tempFolder();
      const part = await buildServerPart(writeFiles({ "game.ts": text }));
      const entry = `games/${part.id}.js`;
      writeBuild(folder, {
        ...part,
        browser: { entry, files: new Map([[entry, Buffer.from("")]]) },
      });
      const server = await testServer({ games: [folder], data });
      const match = await (await visitor(server.url)).quickMatch(pen);
      await match.move(index + 1);
      ({ bought } = match.view!.shared);
      ids.add(match.id);
      match.leave();
      await server.stop();
    }
    assert.deepEqual([bought, ids.size], [[1, 100, -2, -3], 1]);
  });

  it("keeps its world, every answered command and its board through a kill -9", async () => {
    const server = await spawnServer({ flags: ["--no-rate-limits", "--game", PEN] });
    const gone = await (await visitor(server.url, "Gone")).quickMatch(pen);
    const match = await (await visitor(server.url, "Ann")).quickMatch(pen);
    await gone.move(9);
    await gone.move(QUIT);
    gone.leave();
    match.steer({ gather: true });
    await until(() => match.view!.own!.points! > 3);
    const buying = Promise.all([1, 2, 3, 4, 5].map((count) => match.move(count)));
    await until(() => match.view!.shared.bought.length > 1);
    const seen = match.view!;
    await server.stop("SIGKILL");

    const again = await server.again();
    assert.deepEqual(await buying, Array(5).fill(undefined));
    await until(() => match.link === "online" && match.view!.shared.ticks > seen.shared.ticks + 9);
    assert.deepEqual(match.view!.shared.bought, [9, 1, 2, 3, 4, 5]);
    assert.ok(match.view!.own!.points! >= seen.own!.points!);
    assert.deepEqual(await boardOf(again.url), [["Gone", 9]]);
    match.leave();
    await again.stop();
  });
});
