import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { watchSources } from "../../../tools/dev/watch.ts";
import { writeFiles } from "../../support/game-files.ts";
import { until } from "../../support/until.ts";

describe("the watch of serve --dev", () => {
  it("hears of settings above the game, and of no other file there", async () => {
    const file = writeFiles({ "src/game.ts": "" });
    const [settings, other] = ["tsconfig.json", "notes.txt"].map((name) =>
      join(file, "../..", name),
    );
    const heard = new Set<string>();
    const sources = watchSources((changes) => changes.forEach((each) => heard.add(each.file)));
    sources.follow([file, settings], true);
    // Nothing says when the watch has begun. The pauses let each round of changes settle.
    let round = 0;
    await until(() => {
      if (round++ % 20 === 0)
        for (const each of [`${other}.${round}`, settings]) writeFileSync(each, "{}");
      return heard.has(settings);
    }).finally(() => sources.close());
    assert.deepEqual([...heard], [settings]);
  });
});
