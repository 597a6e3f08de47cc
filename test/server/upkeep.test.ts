import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { connect } from "../../client/net/connection.ts";
import { program } from "../../loadtest/faults/programs.ts";
import { startPostgres } from "../../loadtest/faults/services.ts";
import { tictactoe } from "../../games/index.ts";
import { timeOf } from "../../match/match.ts";
import { SNAPSHOT_FORMAT } from "../../rules/machine.ts";
import { prune } from "../../store/prune.ts";
import { needs } from "../support/programs.ts";
import { roomOf } from "../support/rooms.ts";
import { startedMatch } from "../support/sdk.ts";
import { runCli, spawnServer, testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { duel, health } from "./cluster/duels.ts";
import { creation, ending } from "../store/writes.ts";

describe("a full disk", () => {
  needs("prlimit");

  it("is told to players and by /healthz, loses nothing, and play resumes once there is room", async () => {
    const server = await spawnServer();
    // The server's files may grow no further, which SQLite takes as it does a full disk.
    const allow = (bytes: string) =>
      execFileSync(program("prlimit"), [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    const match = await duel(server.url);
    await match.move();
    allow("1");
    const moving = match.move();
    await until(() => match.seats.every(({ stalled }) => stalled));
    assert.match(await health(server.url), /^503 .*store cannot be written: disk/);
    assert.match((await match.seats[0].move({ x: 3, y: 3, z: 3 }))!, /cannot save moves/);
    await assert.rejects(duel(server.url), /cannot save matches/);
    assert.equal(match.seats[0].view!.shared.cells.filter(Boolean).length, 1);

    allow("unlimited");
    await moving;
    await until(() => match.seats.every(({ stalled }) => !stalled));
    assert.match(await health(server.url), /^200/);
    await match.finish();
    assert.equal(await server.stop(), 0);
  });
});

describe("the store's upkeep", () => {
  let server: TestServer;
  afterEach(() => server?.stop());

  it("lets nobody lose on time or by absence while the store is away", async () => {
    server = await testServer({ limits: { keepMs: 50 } });
    const { store } = server.service;
    const timed = await startedMatch(server.url, "tictactoe", 2, { options: { turnSeconds: 600 } });
    const left = await startedMatch(server.url, "oneleft", 2, { options: { turnSeconds: 0 } });
    const { trouble } = store;
    store.trouble = () => "away";
    await Promise.all(left.rooms.map((room) => room.leave()));
    const { state } = timed.rooms[0];
    const { driver } = roomOf(timed.id);
    const { match } = driver;
    await until(() => match.stoppedAt !== undefined);
    // The turn is cut short only now, so that it cannot run out before the outage.
    const turnEndsAt = match.machine.state.wait!.dueAt!;
    match.origin -= turnEndsAt - timeOf(match) - 50;
    await driver.ask({ type: "refresh" });
    const overdueAt = performance.now() + 400;
    await until(() => performance.now() > overdueAt);
    assert.ok(timeOf({ ...match, now: performance.now() }) < turnEndsAt);
    assert.deepEqual([state.phase, roomOf(left.id).state.phase], ["playing", "playing"]);
    store.trouble = trouble;
    await until(() => state.phase === "over");
    await until(async () => (await store.summary(left.id))!.outcome);
    assert.equal((await store.summary(left.id))!.outcome!.reason, "abandoned");
  });

  it("recovers a match from its journal if its snapshot has another format", async () => {
    const data = tempFolder();
    server = await testServer({ data });
    const { roomServices, store } = server.service;
    const snapshot = { format: SNAPSHOT_FORMAT + 1, state: "not this release's" };
    roomServices.journal = {
      close: store.close,
      append: (write) =>
        store.append({
          ...write,
          snapshot: { ...snapshot, entries: write.first + write.entries.length },
        }),
    };
    const match = await duel(server.url);
    for (let turn = 0; turn < 3; turn++) await match.move();
    await server.stop();
    server = await testServer({ data, port: server.port });
    await match.finish();
  });

  it("deletes only what is older than the days to keep, however much that is", async () => {
    server = await testServer();
    const { store } = server.service;
    for (let i = 0; i < 121; i++) {
      await store.append(creation(`m${i}`));
      await store.append(ending(`m${i}`, 0, { at: Date.now() - (i ? 31 : 29) * 86_400_000 }));
      await store.close(`m${i}`, 1);
    }
    assert.equal(await prune(store, 30), 120);
    assert.ok(await store.finished("m0"));
  });

  describe("by the command line", () => {
    needs("postgres", "initdb");

    it("backs up a live store, restores it, moves it to PostgreSQL and prunes it", async () => {
      const [data, restored] = [tempFolder(), join(tempFolder(), "new")];
      const file = join(tempFolder(), "backup.db");
      const said = async (...args: string[]) => {
        const { code, stdout, stderr } = await runCli(args);
        return `${code} ${stdout}${stderr}`;
      };
      server = await testServer({ data, limits: { emptyMs: 1 } });
      const [done, open] = [await duel(server.url), await duel(server.url)];
      await done.finish();
      await until(async () => !(await server.service.store.summary(done.id))!.open);
      await open.move();
      const [postgres, backedUp] = await Promise.all([
        startPostgres(),
        said("backup", file, "--data", data),
      ]);
      after(postgres.remove);
      assert.equal(backedUp, `0 Backed up 2 matches to ${file}.\n`);
      await server.stop();

      const database = postgres.url;
      assert.match(await said("restore", file, "--data", restored), /^0 Restored 2 matches/);
      assert.match(await said("move", "--data", restored, "--database", database), /^0 Moved 2/);
      assert.equal(
        await said("prune", "--database", database, "--keep-days", "0"),
        "0 Deleted 1 match.\n",
      );

      // The open match's clients come back by themselves, with the tokens that they had.
      server = await testServer({ database, port: server.port });
      await open.finish();
      const player = connect({ url: server.url, token: done.guests[0].token });
      await assert.rejects(player.join(tictactoe, done.id), /no such match/);
      assert.equal((await server.service.store.rankingsOf(done.guests[0].id))[0].wins, 1);
    });
  });
});
