import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as games from "../../games/index.ts";
import { ask, startPostgres } from "../../loadtest/faults/services.ts";
import { editionOf } from "../../rules/contract.ts";
import { hashData } from "../../rules/fairness.ts";
import { checkReplay } from "../../rules/replay/check.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { openStore } from "../../store/open.ts";
import { connect } from "../../store/sqlite/connection.ts";
import { DATABASE_FILE } from "../../store/sqlite/file.ts";
import { needs } from "../support/programs.ts";
import { roomOf } from "../support/rooms.ts";
import { testServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { Client } from "@colyseus/sdk";

const RELEASES = fileURLToPath(new URL("../fixtures/releases", import.meta.url));

/** Later versions may say more, but nothing else. */
function assertHolds(actual, expected, path = "") {
  if (typeof expected !== "object") return assert.equal(actual, expected, path);
  if (Array.isArray(expected)) assert.equal(actual.length, expected.length, path);
  for (const key in expected) assertHolds(actual[key], expected[key], `${path}.${key}`);
}

const STORES = readdirSync(RELEASES).flatMap((release) => [
  [release, "SQLite"],
  [release, "PostgreSQL"],
]);

for (const [release, kind] of STORES) {
  describe(`what release ${release} stored in ${kind}`, () => {
    const read = (name: string) => readFileSync(join(RELEASES, release, name), "utf8");
    const facts = JSON.parse(read("facts.json"));
    const recovered = new Map();
    let server, postgres;
    const get = (path: string) => fetch(`${server.url}/api/${path}`);

    async function copyOfStore() {
      if (kind === "SQLite") {
        const data = tempFolder();
        copyFileSync(join(RELEASES, release, "store.db"), join(data, DATABASE_FILE));
        return { data };
      }
      const database = await (postgres ??= await startPostgres()).createDatabase();
      await ask(database, read("postgres.sql"));
      return { database };
    }

    if (kind === "PostgreSQL") needs("postgres", "initdb");
    before(async () => {
      server = await testServer(await copyOfStore());
      // Read at once, before any clock runs on.
      for (const { id } of facts.unfinished) {
        await server.service.roomServices.wake(id);
        const { machine } = roomOf(id).driver.match;
        recovered.set(id, {
          turns: machine.state.turns,
          shared: hashData(machine.view("public")!.shared),
        });
      }
    });
    after(async () => {
      await server?.stop();
      await postgres?.remove();
    });

    for (const summary of facts.finished) {
      it(`has a replay of ${summary.game} that checks, as a file and from the store`, async () => {
        const file = parseReplayFile(read(`${summary.game}.jsonl`));
        const { rules } = editionOf(games[summary.game], file.header.version);
        assert.deepEqual(
          checkReplay(rules, file).filter(({ passed }) => !passed),
          [],
        );
        assertHolds(
          parseReplayFile(await (await get(`matches/${summary.id}/replay`)).text()),
          file,
        );
        assertHolds(await (await get(`matches/${summary.id}`)).json(), summary);
      });
    }

    for (const { id, game, turns, shared } of facts.unfinished) {
      it(`has a match of ${game} that its player can take up again`, async () => {
        assert.deepEqual(recovered.get(id), { turns, shared });
        const sdk = new Client(server.url);
        sdk.auth.token = facts.guests[1].token;
        const room = await sdk.joinById(id);
        room.onMessage("*", () => {});
        await room.request("resign");
        assert.equal(room.state.seats[1].out, "resigned");
        await room.leave();
      });
    }

    if (facts.asleep) {
      it("has a sleeping match with its chat and its clock, and a token that stays revoked", async () => {
        const { id, token, revokedToken } = facts.asleep;
        const sdk = new Client(server.url);
        sdk.auth.token = revokedToken;
        await assert.rejects(sdk.joinById(id), /signed out/);
        sdk.auth.token = token;
        const room = await sdk.joinById(id);
        const { chat, now } = await room.request("hello");
        assert.equal(chat[0].text, "Till tomorrow 🌙");
        assert.equal(Math.round((room.state.openedAt + room.state.deadline - now) / 3_600_000), 72);
        await room.request("move", { move: { x: 1, y: 0, z: 0 } });
        await room.leave();
      });
    }

    it("has matches that fall asleep, and are then not read by a start", async () => {
      await server.stop();
      const place = await copyOfStore();
      const { id, turns } = facts.unfinished.find(({ game }) => game === "tictactoe");
      server = await testServer({ ...place, limits: { sleepMs: 1 } });
      await until(async () =>
        (await server.service.store.asleep(9)).some((each) => each.id === id),
      );
      await server.stop();
      server = await testServer(place);
      assert.equal(server.service.roomServices.rooms.has(id), false);
      assert.equal(await server.service.roomServices.wake(id), "here");
      assert.equal(roomOf(id).driver.match.machine.state.turns, turns);
    });

    if (release === "1.1.0") {
      it("says of each end that was left in its outbox whether it was rated", async () => {
        const place = await copyOfStore();
        const left = `INSERT INTO outbox SELECT id, '{"id":"' || id || '"}', 3, 0 FROM matches
          WHERE result IS NOT NULL UNION SELECT 'pruned', '{"seats":[{"ratingChange":5}]}', 0, 0`;
        if (place.database) await ask(place.database, left);
        else connect(join(place.data!, DATABASE_FILE)).exec(left);
        const store = await openStore(place);
        const calls = await store.outbox.take("onMatchEnd", 1, 2, 99).finally(store.shutdown);
        const rated = new Map(calls.map(({ match, event }) => [match, JSON.parse(event).rated]));
        for (const summary of facts.finished) assert.equal(rated.get(summary.id), summary.rated);
        assert.equal(rated.get("pruned"), true);
      });
    }

    it("has its ratings, bans and notice", async () => {
      const { store } = server.service;
      assert.ok(facts.standings.length > 0);
      assertHolds(await store.rankingsOf(facts.guests[0].id), facts.standings);
      for (const { game, player } of facts.standings) {
        const listed = await store.leaderboard(game, "rating", 50);
        // Since 2.0, one opponent is too few to be listed.
        assert.equal(
          listed.some((each) => each.player === player),
          release.startsWith("1."),
        );
      }
      assertHolds(await store.bans(), [{ player: "banned", reason: "Flooding" }]);
      assert.equal(await store.notice(), "Back at noon");
    });
  });
}
