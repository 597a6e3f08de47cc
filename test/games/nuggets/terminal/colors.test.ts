import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { colored } from "../../../../games/nuggets/terminal/colors.ts";

describe("the colours of the Nuggets terminal client", () => {
  it("mark you, gold and others, and dim what is only remembered", () => {
    assert.deepEqual(colored([".@*A#..  "], 9), [
      ".\x1b[0;1;7m@\x1b[0;1;33m*\x1b[0;1;36mA\x1b[0;0m#\x1b[0;2m..\x1b[0m",
    ]);
  });

  it("dim nothing for a spectator", () => {
    assert.deepEqual(colored(["..#..", "+---+"], 5), ["..#..", "+---+"]);
  });

  it("leave the characters as they are, even in ragged rows", () => {
    const lines = ["+--+", "", "|@*#  B", " ."];
    assert.deepEqual(colored(lines, 7).map(stripVTControlCharacters), lines);
  });
});
