import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs, { chownSync, cpSync, readdirSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { mock } from "node:test";
import { program, roomwrightArguments } from "../../loadtest/faults/programs.ts";
import { openStore } from "../../store/open.ts";
import { prune } from "../../store/prune.ts";
import { backUp, restore } from "../../store/sqlite/backup.ts";
import { connect } from "../../store/sqlite/connection.ts";
import { DATABASE_FILE } from "../../store/sqlite/file.ts";
import type { Store } from "../../store/store.ts";
import { needs } from "../support/programs.ts";
import { runCli } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { creation, ending, move, moveAt } from "./writes.ts";

describe("a SQLite store in trouble", () => {
  let data: string;
  let file: string;
  let stores: Store[];
  let damage: string[];
  beforeEach(() => {
    data = tempFolder();
    file = join(data, DATABASE_FILE);
    [stores, damage] = [[], []];
  });
  afterEach(() => Promise.all(stores.map((store) => store.shutdown())));

  async function open(folder = data) {
    const onDamage = (id: string, reason: string) => damage.push(`${id}: ${reason}`);
    stores.push(await openStore({ data: folder, onDamage }));
    return stores.at(-1)!;
  }

  /** The folder as a killed process would leave it. */
  function asIfKilled() {
    const copy = tempFolder();
    cpSync(data, copy, { recursive: true });
    return copy;
  }

  function execute(sql: string, folder = data) {
    const sqlite = connect(join(folder, DATABASE_FILE));
    sqlite.exec(sql);
    sqlite.close();
  }

  const lengths = async (store: Store) =>
    (await store.claim()).map(({ record, entries }) => `${record.id}${entries.length}`).sort();

  it("commits all that it acknowledges after writes have met another connection's lock", async () => {
    const store = await open();
    await store.append(creation("a"));
    const other = connect(file);
    other.exec("BEGIN IMMEDIATE");
    await assert.rejects(store.append(moveAt("a", 0)), /locked/);
    await assert.rejects(
      store.beat(true).then(() => store.reinstate("a")),
      /locked/,
    );
    other.exec("ROLLBACK");
    await store.append(moveAt("a", 0));
    await store.append(creation("b"));
    for (let n = 1; n < 20; n++) await store.append(moveAt("a", n));
    assert.deepEqual(await lengths(await open(asIfKilled())), ["a20", "b0"]);
  });

  const DAMAGE = {
    "a byte that is not JSON": [`replace(entries, '"seat"', '"seat''')`, /from entry 0 is damaged/],
    "a byte that is not UTF-8": [`CAST(x'5bff' AS TEXT) || entries`, /from entry 0 is damaged/],
    "a digit that has changed": [`replace(entries, '"n":1', '"n":7')`, /from entry 0 is damaged/],
  } as const;
  for (const [what, [entries, reason]] of Object.entries(DAMAGE)) {
    it(`sets aside a match whose journal has ${what}, and a backup names it`, async () => {
      const first = await open();
      for (const id of "ab") {
        for (const write of [creation(id), moveAt(id, 0), moveAt(id, 1)]) await first.append(write);
      }
      await first.shutdown();
      execute(`UPDATE journal SET entries = ${entries} WHERE match_id = 'a'`);
      const { matches, damaged } = backUp(data, join(tempFolder(), "backup"));
      assert.deepEqual([matches, damaged.map(({ id }) => id)], [2, ["a"]]);
      assert.deepEqual(await lengths(await open()), ["b2"]);
      assert.match(damage.join(), reason);
    });
  }

  it("reports a gap in what a killed process had not filed, and loses no other match to damage there", async () => {
    const store = await open();
    for (const id of "abc") await store.append(creation(id));
    for (let n = 0; n < 3; n++)
      await Promise.all(["a", "b", "c"].map((id) => store.append(moveAt(id, n))));
    await store.append(moveAt("a", 3));
    await store.append(moveAt("a", 4));
    const killed = asIfKilled();
    execute(`DELETE FROM intake WHERE runs LIKE '[["a",3,%'`, killed);
    execute(`UPDATE intake SET runs = replace(runs, '["b",2,[{', '["b",2,[!')`, killed);
    const expected = ["a: the journal lacks entry 3", "b: the journal from entry 0 is damaged"];
    const { damaged } = backUp(killed, join(tempFolder(), "backup"));
    assert.deepEqual(
      damaged.map(({ id, reason }) => `${id}: ${reason}`),
      expected,
    );
    assert.deepEqual(await lengths(await open(killed)), ["c3"]);
    assert.deepEqual(damage.sort(), expected);
  });

  it("is named by the backup command, which fails though it has made the copy", async () => {
    const store = await open();
    await store.append({ ...creation("a"), entries: [move(0)] });
    execute(`UPDATE journal SET entries = '[{'`);
    const backup = join(tempFolder(), "backup");
    const { code, stdout, stderr } = await runCli(["backup", backup, "--data", data]);
    assert.deepEqual([code, stdout], [1, `Backed up 1 match to ${backup}.\n`]);
    assert.match(
      stderr,
      /1 match in it cannot be played:\n +a: the journal from entry 0 is damaged/,
    );
  });

  it("is not backed up in the place of PostgreSQL", async () => {
    await open();
    const env = { ROOMWRIGHT_DATABASE: "postgres://127.0.0.1/games", ROOMWRIGHT_DATA: data };
    const { code, stderr } = await runCli(["backup", join(data, "backup")], env);
    assert.equal(code, 1);
    assert.match(stderr, /^roomwright: ROOMWRIGHT_DATABASE is set.*pg_dump.*\n$/);
  });

  it("is not taken for a new one when its file is empty, unless the folder is new too", async () => {
    writeFileSync(file, "");
    await (await open()).shutdown();
    writeFileSync(file, "");
    await assert.rejects(open(), /^Refusal: The store .* is empty \(0 bytes\)/);
    assert.equal(statSync(file).size, 0);
  });

  async function fill(store: Store) {
    const entries = [{ type: "move" as const, seat: 0, move: "x".repeat(50_000) }];
    for (let n = 0; n < 60; n++) {
      await store.append({ ...creation(`m${n}`), entries });
      await store.append(ending(`m${n}`, 1));
      await store.close(`m${n}`, 1);
    }
    const killed = asIfKilled();
    await store.shutdown();
    assert.ok(statSync(file).size > 3_000_000);
    return killed;
  }

  it("gives back the space of what a running server prunes", async () => {
    await fill(await open());
    const store = await open();
    assert.equal(await prune(store, 0), 60);
    await store.shutdown();
    assert.ok(statSync(file).size < 300_000);
  });

  it("gives back the space of a store that release 1.0.0 made, by the prune command", async () => {
    await fill(await open());
    execute("PRAGMA auto_vacuum = NONE; VACUUM");
    const { stdout } = await runCli(["prune", "--keep-days", "0", "--data", data]);
    assert.equal(stdout, "Deleted 60 matches.\n");
    assert.ok(statSync(file).size < 300_000);
  });

  describe("on a full disk", () => {
    needs("prlimit");

    for (const command of [
      ["serve", "--port", "0"],
      ["prune", "--keep-days", "0"],
    ]) {
      it(`ends ${command[0]} with one sentence`, async () => {
        const killed = await fill(await open());
        // The store's log is already longer than a file may be, which is to SQLite a full disk.
        const node = [process.execPath, ...roomwrightArguments()];
        const args = ["--fsize=2000000", ...node, ...command, "--data", killed];
        const { status, stderr } = spawnSync(program("prlimit"), args, { timeout: 50_000 });
        assert.match(String(stderr), /^roomwright: The store .* its disk is full: [^\n]*\n$/);
        assert.equal(status, 1);
      });
    }
  });

  it("renames no file that is still open, which Windows would refuse", async function () {
    if (process.platform !== "linux") this.skip();
    await open();
    const { renameSync } = fs;
    const held: string[] = [];
    const rename = mock.method(fs, "renameSync", (from: string, to: string) => {
      const descriptors = readdirSync("/proc/self/fd").map((fd) => `/proc/self/fd/${fd}`);
      const files = descriptors
        .filter((path) => fs.existsSync(path))
        .map((path) => readlinkSync(path));
      held.push(...files.filter((path) => path === from));
      renameSync(from, to);
    });
    syncBuiltinESMExports();
    try {
      backUp(data, join(data, "it's a backup"));
      restore(join(data, "it's a backup"), tempFolder());
      assert.deepEqual([rename.mock.callCount(), held], [2, []]);
    } finally {
      rename.mock.restore();
      syncBuiltinESMExports();
    }
  });

  it("leaves what root restores to the owner of the folder", async function () {
    if (process.getuid?.() !== 0) this.skip();
    await open();
    const folder = tempFolder();
    chownSync(folder, 61_234, 61_235);
    backUp(data, join(data, "backup"));
    restore(join(data, "backup"), folder);
    await (await open(folder)).shutdown();
    const owners = readdirSync(folder).map((name) => statSync(join(folder, name)).uid);
    assert.deepEqual(new Set(owners), new Set([61_234]));
  });
});
