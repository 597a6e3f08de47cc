import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "../../../client/net/connection.ts";
import { checkReplay } from "../../../rules/replay/check.ts";
import { makeReplayFile, parseReplayFile } from "../../../rules/replay/file.ts";
import { httpDuel } from "../../support/http.ts";
import { runCli, testServer, type TestServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";
import { devProject } from "./project.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

describe("the dev page's routes", function () {
  this.timeout(180_000);
  const data = tempFolder();
  const joined: { leave(): void }[] = [];
  let file: string;
  let server: TestServer;

  async function restart(game = file, settings: object = { devBoot: "1" }) {
    for (const match of joined.splice(0)) match.leave();
    await server?.stop();
    server = await testServer({ games: [game], data, site: false, ...settings });
  }
  before(() => restart((file = devProject())));
  afterEach(() => joined.splice(0).forEach((match) => match.leave()));
  after(() => server.stop());

  async function call(path: string, body?: object, headers = {}) {
    const request = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers };
    const response = await fetch(`${server.url}/api/dev/${path}`, request);
    return { status: response.status, ...(await response.json()) };
  }

  async function reopen(game: string, id: string) {
    const { room, differs } = await call(`branches/${id}/room`, {});
    const seats = await Promise.all<any>(
      (room?.tokens ?? []).map((token) => connect({ url: server.url, token }).join(game, room.id)),
    );
    joined.push(...seats);
    return {
      id,
      seats,
      differs,
      look: (at?: number) => call(`branches/${id}${at === undefined ? "" : `?at=${at}`}`),
      act: async (act: object) => (await call(`branches/${id}/acts`, act)).error,
      branch: (at: number, more = {}) => open(game, { from: "branch", id, at, ...more }),
    };
  }

  async function open(
    game: string,
    source: object = { from: "plan", seats: 2, options: {}, seed: "" },
  ) {
    const { id, error } = await call(`games/${game}/branches`, source);
    assert.equal(error, undefined);
    return reopen(game, id);
  }

  const setTotal = (value: number) => ({ type: "edit", change: { path: ["total"], value } });

  it("steps back, and plays on differently with the same draws", async () => {
    const first = await open("race");
    for (const seat of [0, 1, 0]) {
      await until(() => first.seats[seat].canMove);
      assert.equal(await first.seats[seat].move({ add: 2 }), undefined);
    }
    const past = await first.look(1);
    assert.deepEqual([past.before.total, past.world.total, past.end], [0, 2, 3]);
    assert.deepEqual(past.stills[1].view.shared, { total: 2, lead: 1 });
    assert.deepEqual(
      past.rows.map(({ seat }) => seat),
      [undefined, 0, 1, 0],
    );

    const second = await first.branch(1);
    assert.equal(await second.seats[1].move({ add: 1 }), undefined);
    const { world, end } = await second.look();
    assert.deepEqual([world.total, world.luck, end], [3, past.world.luck, 2]);
    assert.equal((await first.look()).world.total, 6);
    assert.equal(await server.service.store.summary(second.seats[0].id), undefined);
  });

  it("edits the world, keeps one object in two places, and refuses what would break it", async () => {
    const { seats, act, look } = await open("race");
    assert.equal(await act(setTotal(40)), undefined);
    await until(() => seats[1].view.shared.total === 40);

    const edit = (path: string[], value?: unknown) =>
      act({ type: "edit", change: { path, value } });
    assert.equal(await edit(["pawns", "0"]), undefined);
    assert.equal(await edit(["pawns", "0", "at"], 9), undefined);
    await until(() => seats[0].view.shared.lead === 9);
    assert.match(await edit(["pawns", "0"]), /world\.lead is the same object/);
    assert.match(await edit(["lead"], null), /stays as it was\. TypeError.*\n.*game\.ts:\d+/);
    assert.match(await edit(["no", "such"], 1), /no such place/);
    assert.match(await edit(["__proto__"], { total: 1 }), /no such place/);
    assert.equal((await look()).end, 3);
  });

  it("has a bot make one move, take a seat over, or play far ahead", async () => {
    const { seats, act, look, branch } = await open("race");
    assert.equal(await act({ type: "bot", seat: 0, level: "easy" }), undefined);
    assert.match(await act({ type: "bot", seat: 0, level: "easy" }), /not your turn/);
    await act({ type: "direct", stopped: true, bots: [null, "easy"] });
    await until(() => seats[0].view.shared.total === 4);
    await act({ type: "direct", stopped: true, bots: [] });
    await seats[0].move({ add: 1 });
    assert.deepEqual((await look()).stills[0].awaited, [1]);

    const late = await branch(2, { ahead: 140 });
    assert.equal(late.seats[0].view.shared.total, 284);
    assert.equal((await late.look(100)).world.total, 200);
    const over = await late.branch(142, { ahead: 100 });
    assert.deepEqual([over.seats.length, (await over.look()).isOver], [0, true]);
  });

  it("holds a flow's deadline and not its pauses, and asks anew after an edit", async () => {
    const { seats, act, look } = await open("bids");
    await until(() => seats[0].question);
    assert.equal(seats[0].msLeft(), undefined);
    await act({ type: "edit", change: { path: ["cards"], value: [7] } });
    await until(() => seats[0].moves().length === 1);
    await act({ type: "skip" });
    await until(() => seats[0].view.shared.won.length === 1 && seats[0].question);
    assert.deepEqual((await look()).world.won, [7]);
    await act({ type: "direct", stopped: false, bots: [] });
    await until(() => seats[0].outcome);
  });

  it("stops real time, takes one tick, and runs on with a bot", async () => {
    const { seats, act, look, branch } = await open("walk");
    await act({ type: "direct", stopped: true, bots: [null, "easy"] });
    await act({ type: "tick" });
    assert.deepEqual((await look()).world, { ticks: 1, at: [0, 1] });
    await act({ type: "direct", stopped: false, bots: [null, "easy"] });
    await until(() => seats[0].view.shared.at[1] > 5);
    const { rows, world } = await look(3);
    assert.deepEqual([world.ticks, rows.length, rows[1].at], [3, 3, 3]);
    assert.deepEqual((await branch(3, { ahead: 10 })).seats[0].view.shared.at, [10, 13]);
  });

  it("takes a bot's command with its tick, and gives an arena's seat a new life", async () => {
    const { seats, act, look } = await open("pit");
    await act({ type: "direct", stopped: true, bots: [null, "easy"] });
    assert.equal(await act({ type: "tick" }), undefined);
    await until(() => seats[0].seats[1].out);
    assert.equal(await act({ type: "enter", seat: 1 }), undefined);
    await until(() => seats[1].view.shared.lives === 3 && !seats[1].seats[1].out);
    assert.equal((await look()).end, 3);
  });

  it("opens a scene with what it has rigged, and names one that fails", async () => {
    const { look } = await open("race", { from: "scene", name: "nearlyThere" });
    const { world, rows } = await look();
    assert.deepEqual([world.total, world.seen.value.length], [292, 2]);
    assert.equal(rows[2].text, "Edited: world.total");

    const scenes = file.replace(".ts", ".scenes.ts");
    const text = readFileSync(scenes, "utf8");
    appendFileSync(scenes, "\nexport const broken = () => localMatch(race, { seats: 3 });");
    const [broken] = (await call("games/race/scenes")).scenes;
    assert.match(`${broken.name} ${broken.fault}`, /^broken throws .*\n.*game\.scenes\.ts:\d+/);
    writeFileSync(scenes, text);
    assert.deepEqual((await call("games/walk/scenes")).scenes, []);
  });

  it("saves a fault as a test that fails, and as a scene from which check finds it", async () => {
    const { id, seats, act, look } = await open("race");
    await seats[0].move({ add: 1 });
    const save = (name: string) => call(`branches/${id}/tests`, { at: 9, name });
    assert.equal((await save('A "fair" start')).files.length, 3);
    await act(setTotal(777));
    await seats[1].move({ add: 2 });
    const { fault, end } = await look();
    assert.deepEqual([end, fault.kind, fault.step], [2, "throws", 'Seat 1 plays {"add":2}']);
    await save("../bad luck");
    assert.match((await save("bad luck")).error, /has that name already/);
    assert.match((await save("nearly there")).error, /has that name already/);
    assert.match((await save("new")).error, /makes no name/);

    const cwd = dirname(file);
    writeFileSync(
      join(cwd, "tsconfig.json"),
      JSON.stringify({ extends: join(ROOT, "tsconfig.json"), include: ["."] }),
    );
    writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
    const script = 'await import("./a-fair-start.test.ts"); await import("./bad-luck.test.ts");';
    const flags = ["--import", import.meta.resolve("tsx"), "--input-type=module", "-e", script];
    const { stdout, stderr } = spawnSync(process.execPath, flags, { cwd, encoding: "utf8" });
    assert.match(stdout, /unlucky[^]*pass 1\b[^]*fail 1\b/, stdout + stderr);

    const run = await runCli(
      [
        "check",
        "game.ts",
        "--matches",
        "4",
        "--max-steps",
        "12",
        "--allow",
        "endless",
        "--threads",
        "1",
      ],
      {},
      cwd,
    );
    assert.match(
      run.stdout,
      /FAILED race: .*\[throws\][^]*unlucky[^]*Edited: world\.total/,
      run.stderr,
    );
  });

  it("answers only the server's own pages, and saves only for its own machine", async () => {
    const { id } = await open("race");
    const path = `branches/${id}`;
    assert.equal((await call(path, undefined, { origin: "https://example.com" })).status, 403);
    const renamed = await new Promise((resolve) =>
      get(`${server.url}/api/dev/${path}`, { headers: { host: "example.com" } }, (answer) =>
        resolve(answer.resume().statusCode),
      ),
    );
    assert.equal(renamed, 403);
    const proxied = { "x-forwarded-for": "192.0.2.1" };
    assert.equal((await call(`${path}/tests`, { at: 0, name: "far" }, proxied)).status, 403);
    assert.equal((await call("branches/..%2Fstore")).status, 404);
    assert.match(
      (await call("games/race/branches", { from: "replay", text: "{" })).error,
      /not JSON/,
    );
  });

  it("plays a journal under the rules that were saved last, and says where that leads", async () => {
    const { id, seats } = await open("race");
    await seats[0].move({ add: 1 });
    await until(() => seats[1].canMove);
    await seats[1].move({ add: 2 });

    await restart(devProject("if (add === 2) nothing();"));
    const broken = await reopen("race", id);
    const { fault, end, rows } = await broken.look();
    assert.deepEqual([broken.seats.length, end, rows.length], [0, 1, 3]);
    assert.match(fault.detail, /nothing is not defined\n.*game\.ts:\d+/);

    await restart(devProject("world.total += 10 * add;"));
    const changed = await reopen("race", id);
    assert.deepEqual([changed.differs, changed.seats[0].view.shared.total], [true, 30]);
    assert.equal((await reopen("race", id)).differs, false);
  });

  it("does not exist without --dev, and opens that server's replay at its fault", async () => {
    const faulty = devProject("if ((world.total += add) === 3) throw new Error('three');");
    await restart(faulty, {});
    assert.equal((await call("games/race/scenes")).status, 404);
    const { id, ann, bob } = await httpDuel(server.url, "race");
    await ann.move(id, { add: 1 });
    await bob.move(id, { add: 2 });
    const headers = { authorization: `Bearer ${ann.token}` };
    const text = await (await fetch(`${server.url}/api/matches/${id}/replay`, { headers })).text();

    await restart(faulty);
    const opened = await open("race", { from: "replay", text });
    const { fault, at, world } = await opened.look();
    assert.deepEqual([at, world.total], [1, 1]);
    assert.match(fault.detail, /three\n.*game\.ts:\d+/);
    assert.match((await call("games/walk/branches", { from: "replay", text })).error, /of "race"/);

    await restart();
    const mended = await reopen("race", opened.id);
    assert.deepEqual([mended.differs, mended.seats[0].view.shared.total], [false, 3]);

    const replay = parseReplayFile(text);
    const entries = replay.entries.toSpliced(-1, 1, { type: "edit", changes: [] });
    const forged = parseReplayFile(makeReplayFile({ ...replay, entries }));
    const findings = checkReplay(server.service.catalog.get("race")!.game.rules, forged);
    assert.match(findings.find(({ check }) => check === "entries")!.text, /edited by hand/);
  });
});
