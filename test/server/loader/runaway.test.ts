import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { startedMatch } from "../../support/sdk.ts";
import { spawnServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";

const GAMES = fileURLToPath(new URL("../../fixtures/looping-games.ts", import.meta.url));

describe.skip("an endless loop in a game", () => {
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
});
