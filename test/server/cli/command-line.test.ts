import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startedMatch } from "../../support/sdk.ts";
import { runCli, spawnCli, spawnServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

async function assertOneLine(args: string[], cause: RegExp, env = {}) {
  const { code, stderr } = await runCli(args, env);
  assert.equal(code, 1);
  assert.match(stderr, /^roomwright: .*\n$/);
  assert.match(stderr, cause);
}

describe("the command line", () => {
  let server;
  before(async () => (server = await spawnServer()));
  after(() => server.stop());

  it("says in one line that a port is taken, or a data folder is in use or cannot be made", async () => {
    const file = join(tempFolder(), "file");
    writeFileSync(file, "");
    await Promise.all([
      assertOneLine(
        ["serve", "--port", `${server.port}`, "--data", tempFolder()],
        /in use.*--port/,
      ),
      assertOneLine(["serve", "--port", "0", "--data", server.data], /[Aa]nother/),
      assertOneLine(["serve", "--port", "0", "--data", join(file, "data")], /file.data/),
    ]);
    assert.equal((await fetch(`${server.url}/healthz`)).status, 200);
  });

  it("takes each flag of serve from the environment too, and names a bad one", async () => {
    const data = join(tempFolder(), "kept");
    const run = spawnCli(["serve"], { PORT: "0", ROOMWRIGHT_DATA: data, ROOMWRIGHT_FSYNC: "1" });
    await assertOneLine(["serve"], /ROOMWRIGHT_PORT is "eighty"/, { ROOMWRIGHT_PORT: "eighty" });
    await until(() => /Roomwright is at http:\/\/127.0.0.1:(?!2567)\d+/.test(run.stdout));
    assert.ok(existsSync(data));
    run.child.kill("SIGTERM");
    assert.equal(await run.exited, 0);
  });

  it("plays a downloaded replay again, and fails one that was changed or is missing", async () => {
    const { id, rooms } = await startedMatch(server.url, "tictactoe", 2);
    await rooms[0].request("move", { move: { x: 1, y: 0, z: 0 } });
    await rooms[1].request("resign");
    const text = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    const [good, changed, missing] = ["good", "changed", "missing"].map((name) =>
      join(tempFolder(), name),
    );
    writeFileSync(good, text);
    writeFileSync(changed, text.replace('"x":1', '"x":2'));
    const [passed, failed] = await Promise.all([
      runCli(["replay", good]),
      runCli(["replay", changed]),
      assertOneLine(["replay", missing], /Cannot read .*missing/),
    ]);
    assert.deepEqual([passed.code, failed.code], [0, 1]);
    assert.match(passed.stdout, /won by seat 0 \(resigned\)\n {2}ok +The secret matches/);
    assert.match(failed.stdout, /FAILED .* entry 4 \(move\) leads to another state/);
  });
});
