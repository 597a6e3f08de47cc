import assert from "node:assert/strict";
import { mock } from "node:test";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { withLoopChecks } from "../../../bin/loop-checks.js";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { patiently, Starved } from "../../../tools/check/tripwires.ts";
import { stopRunaways } from "../../../server/loader/runaway.ts";
import { startedMatch } from "../../support/sdk.ts";
import { spawnServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";

const GAMES = fileURLToPath(new URL("../../fixtures/looping-games.ts", import.meta.url));

describe("an endless loop in a game", () => {
  it("ends that match alone, and is named in the log and kept out of the replay", async function () {
    this.timeout(120_000);
    const server = await spawnServer({ flags: ["--no-built-in-games", "--game", GAMES] });
    const bystander = (await startedMatch(server.url, "stuck", 1)).rooms[0];
    const logged = async (id: string) =>
      JSON.parse(
        (await until(() =>
          `${server.stdout}\n${server.stderr}`
            .split("\n")
            .find((line) => line.includes(id) && line.includes("aborted") && line.includes("err")),
        ))!,
      );

    const { id, rooms } = await startedMatch(server.url, "stuck", 1);
    await rooms[0].request("move", { move: { where: "play" }, id: 1 }, { timeout: 60_000 });
    assert.equal(rooms[0].state.outcome.reason, "aborted");
    const { game, err } = await logged(id);
    assert.deepEqual([game, err.message], ["stuck", "play() did not return within 2 s"]);
    assert.match(err.stack, /looping-games\.ts:32:/);
    const replay = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    const types = parseReplayFile(replay).entries.map(({ type }) => type);
    assert.deepEqual(types, ["join", "start", "halt"]);

    const viewed = await startedMatch(server.url, "stuck", 1);
    await viewed.rooms[0].request("move", { move: { where: "view" } }, { timeout: 60_000 });
    await until(() => viewed.rooms[0].state.outcome.reason === "aborted");
    assert.match((await logged(viewed.id)).err.message, /^shared\(\) did not return/);

    const ticked = await startedMatch(server.url, "stuck-tick", 1);
    await until(() => ticked.rooms[0].state.outcome.reason === "aborted", 60_000);
    assert.match((await logged(ticked.id)).err.message, /^step\(\) did not return/);

    await bystander.request("move", { move: { where: "nowhere" } });
    assert.equal(bystander.closed, undefined);
    assert.equal(await server.stop(), 0);
    const lines = server.stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.ok(lines.some(({ from, msg }) => from === "stderr" && msg === "not stuck\nat all"));
  });

  it("is not found in the calls that follow one which `check` has cut off on a busy machine", () => {
    let ms = 0;
    const rules = {
      setup: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
      play() {
        for (let turn = 0; turn < 1000; turn++, ms++) globalThis.roomwrightLoop();
      },
    };
    stopRunaways({ rules } as any);
    assert.throws(() => patiently(rules.setup), Starved);
    mock.method(process, "uptime", () => ms / 1000);
    mock.method(process, "cpuUsage", (since) => ({
      user: 1000 * ms - (since?.user ?? 0),
      system: 0,
    }));
    try {
      for (let call = 0; call < 5; call++) rules.play();
    } finally {
      mock.restoreAll();
    }
    assert.equal(ms, 5000);
  });

  it("is checked in each kind of loop, with no change to what the code does or to its lines", () => {
    const source = `const seen = ["é😀", 1n];
      outer: for (const a of [1, 2]) for (let b = 0; ; b++) if (b > 0) continue outer; else seen.push(a)
      for (const key in { k: 0 }) seen.push(key); let n = 0
      do n++
      while (n < 2)
      while (n-- > 0);
      seen.join()`;
    const checked = withLoopChecks(source, "game.ts");
    let turns = 0;
    const run = (code: string) => runInNewContext(code, { roomwrightLoop: () => turns++ });
    assert.equal(run(checked), run(source));
    assert.deepEqual([turns, checked.split("\n").length], [11, 7]);
    assert.equal(withLoopChecks("for (", "game.ts"), "for (");
  });
});
