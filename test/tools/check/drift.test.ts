import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { runCli } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";

const GAMES = fileURLToPath(new URL("../../fixtures/drifters.ts", import.meta.url));

describe("check, on a game's prediction", function () {
  this.timeout(300_000);
  let reports: string[];
  const reportOn = (game: string) => reports.find((text) => text.includes(` ${game}: `))!;

  before(async () => {
    const run = await runCli(
      ["check", GAMES, "--matches", "8", "--seconds", "200"],
      {},
      tempFolder(),
    );
    reports = run.stdout.split(/^(?=ok |FAILED )/m);
  });

  for (const [game, field] of Object.entries({
    hasty: "x",
    unwalled: "x",
    flat: "y",
    windy: "y",
  })) {
    it(`finds that "${game}" drifts, with the field and the tick`, () => {
      const where = `\\[drift\\][^]*At tick \\d+, seat \\d .* shared\\.runners\\.\\d\\.${field} is`;
      assert.match(reportOn(game), new RegExp(where));
    });
  }

  it("blames no prediction for another player, a respawn or a gust", () => {
    for (const game of ["blocked", "respawning", "gusty"]) assert.match(reportOn(game), /^ok /);
  });

  it("passes the real-time example", async () => {
    const game = fileURLToPath(new URL("../../../examples/blobs/game.ts", import.meta.url));
    const flags = ["--matches", "1", "--max-steps", "300"];
    const { stdout } = await runCli(["check", game, ...flags], {}, tempFolder());
    assert.match(stdout, /^ok blobs: no fault in 1 match.*\n.*unfinished 1\n(   never .*\n)*$/);
  });

  it('passes a physics library under predict: "step", and tries commands', async () => {
    const game = fileURLToPath(new URL("../../../examples/scarabs/game.ts", import.meta.url));
    const flags = ["--matches", "1", "--max-steps", "200", "--allow", "endless"];
    const { stdout } = await runCli(["check", game, ...flags], {}, tempFolder());
    assert.match(stdout, /^ok scarabs: no fault/);
    assert.doesNotMatch(stdout, /predict|smooth/);
  });

  it("mentions a smooth path that names nothing", () => {
    assert.match(reportOn("misspelt"), /No seat's view had a number at "shared\.runners\.\*\.X"/);
    assert.doesNotMatch(reportOn("gusty"), /smooth/);
  });
});
