import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { localMatch } from "../../rules/testing.ts";
import { stepsOf } from "../../rules/journal.ts";
import type { Offering } from "../../server/loader/catalog.ts";
import { evaluate } from "../../server/loader/evaluate.ts";
import { buildServerPart } from "../../tools/build/server-part.ts";
import { saveTest } from "../../tools/dev/saved-test.ts";
import { Timeline } from "../../tools/dev/timeline.ts";
import { scenesOf, type Scene } from "../../tools/scenes/load.ts";
import { adding, writeFiles } from "../support/game-files.ts";

describe("scenes", () => {
  let offerings: Offering[];
  let folder: string;

  before(async () => {
    const above = 'const late = () => { throw new Error("late"); };';
    const file = writeFiles({
      "game.ts": `${adding("match.now > 1000 ? late() : 1", { above })}
        export const other = defineGame({ name: "other", rules: turnRules({ ...game.rules }) });`,
      "game.scenes.ts": `import { localMatch } from "roomwright/testing";
        import { game } from "./game.ts";
        function rigged() {
          const match = localMatch({ rules: game.rules });
          match.world.total = 4;
          return match;
        }
        export function later() {
          const match = localMatch({ rules: game.rules }, { journal: rigged().journal });
          match.move(0, "add");
          match.world.total -= 2;
          return match;
        }`,
    });
    const build = await buildServerPart(file);
    offerings = (await evaluate(build)).games.map((game) => ({ game, build, maps: {} }));
    folder = dirname(file);
  });

  it("keep the rigging of a match whose journal they go on from", async () => {
    const [{ steps }] = (await scenesOf(offerings[0])) as Scene[];
    const totals = steps.flatMap((step) => (step.type === "edit" ? step.changes[0].value : []));
    assert.deepEqual(totals, [4, 3]);
  });

  it("of bare rules belong only to the game that has those", async () => {
    assert.deepEqual(await scenesOf(offerings[1]), []);
  });

  it("are saved with a test that waits as long as the step that throws did", async () => {
    const { game } = offerings[0];
    const { header, entries } = localMatch(game).journal;
    const late = { type: "move", seat: 0, move: "add", at: 1500 } as const;
    const guard = async ({ run }) => run(() => true);
    const timeline = new Timeline(guard, game, header, [...stepsOf(entries), late]);
    await saveTest(offerings[0], timeline, 0, "late");
    const test = readFileSync(join(folder, "late.test.ts"), "utf8");
    assert.match(test, /match\.advance\(1500\);\s+assert\.equal\(match\.move\(/);
  });
});
