import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { backUp, restore } from "../../store/sqlite/backup.ts";
import { openStore } from "../../store/open.ts";
import { connect } from "../../store/sqlite/connection.ts";
import { DATABASE_FILE } from "../../store/sqlite/file.ts";
import { keepsTheStoreContract } from "./contract.ts";
import { arenaCreation, creation, cutAt, move, moveAt } from "./writes.ts";

describe("the SQLite store", () => {
  let data: string;
  const root = mkdtempSync(join(tmpdir(), "roomwright-"));
  beforeEach(() => void (data = mkdtempSync(join(root, "data-"))));
  after(() => rmSync(root, { recursive: true }));

  describe("keeps the contract:", () => {
    keepsTheStoreContract(async () => (settings) => openStore({ data, ...settings }));
  });

  it("refuses a second server while the first lives, and has all its commits once it is killed", async () => {
    const script = `
      import { openStore } from "./store/open.ts";
      import { creation, moveAt, roster } from "./test/store/writes.ts";
      const store = await openStore({ data: process.argv[1] });
      await store.append(creation("a"));
      for (let n = 0; n < 300; n++) {
        const write = moveAt("a", n);
        if (n < 250) write.entries[0].move.padding = "x".repeat(5000);
        await store.append(n === 280 ? { ...write, roster: roster("playing", ["ann"]) } : write);
      }
      console.log("committed");
      setInterval(() => store, 1000);`;
    const flags = ["--import=tsx", "--input-type=module", "-e", script, data];
    const first = spawn(process.execPath, flags, { stdio: ["ignore", "pipe", "inherit"] });
    try {
      await once(first.stdout, "data");
      await assert.rejects(openStore({ data }), /^Refusal: Another Roomwright server is using/);
    } finally {
      first.kill("SIGKILL");
    }
    await once(first, "exit");
    const store = await openStore({ data });
    const [{ entries }] = await store.claim();
    await store.shutdown();
    const numbers = Array.from({ length: 300 }, (_, n) => n);
    assert.deepEqual(
      entries.map((entry) => "id" in entry && entry.id),
      numbers,
    );
    assert.deepEqual(entries.slice(250), numbers.slice(250).map(move));
  });

  it("refuses a store from a newer release, and leaves it untouched", async () => {
    await (await openStore({ data })).shutdown();
    const file = join(data, DATABASE_FILE);
    const sqlite = connect(file);
    sqlite.exec("UPDATE settings SET value = '99' WHERE name = 'version'");
    sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    sqlite.close();
    const before = readFileSync(file);
    await assert.rejects(openStore({ data }), /^Refusal: .* newer Roomwright \(store version 99/);
    assert.ok(readFileSync(file).equals(before));
  });

  it("says in one line that a folder cannot be written, or that a file is no database", async () => {
    writeFileSync(join(data, DATABASE_FILE), "This is not a database. ".repeat(100));
    await assert.rejects(
      openStore({ data: join(data, DATABASE_FILE, "inside") }),
      /^Refusal: The data folder .* cannot be written \(ENOTDIR\)\. Choose another with --data\.$/,
    );
    await assert.rejects(openStore({ data }), /^Refusal: The store .* not a database\.$/);
  });

  it("restores a backup of a store in use, and replaces neither a backup nor a store", async () => {
    const live = await openStore({ data });
    await live.append(creation("a"));
    await live.append(moveAt("a", 0));
    const [file, folder] = [`${data}.backup`, `${data}-restored`];
    assert.equal(backUp(data, file).matches, 1);
    await live.append(moveAt("a", 1));
    await live.shutdown();
    assert.throws(() => backUp(data, file), /already exists/);
    assert.throws(() => backUp(folder, `${file}2`), /There is no store in/);
    assert.throws(() => restore(file, data), /already has a store/);
    assert.throws(() => restore(import.meta.filename, folder), /^Refusal: .* not a database/);

    assert.equal(restore(file, folder).matches, 1);
    const restored = await openStore({ data: folder });
    assert.deepEqual((await restored.claim())[0].entries, [move(0)]);
    assert.deepEqual(restored.tokenKey, live.tokenKey);
    await restored.shutdown();
  });

  it("restores a cut journal, and finds damage to its snapshot, which is the only copy", async () => {
    const live = await openStore({ data });
    for (const id of ["cut", "flawed", "played"]) {
      await live.append(arenaCreation(id));
      await live.append(cutAt(id, 0));
    }
    await live.append(moveAt("played", 1));
    await live.shutdown();
    const sqlite = connect(join(data, DATABASE_FILE));
    sqlite.exec(`UPDATE snapshots SET state = '{"after":9}' WHERE match_id = 'flawed'`);
    sqlite.close();
    const [file, folder] = [`${data}.backup`, `${data}-restored`];
    const damaged = [{ id: "flawed", reason: "the snapshot is damaged" }];
    assert.deepEqual(backUp(data, file).damaged, damaged);
    assert.deepEqual(restore(file, folder).damaged, damaged);

    const restored = await openStore({ data: folder });
    const { snapshot } = cutAt("cut", 0);
    assert.deepEqual(
      (await restored.claim()).map((match) => [match.record.id, match.snapshot, match.entries]),
      [
        ["cut", snapshot, []],
        ["played", snapshot, [move(1)]],
      ],
    );
    assert.equal((await restored.setAsideMatches(9))[0].reason, damaged[0].reason);
    await restored.shutdown();
  });

  it("keeps nothing without a folder", async () => {
    const [first, second] = [await openStore({}), await openStore({})];
    await first.append(creation("a"));
    assert.equal((await first.summary("a"))?.phase, "playing");
    assert.equal(await second.summary("a"), undefined);
    await Promise.all([first.shutdown(), second.shutdown()]);
  });
});
