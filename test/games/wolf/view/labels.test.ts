import assert from "node:assert/strict";
import { stackLabels } from "../../../../games/wolf/view/labels.ts";

describe("Wolf's name labels", () => {
  it("are stacked where they would overlap, and otherwise stay", () => {
    const places = [
      [0, 95],
      [20, 100],
      [-10, 95],
      [200, 100],
      [0, 20],
    ];
    const labels = places.map(([x, y]) => ({ x, y, width: 60, height: 15 }));
    stackLabels(labels);
    assert.deepEqual(
      labels.map(({ y }) => y),
      [85, 100, 70, 100, 20],
    );
  });
});
