import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { Client } from "@colyseus/sdk";
import { pino } from "pino";
import { connect } from "../../../client/net/connection.ts";
import { createBotPool } from "../../../server/bots/pool.ts";
import { ask, startPostgres } from "../../../loadtest/faults/services.ts";
import { defineGame, turnRules, z } from "../../../rooms/index.ts";
import { checkReplay } from "../../../rules/replay/check.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { writeBuild } from "../../../server/loader/build.ts";
import { loadedBuilds } from "../../../server/loader/evaluate.ts";
import { openStore } from "../../../store/open.ts";
import { DATABASE_FILE } from "../../../store/sqlite/file.ts";
import { buildServerPart } from "../../../tools/build/server-part.ts";
import { buildNamed } from "../../store/builds.ts";
import { adding, writeFiles } from "../../support/game-files.ts";
import { heapUsed } from "../../support/heap.ts";
import { httpAs, httpGuest } from "../../support/http.ts";
import { needs } from "../../support/programs.ts";
import { runCli, testServer, type TestServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

/** The folder of a build, whose view is only a name. */
async function built(source: string, view = "view") {
  const part = await buildServerPart(writeFiles({ "game.ts": source }));
  const entry = `games/${view}-${part.id}.js`;
  const folder = tempFolder();
  writeBuild(folder, { ...part, browser: { entry, files: new Map([[entry, Buffer.from(view)]]) } });
  return { folder, id: part.id, entry };
}

for (const kind of ["SQLite", "PostgreSQL"]) {
  describe(`a deploy on ${kind}`, () => {
    let server: TestServer | undefined;
    let postgres, place, token: string | undefined;
    const me = () => httpAs(server!.url, token!);
    const totalOf = async (id: string) => (await me().turn(id)).view.shared.total;
    const moduleOf = async (id: string) => (await me().call("GET", `/matches/${id}/module`)).module;

    async function deploy(game, settings = {}) {
      await server?.stop();
      server = await testServer({ games: [game.folder ?? game], ...place, ...settings });
      token ??= (await httpGuest(server.url)).token;
    }
    async function begin(moves = 1) {
      const { id } = await me().create("adding");
      for (let move = 0; move < moves; move++) await me().move(id, "add");
      return id as string;
    }

    if (kind === "PostgreSQL") needs("postgres", "initdb");
    beforeEach(async () => {
      token = undefined;
      place =
        kind === "SQLite"
          ? { data: tempFolder() }
          : { database: await (postgres ??= await startPostgres()).createDatabase() };
    });
    afterEach(() => server?.stop());
    after(() => postgres?.remove());

    it("waits for a build that the store cannot give just now", async () => {
      await deploy(await built(adding(2)), { limits: { sleepMs: 1, httpAwayMs: 1 } });
      const id = await begin();
      await until(async () => (await server!.service.store.countAsleep()) === 1);
      await deploy(await built(adding(1)));
      const find = mock.method(server!.service.store.builds, "find");
      find.mock.mockImplementationOnce(() => Promise.reject(new Error("connection lost")));
      assert.equal(await totalOf(id), 2);
    });

    it("sends newcomers to a new arena, once the last is on an earlier build", async () => {
      const arena = (size: number) => `
        import { defineGame, tickRules, z } from "roomwright";
        export const game = defineGame({ name: "pond", rules: tickRules({
          arena: true, seats: 4, input: z.object({}), join() {}, step() {},
          setup: () => ({ size: ${size} }), shared: (world) => world,
        }) });`;
      const sizes: unknown[] = [];
      for (const size of [1, 2]) {
        await deploy(await built(arena(size)));
        const match = await connect({ url: server!.url, token }).quickMatch("pond");
        await until(() => match.view);
        sizes.push(match.view!.shared);
        match.leave();
      }
      assert.deepEqual(sizes, [{ size: 1 }, { size: 2 }]);
    });

    const JOKERS = `upgrade(world: any) { world.jokers ??= world.total + 10 },`;
    const worldOf = async (id: string) => (await me().turn(id)).view.shared;

    it("moves a match through each build with an upgrade, never back, and replays across", async () => {
      const old = await built(adding(1));
      const next = await built(adding(2, { rules: JOKERS }));
      await deploy(old);
      const [id, sleeper] = [await begin(), await begin()];
      await deploy(old, { limits: { sleepMs: 1, httpAwayMs: 1 } });
      await until(async () => (await server!.service.store.countAsleep()) === 2);
      await deploy(next);
      assert.deepEqual(await worldOf(id), { total: 1, jokers: 11 });
      await me().move(id, "add");
      await deploy(old);
      assert.equal(await moduleOf(id), next.entry);
      assert.deepEqual(await worldOf(id), { total: 3, jokers: 11 });

      await deploy(await built(adding(5)));
      await me().move(sleeper, "add");
      assert.deepEqual(await worldOf(sleeper), { total: 3, jokers: 11 });
      for (let move = 0; move < 2; move++) await me().move(id, "add");
      const stills = await (
        await fetch(new URL(`/api/matches/${id}/film?from=0`, server!.url))
      ).json();
      assert.deepEqual(
        stills.map(({ view }) => view.shared.total),
        [0, 1, 1, 3, 5, 7],
      );
      const file = await (await fetch(new URL(`/api/matches/${id}/replay`, server!.url))).text();
      const findings = checkReplay(
        server!.service.catalog.get("adding")!.game.rules,
        parseReplayFile(file),
      );
      assert.deepEqual(
        findings.map(({ check, passed }) => [check, passed]),
        [
          ["commitment", true],
          ["digest", true],
        ],
      );
      assert.equal(stills[0].view.shared.jokers, 10, "the last build's view can draw it all");
    });

    it("leaves a match where it is if the upgrade throws or repeats, and says why", async () => {
      await deploy(await built(adding(1)));
      const id = await begin();
      for (const [body, why] of [
        ["world.total++", /already upgraded/],
        [`world.total = 5; throw new Error("no jokers")`, /no jokers/],
      ] as const) {
        await deploy(await built(adding(3, { rules: `upgrade(world) { ${body} },` })));
        assert.equal(await totalOf(id), 1);
        assert.ok(server!.logs.some((line) => line.includes(id) && why.test(line)));
      }
    });

    it("moves a flow between its rounds, with its constants the very ones again", async () => {
      const flow = (step: number, more = "") => `
        import { defineGame, flowRules } from "roomwright";
        const COINS = [{ worth: 1 }, { worth: 1 }];
        export const game = defineGame({ name: "adding", rules: flowRules({
          seats: 1,
          setup: () => ({ total: 0, coin: COINS[1] }),
          shared: ({ total, coin }) => ({ total, place: COINS.indexOf(coin) }),
          *round(world, match) {
            for (const name of ["first", "second"]) {
              yield* match.ask(0, name, { choices: () => ["add"] });
              world.total += ${step};
            }
          },
          ${more}
        }) });`;
      const add = (id: string) => me().move(id, { answer: "add" });
      await deploy(await built(flow(1)));
      const id = await begin(0);
      await add(id);
      const next = await built(flow(10, "upgrade() {}"));
      await deploy(next);
      const room = await new Client(server!.url, {
        headers: { authorization: `Bearer ${token}` },
      }).joinById(id);
      await room.request("move", { move: { answer: "add" } });
      assert.deepEqual(await worldOf(id), { total: 2, place: 1 });
      await add(id);
      await deploy(next);
      assert.deepEqual(await worldOf(id), { total: 12, place: 1 });
      assert.equal(await moduleOf(id), next.entry);
    });

    it("leaves a match its own rules, awake or asleep, and unloads them once it sleeps", async () => {
      const [old, next] = [
        await built(adding(2, { above: `const kind = "${kind}"; export { kind };` })),
        await built(adding(1)),
      ];
      await deploy(old);
      const id = await begin();
      await deploy(next);
      assert.equal(await totalOf(id), 2);
      assert.equal(await totalOf(await begin()), 1);
      assert.equal(server!.service.catalog.get("adding")!.game.buildNumber, 2);

      await deploy(next, { limits: { sleepMs: 1, httpAwayMs: 1 } });
      await until(async () => (await server!.service.store.countAsleep()) === 2);
      await until(() => heapUsed() && !loadedBuilds().includes(old.id));
      await me().move(id, "add");
      assert.equal(await totalOf(id), 4);
      assert.equal((await me().call("GET", `/matches/${id}`)).build, old.id);
    });

    it("has a match drawn by the newest view that was built with its rules", async () => {
      const [first, redrawn] = [await built(adding(2), "first"), await built(adding(2), "redrawn")];
      const next = await built(adding(1));
      await deploy(first);
      const id = await begin();
      await deploy(redrawn);
      await deploy(next);
      assert.deepEqual(
        [await moduleOf(id), await moduleOf(await begin())],
        [redrawn.entry, next.entry],
      );
      // A page that is still open may ask for the first.
      const text = async ({ entry }) => (await fetch(`${server!.url}/${entry}`)).text();
      assert.deepEqual([await text(redrawn), await text(first)], ["redrawn", "first"]);
    });

    it("binds a match that names no build to the oldest that plays it as it was stored", async () => {
      const rules = turnRules({
        seats: 1,
        move: z.literal("add"),
        setup: () => ({ total: 0 }),
        shared: (world) => world,
        moves: () => ["add"],
        play: (world) => void (world.total += 2),
        next: ({ total }) => (total >= 6 ? { winners: [0] } : { wait: [0] }),
      });
      await deploy(defineGame({ name: "adding", rules }));
      const finished = await begin(3);
      await until(async () => (await server!.service.store.summary(finished))!.phase === "over");
      const [wrong, right, later] = [
        await built(adding(2.5)),
        await built(adding(2)),
        await built(adding(1)),
      ];

      await deploy(wrong);
      const refusal = await me().call("GET", `/matches/${finished}/module`);
      assert.match(refusal.error, /no build with version 1 of adding plays it as it was stored/);
      await deploy(right);
      await deploy(later);
      assert.equal(await moduleOf(finished), right.entry);
      assert.equal(await server!.service.store.builds.of(finished), right.id);
    });

    if (kind === "PostgreSQL") {
      it("sets a match aside whose build is damaged, and says so", async () => {
        await deploy(await built(adding(2)));
        await begin();
        await ask(place.database, "UPDATE build_pieces SET bytes = 'x' || bytes");
        await deploy(await built(adding(1)));
        const [{ reason }] = await server!.service.store.setAsideMatches(1);
        assert.match(reason, /a piece of the build is damaged/);
      });
      return;
    }

    it("in development plays the journal on under the newest rules, and says if that differs", async () => {
      const warnings = () => server!.logs.filter((line) => line.includes("another world")).length;
      await deploy(await built(adding(2)));
      const id = await begin();
      await deploy(await built(adding("1 + world.total + 1")), { devBoot: "a" });
      assert.deepEqual([await totalOf(id), warnings()], [2, 0]);
      await deploy(await built(adding(1)), { devBoot: "b" });
      assert.deepEqual([await totalOf(id), warnings()], [1, 1]);
    });

    it("has an old match's bot think by that match's build, also after a backup is restored", async () => {
      const withBot = (word: string) =>
        built(adding(2, { game: `bot: { searches: true, move: () => "${word}" }` }));
      const [old, next] = [await withBot("old"), await withBot("next")];
      await deploy(old);
      const id = await begin();
      await deploy(next);
      const file = join(tempFolder(), "backup.db");
      await runCli(["backup", file, "--data", place.data]);
      await runCli(["restore", file, "--data", (place.data = tempFolder())]);
      await deploy(next);
      const { library, store } = server!.service;
      const game = await library.gameOf((await store.summary(id))!);
      const pool = createBotPool(pino({ level: "silent" }));
      const task = { view: { shared: {} }, seat: 0, level: "easy", seed: [] };
      assert.equal(await pool.think(game, task)!.finally(() => pool.stop()), "old");
    });

    it("plays on from an old match, and shows its film, by that match's rules", async () => {
      await deploy(await built(adding(2)));
      const old = await begin(3);
      await deploy(await built(adding(1)));
      const film = await me().call("GET", `/matches/${old}/film?from=2`);
      assert.equal(film[0].view.shared.total, 4);
      const { id } = await me().call("POST", `/matches/${old}/play-on`, { step: 1, seat: 0 });
      await until(async () => (await me().move(id, "add")).status === 200, 30_000);
      assert.equal(await totalOf(id), 4);
    });

    it("adds to the store little more than what has changed", async () => {
      async function sizeAfter(from: number, to: number) {
        const store = await openStore(place);
        for (let n = from; n < to; n++) await store.builds.keep(buildNamed(`${n}`), 1);
        await store.shutdown();
        return statSync(join(place.data, DATABASE_FILE)).size;
      }
      const first = await sizeAfter(0, 1);
      const each = ((await sizeAfter(1, 11)) - first) / 10;
      assert.ok(each < buildNamed("").script.length / 3, `${each} bytes`);
    });
  });
}
