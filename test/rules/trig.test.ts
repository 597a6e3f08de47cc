import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { EXACT } from "../../rules/maths.ts";
import { atan2, cos, seededRandom, sin } from "../../rules/index.ts";
import { useBrowser } from "../support/browser.ts";
import { addModule } from "../support/bundle.ts";

const stock = runInNewContext("Math");
const random = seededRandom("angles");
const draw = (scale: number) => (2 * random.float() - 1) * scale;
const angles = [1e-9, 1, 7, 1000, 1e6].flatMap((scale) =>
  Array.from({ length: 2000 }, () => draw(scale)),
);
for (let eighths = -32; eighths <= 32; eighths++) angles.push((eighths * Math.PI) / 4);
const pairs = angles.map((y) => [y, random.pick(angles)]);

describe("deterministic trigonometry", () => {
  it("is within 1e-15 of the engine's", () => {
    for (const [y, x] of pairs) {
      const errors = [
        sin(y) - stock.sin(y),
        cos(y) - stock.cos(y),
        atan2(y, x) - stock.atan2(y, x),
      ];
      assert.ok(
        errors.every((error) => Math.abs(error) < 1e-15),
        `${y}, ${x}: ${errors.join()}`,
      );
    }
  });

  it("is exact on the axes, stays in range, and passes NaN on", () => {
    assert.deepEqual([sin(0), cos(0), sin(Math.PI / 2), cos(Math.PI)], [0, 1, 1, -1]);
    const axes = [atan2(0, 0), atan2(1, 0), atan2(0, -1), atan2(-0, -1), atan2(-2, -2)];
    assert.deepEqual(axes, [0, Math.PI / 2, Math.PI, Math.PI, -0.75 * Math.PI]);
    assert.ok([1e7, -1e18, 1e300].every((huge) => Math.abs(sin(huge)) <= 1));
    assert.deepEqual([sin(NaN), cos(Infinity), atan2(NaN, 1)], [NaN, NaN, NaN]);
  });

  describe("in Chromium", () => {
    const browser = useBrowser();

    it("gives the same bits as in Node, as does all the maths", async () => {
      const page = await browser.newPage();
      await addModule(page, new URL("../../rules/maths.ts", import.meta.url), "maths");
      const inPage = await page.evaluate<string>(
        `JSON.stringify(${JSON.stringify(pairs)}.map(([y, x]) => Object.values(maths.EXACT).map((each) => each(y, x))))`,
      );
      assert.equal(
        inPage,
        JSON.stringify(pairs.map(([y, x]) => Object.values(EXACT).map((each) => each(y, x)))),
      );
    });
  });
});
