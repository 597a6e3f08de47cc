import assert from "node:assert/strict";
import fc from "fast-check";
import { seededRandom } from "../../../rules/index.ts";
import { generateMap } from "../../../games/nuggets/rules/generate.ts";
import { gridOf, isSpot } from "../../../games/nuggets/rules/grid.ts";
import { linesOf, readMap } from "../../../games/nuggets/rules/map.ts";
import { allInSight, look, noFinds, sees, skipsOver } from "../../../games/nuggets/rules/sight.ts";
import { rules } from "../../../games/nuggets/rules/rules.ts";
import { lookAlong } from "../../../games/nuggets/rules/world.ts";
import { localMatch } from "../../../rules/testing.ts";
import { plainSight } from "./plain-sight.ts";

function inSight(grid, from) {
  const marks = allInSight(grid, from);
  return [...marks.keys()].filter((cell) => marks[cell]);
}

function assertAgrees(map, from) {
  const expected = plainSight(map, from);
  assert.deepEqual(inSight(map, from), expected);
  assert.deepEqual(
    [...map.cells.keys()].filter((to) => sees(map, from, to)),
    expected,
  );
}

/** The drawing with `?` for all that cannot be seen from `@`, which stands on `under`. */
function seenIn(lines: string[], under = ".") {
  const drawing = lines.join("");
  const cols = lines[0].length;
  const grid = gridOf(lines.length, cols, drawing.replace("@", under));
  const cells = inSight(grid, drawing.indexOf("@"));
  return linesOf(
    drawing.replace(/./g, (character, cell) => (cells.includes(cell) ? character : "?")),
    cols,
  );
}

describe("Nuggets sight", () => {
  it("leaves nothing of a look that is cut off for another match to see", () => {
    const worldOf = (seed: string) =>
      localMatch({ rules }, { seed, options: { mapText: generateMap(seededRandom(seed)) } }).world;
    const [before, other] = [worldOf("a"), worldOf("b")];
    const [player] = other.players;
    player.seen = [];
    const path = Object.defineProperty([player.at, 0], 1, { get: () => assert.fail("cut off") });
    assert.throws(() => lookAlong(other, player, 0, path), /cut off/);
    assert.deepEqual(worldOf("a").players, before.players);
  });

  it("shows three by three deep in a passage", () => {
    const passage = ["       ", "       ", "###@###", "       "];
    assert.deepEqual(seenIn(passage, "#"), ["???????", "??   ??", "??#@#??", "??   ??"]);
  });

  it("shows a doorway but not what is behind it", () => {
    assert.deepEqual(seenIn(["+---+  ", "|@..###", "+---+  "]), ["+---+??", "|@..#??", "+---+??"]);
  });

  it("lets a lone pillar hide only what is exactly behind it", () => {
    const room = ["@....", ".+...", ".....", "....."];
    assert.deepEqual(seenIn(room), ["@....", ".+...", "..?..", "...?."]);
  });

  it("is blocked between two walls", () => {
    const room = ["..|..", "@.|..", "....."];
    assert.deepEqual(seenIn(room), ["..|??", "@.|??", "....."]);
  });

  it("agrees with the plain rule on random rubble", () => {
    const rubble = fc
      .tuple(fc.integer({ min: 1, max: 18 }), fc.integer({ min: 1, max: 24 }), fc.nat(12), fc.nat())
      .map(([rows, cols, openness, seed]) => {
        const random = seededRandom(seed);
        const characters = [" ", "#", "|", ...Array(1 + 3 * openness).fill(".")];
        const terrain = Array.from({ length: rows * cols }, () => random.pick(characters)).join("");
        return { ...gridOf(rows, cols, terrain), terrain };
      });
    fc.assert(
      fc.property(rubble, fc.nat(), (map, from) => assertAgrees(map, from % map.cells.length)),
      { seed: 4, numRuns: 1000 },
    );
  });

  it("agrees with the plain rule on generated maps", () => {
    fc.assert(
      fc.property(fc.nat(), fc.nat(), (seed, pick) => {
        const map = readMap(generateMap(seededRandom(seed)));
        const spots = [...map.cells.keys()].filter((cell) => isSpot(map, cell));
        assertAgrees(map, spots[pick % spots.length]);
      }),
      { seed: 4, numRuns: 150 },
    );
  });

  it("skips charted room spots, and finds the same news for the same work", () => {
    const random = seededRandom("skips");
    for (const pillars of [0, 0.002, 0.02, 0.2]) {
      const row = () => Array.from({ length: 255 }, () => (random.float() < pillars ? "+" : "."));
      const map = gridOf(40, 255, Array.from({ length: 40 }, row).flat().join(""));
      for (const charted of [0.5, 0.99, 1]) {
        const known = {
          ...map,
          cells: map.cells.map((code) => (random.float() < charted ? code : 0)),
        };
        const from = random.pick([...map.cells.keys()].filter((cell) => isSpot(map, cell)));
        const [plain, skipping] = [undefined, skipsOver(known)].map((skips) => {
          const finds = { ...noFinds(map), known: known.cells.slice() };
          return { work: look(map, from, finds, skips), finds };
        });
        assert.deepEqual(skipping, plain);
      }
    }
  });

  it("examines as many cells on a huge map as on a small one", () => {
    const room = ["", " +-----+", " |..+..|", " |.....#", " +-----+", ""];
    const works = [12, 240].map((size) => {
      const map = readMap([...room, ...Array(size).fill("-".repeat(size))].join("\n"));
      return look(map, 2 * map.cols + 2, noFinds(map));
    });
    assert.equal(works[1], works[0]);
  });
});
