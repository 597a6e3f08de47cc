import assert from "node:assert/strict";
import { startPostgres } from "../../loadtest/faults/services.ts";
import { checkReplay } from "../../rules/replay/check.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { race } from "../support/games.ts";
import { needs } from "../support/programs.ts";
import { refusalOf, sdkAs, sdkGuest } from "../support/sdk.ts";
import { testServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";

const ODD = "a\0\\u0000'\"\u2028\ud800🙂\uffff";

/** Plays a match with the odd text wherever it is allowed, and a restart in the middle. */
async function playThroughRestart(store: { data: string } | { database: string }) {
  let server = await testServer({ games: [race], ...store });
  try {
    const guest = await sdkGuest(server.url, "\\u0000'\"🙂\uffff");
    const options = JSON.parse('{"__proto__":{"goal":1}}');
    assert.match(await refusalOf(guest.create("race", { options })), /no option "__proto__"/);
    assert.match(await refusalOf(guest.create("race", { table: ODD })), /control characters/);
    let room = await guest.create("race", { seed: ODD, options: { goal: 2 ** 53 - 1 } });
    assert.match(await refusalOf(room.request("rename", { name: ODD })), /control characters/);
    await room.request("salt", { salt: ODD });
    const other = await (await sdkGuest(server.url)).joinById(room.roomId);
    await room.request("move", { move: { add: 1 }, id: ODD });
    await other.request("move", { move: { add: 1 }, id: -1e308 });

    await server.stop();
    server = await testServer({ games: [race], ...store });
    room = await sdkAs(server.url, guest).joinById(room.roomId);
    await room.request("move", { move: { add: 1 }, id: ODD });
    assert.equal(room.state.shared.total, 2);
    await room.request("resign");

    const file = await (await fetch(`${server.url}/api/matches/${room.roomId}/replay`)).text();
    const replay = parseReplayFile(file);
    assert.equal(replay.header.seed, ODD);
    assert.deepEqual(
      checkReplay(race.rules, replay).filter(({ passed }) => !passed),
      [],
    );
  } finally {
    await server.stop();
  }
}

describe("a NUL or half a surrogate pair in a seed, a salt or a move's id", () => {
  it("survives SQLite", () => playThroughRestart({ data: tempFolder() }));

  describe("in a database server", () => {
    needs("postgres", "initdb");
    it("survives PostgreSQL", async () => {
      const postgres = await startPostgres();
      const database = await postgres.createDatabase();
      await playThroughRestart({ database }).finally(() => postgres.remove());
    });
  });
});
