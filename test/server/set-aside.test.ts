import assert from "node:assert/strict";
import { join } from "node:path";
import type { Game } from "../../match/game.ts";
import { SNAPSHOT_FORMAT } from "../../rules/machine.ts";
import { connect } from "../../store/sqlite/connection.ts";
import { DATABASE_FILE } from "../../store/sqlite/file.ts";
import { ADMIN, adminAt } from "../support/admin.ts";
import { jumble, race } from "../support/games.ts";
import { refusalOf, sdkAs, startedMatch } from "../support/sdk.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const withRules = (changes: object) => ({ ...race, rules: { ...race.rules, ...changes } }) as Game;
const fail = () => assert.fail("bad build");

describe("a match that cannot be rebuilt", () => {
  let server: TestServer;
  let data: string;
  let match: Awaited<ReturnType<typeof startedMatch>>;

  async function deploy(game: Game, limits = {}) {
    await server?.stop();
    server = await testServer({ games: [game], data, limits, ...ADMIN });
  }
  async function changeStore(sql: string) {
    await server.stop();
    const sqlite = connect(join(data, DATABASE_FILE));
    sqlite.exec(sql);
    sqlite.close();
  }
  const rejoin = () => sdkAs(server.url, match.guests[1]).joinById(match.id);
  const page = () => adminAt(server.adminUrl!).text("/");

  beforeEach(async () => {
    data = tempFolder();
    await deploy(race);
    match = await startedMatch(server.url, "race", 2);
    await match.rooms[0].request("move", { move: { add: 3 } });
    await match.rooms[0].request("rename", { name: "Ann" });
  });
  afterEach(() => server.stop());

  const BAD_DEPLOYS: Record<string, [Game, string]> = {
    "rules that throw": [withRules({ play: fail }), "bad build"],
    "rules that refuse what they allowed": [withRules({ refuse: () => "No." }), "is refused: No."],
    "a view that throws": [withRules({ shared: fail }), "bad build"],
    "a view that does not fit": [withRules({ shared: () => ({ total: "3" }) }), "cannot be shown"],
    "a new version without the old": [withRules({ version: 2 }), "version 1 of race"],
    "a server without its game": [jumble as Game, "does not have the game race"],
  };
  for (const [what, [game, reason]] of Object.entries(BAD_DEPLOYS)) {
    it(`outlasts ${what}, and plays on after the rollback`, async () => {
      await deploy(game);
      // A server that starts does not wait for a match that is slow to rebuild.
      const listed = new RegExp(`Set aside[^]*${match.id}[^]*${reason}`);
      await until(async () => listed.test(await page()));
      assert.ok(server.logs.some((line) => line.includes(match.id) && line.includes(reason)));
      assert.match(await refusalOf(rejoin()), /cannot run the match just now/);
      await deploy(race);
      const room = await rejoin();
      await room.request("move", { move: { add: 1 } });
      assert.equal(room.state.shared.total, 4);
      await until(async () => !(await page()).includes("Set aside"));
    });
  }

  it("is played from its journal if only its snapshot is damaged", async () => {
    await changeStore(
      `INSERT INTO snapshots (match_id, format, entries, state)
       VALUES ('${match.id}', ${SNAPSHOT_FORMAT}, 3, '{"pha')`,
    );
    await deploy(race);
    assert.equal((await rejoin()).state.shared.total, 3);
  });

  for (const column of ["journal SET entries", "matches SET record"]) {
    it(`can be ended by the operator after UPDATE ${column}`, async () => {
      await changeStore(`UPDATE ${column} = CAST(x'7bff' AS TEXT)`);
      await deploy(race);
      const admin = adminAt(server.adminUrl!);
      await until(async () =>
        /^roomwright_matches_set_aside 1$/m.test(await admin.text("/metrics")),
      );
      assert.equal((await admin.act("end", { match: match.id })).status, 200);
      assert.doesNotMatch(await page(), /Set aside/);
      assert.deepEqual(await server.service.store.unfinishedOf(match.guests[0].id, 9), []);
      assert.equal((await fetch(`${server.url}/api/matches/${match.id}/replay`)).ok, false);
      assert.equal(await server.service.store.forget(Date.now() + 1, 9), 1);
    });
  }

  it("ends as outdated, and unrated, once servers have run for the stated time", async () => {
    await deploy(jumble as Game, { setAsideMs: 50 });
    const summary = () => server.service.store.summary(match.id);
    await until(async () => (await summary())!.outcome);
    const { outcome, rated } = (await summary())!;
    assert.deepEqual([outcome!.reason, rated], ["outdated", false]);
  });
});
