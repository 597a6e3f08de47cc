import assert from "node:assert/strict";
import { changesInWords } from "../../../client/site/generic-view/words.ts";
import { withNames } from "../../../client/view/names.ts";

describe("names in a flow's words", () => {
  const seats = [{ name: "@1 $&" }, { name: "Bo" }];

  it("fills in seats once, and leaves an escaped @ and an unknown seat", () => {
    assert.equal(withNames("@0, @1: @@1 @@@1 @7 a@b", seats), "@1 $&, Bo: @1 @Bo @7 a@b");
  });

  it("names seats in a logged change, but not in what a player wrote", () => {
    const from = { scores: [0, 0], leader: 0, said: [] };
    const to = { scores: [0, 3], leader: 1, said: ["@1 cheats"] };
    assert.equal(
      withNames(changesInWords(from, to, 2), seats),
      "Scores Bo → 3 · Leader → Bo · Said + @1 cheats",
    );
  });
});
