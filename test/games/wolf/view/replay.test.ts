import assert from "node:assert/strict";
import { wolf } from "../../../../games/wolf/game.ts";
import { hashData } from "../../../../rules/fairness.ts";
import { seededRandom } from "../../../../rules/index.ts";
import { localMatch } from "../../../../rules/local-match.ts";
import { ReplayPlayer, type Journal } from "../../../../rules/replay/player.ts";
import { useBrowser } from "../../../support/browser.ts";
import { addModule } from "../../../support/bundle.ts";

const TICKS = 10 * 60 * 30;

describe("a ten-minute Wolf match", () => {
  const random = seededRandom("ten minutes");
  const positions = [0, 1, 63, 64, 65, ...Array.from({ length: 40 }, () => random.int(TICKS))];
  /** The world's hash as it was played, by position. */
  const hashes = new Map<number, string>();
  let journal: Journal;

  // Players who run and fire at random with all sorts of lag, and drop in and out.
  before(() => {
    const options = { map: "shards", enemies: 10, practice: true };
    const match = localMatch(wolf, { options, seats: 2 });
    const inputs = {};
    const axis = () => (random.int(65) - 32) / 32;
    let position = 0;
    hashes.set(0, hashData(match.world));
    while (match.world.tick < TICKS) {
      if (++position === 5000) match.resign(1);
      else if (position === 15_000) match.join();
      else {
        const turn = random.int(41) - 20;
        const input = {
          forward: axis(),
          strafe: axis(),
          turn,
          fire: turn > 0,
          lag: random.int(13),
        };
        if (position % 5 === 0) inputs[random.int(3)] = Array(random.int(3)).fill(input);
        match.step(inputs);
      }
      if (positions.includes(position)) hashes.set(position, hashData(match.world));
    }
    hashes.set(position, hashData(match.world));
    journal = JSON.parse(JSON.stringify(match.journal));
    assert.ok(match.view(0).shared.kills > 20, `${match.view(0).shared.kills} kills`);
  });

  it("shows the same world after a seek to anywhere as after playing to there", () => {
    const player = new ReplayPlayer(wolf.rules, journal);
    for (const position of [...positions.toReversed(), player.length, ...positions]) {
      player.seek(position);
      assert.equal(hashData(player.state.world), hashes.get(position), `at ${position}`);
    }
  });

  describe("in Chromium", () => {
    const browser = useBrowser();

    it("replays to the same world hash as in Node", async () => {
      const page = await browser.newPage();
      await addModule(page, new URL("replay-in-page.ts", import.meta.url), "replay");
      const hash = await page.evaluate(`replay.finalHash(${JSON.stringify(journal)})`);
      assert.equal(hash, hashes.get(Math.max(...hashes.keys())));
    });
  });
});
