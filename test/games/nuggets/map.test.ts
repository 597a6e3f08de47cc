import assert from "node:assert/strict";
import fc from "fast-check";
import { Refusal, seededRandom } from "../../../rules/index.ts";
import { generateMap } from "../../../games/nuggets/rules/generate.ts";
import { MAX_AREA, readMap, writeMap } from "../../../games/nuggets/rules/map.ts";
import { DRAWN_MAPS } from "../../../games/nuggets/rules/maps.ts";
import { partsOf } from "../../../games/nuggets/rules/parts.ts";
import { prepare, warmUp } from "../../../games/nuggets/rules/prepare.ts";
import { look, noFinds } from "../../../games/nuggets/rules/sight.ts";

const ROOMS = "+---+\n|...###..\n+---+\n";

describe("the Nuggets map reader", () => {
  it("pads ragged lines with rock", () => {
    const { rows, cols, terrain, places } = readMap(ROOMS);
    assert.deepEqual([rows, cols, terrain], [3, 9, "+---+    |...###..+---+    "]);
    assert.deepEqual(places, [10, 11, 12, 16, 17]);
  });

  for (const [way, text] of Object.entries({
    "a byte-order mark": `\ufeff${ROOMS}`,
    CRLF: ROOMS.replaceAll("\n", "\r\n"),
    "lone CRs": ROOMS.replaceAll("\n", "\r"),
    "trailing spaces": ROOMS.replaceAll("\n", "       \n"),
    "no final newline": ROOMS.trimEnd(),
  })) {
    it(`reads the same map with ${way}`, () => assert.deepEqual(readMap(text), readMap(ROOMS)));
  }

  it("keeps blank first and last lines as rows", () => {
    const { rows, places } = readMap("\n..\n\n");
    assert.deepEqual([rows, places], [3, [2, 3]]);
  });

  it("joins parts that touch only at a corner", () => {
    const { places, warnings } = readMap("..\n  #\n   ..");
    assert.deepEqual([places.length, warnings], [4, []]);
  });

  it("uses only the largest part, and says where another is", () => {
    const { places, warnings } = readMap("....\n\n  ..", "cave.txt");
    assert.deepEqual(places, [0, 1, 2, 3]);
    assert.deepEqual(warnings, [
      "cave.txt:3:3: this part is cut off, so no gold or player goes there",
    ]);
  });

  for (const [what, text, message] of [
    ["a foreign character", "...\n.x.", /^cave.txt:2:2: "x" is not a map character/],
    ["a tab", "...\r\n..\t", /^cave.txt:2:3: a tab is not/],
    ["an escape, without repeating it", "..\x1b[2J", /^cave.txt:1:3: U\+001B is not/],
    ["an emoji", "\ufeff.💰", /^cave.txt:1:2: U\+1F4B0 is not/],
    ["an empty file", "", /^cave.txt:1:1: the map has no room/],
    ["passages alone", "####\n", /^cave.txt:1:1: the map has no room/],
    ["a single room spot", "\n#.#", /^cave.txt:2:2: the map needs two connected room spots/],
    ["a huge file", "x".repeat(1 << 20), /^cave.txt:1:1: the map is too large/],
  ] as const) {
    it(`refuses ${what}, with its line and column`, () => {
      assert.throws(() => readMap(text, "cave.txt"), { name: "Refusal", message });
    });
  }

  it("takes a map right up to the limit of a datagram", () => {
    assert.equal(readMap(".".repeat(MAX_AREA - 1)).cols, MAX_AREA - 1);
    assert.throws(() => readMap(".".repeat(MAX_AREA)), /too large.*65499/);
    assert.throws(() => readMap(".".repeat(255) + "\n".repeat(256)), /:256:1: .*256 rows of 255/);
  });

  it("answers any text with a playable map or a placed refusal", () => {
    const common = fc.constantFrom(...Array.from(" ....#|-+\n\r"));
    const odd = fc.oneof(
      { weight: 60, arbitrary: common },
      fc.string({ unit: "binary", maxLength: 1 }),
    );
    let loaded = 0;
    fc.assert(
      fc.property(fc.string({ unit: odd, size: "medium" }), (text) => {
        let map;
        try {
          map = readMap(text);
        } catch (error) {
          assert.ok(error instanceof Refusal);
          return assert.match(error.message, /^map:\d+:\d+: [ -~]+$/);
        }
        loaded++;
        assert.equal(map.terrain.length, map.rows * map.cols);
        assert.ok(map.seats >= 1 && map.seats < map.places.length);
        assert.deepEqual(readMap(writeMap(map)), map);
      }),
      { seed: 4, numRuns: 2000 },
    );
    assert.ok(loaded > 200);
  });
});

describe("the parts of a Nuggets map", () => {
  it("are those that a flood from cell to cell finds, in reading order", () => {
    const random = seededRandom("parts");
    for (let round = 0; round < 500; round++) {
      const cols = 1 + random.int(8);
      const terrain = Array.from({ length: 8 * cols }, () => random.pick([".", "+"])).join("");
      const left = new Set([...Array(terrain.length).keys()].filter((at) => terrain[at] === "."));
      const touch = (a: number, b: number) =>
        Math.abs((a % cols) - (b % cols)) < 2 &&
        Math.abs(Math.floor(a / cols) - Math.floor(b / cols)) < 2;
      const flooded: number[][] = [];
      for (const first of left) {
        const part = [first];
        left.delete(first);
        for (const cell of part) {
          for (const other of left) if (touch(cell, other) && left.delete(other)) part.push(other);
        }
        flooded.push(part.sort((a, b) => a - b));
      }
      const found = partsOf(terrain, cols, /\.+/g).map((runs) =>
        runs.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, n) => start + n)),
      );
      assert.deepEqual(found, flooded);
    }
  });
});

describe("a pasted Nuggets map", () => {
  const largest = (isWall: (x: number, y: number) => boolean) =>
    Array.from({ length: 254 }, (_, y) =>
      Array.from({ length: 255 }, (_, x) => (isWall(x, y) ? "+" : ".")).join(""),
    ).join("\n");
  const chequered = largest((x, y) => (x + y) % 2 === 1);

  it("may be the largest room with some pillars, or the largest cave", () => {
    const random = seededRandom("cave");
    for (const isWall of [(x, y) => x % 26 === 9 && y % 26 === 9, () => random.int(3) === 0]) {
      assert.equal(prepare({ map: "", mapText: largest(isWall) }, {}).map, "custom");
    }
  });

  it("is tried in steps while the match warms up, and only once", () => {
    const options = { map: "", mapText: largest((x, y) => x === 100 && y === 100) };
    assert.ok([...warmUp(options)].length > 10);
    assert.equal([...warmUp(options)].length, 0);
  });

  it("is refused if looking around takes long, unlike the operator's own", () => {
    assert.throws(() => prepare({ map: "", mapText: chequered }, {}), {
      name: "Refusal",
      message: /too much is in sight at once/,
    });
    assert.equal(prepare({ map: "hall" }, { hall: chequered }).map, "hall");
  });

  it("is stored without its margins and blank rows, but refused by the place where it was typed", () => {
    const room = "+---+\n|...|\n+---+\n";
    const padded =
      `${"\n".repeat(50)}${room}${"\n".repeat(50)} ${room.replaceAll("\n", "\n ")}`.replace(
        /^/gm,
        " ".repeat(300),
      );
    assert.equal(
      prepare({ map: "", mapText: padded }, {}).mapText,
      `${room}\n +---+\n |...|\n +---+\n`,
    );
    assert.throws(() => prepare({ map: "", mapText: "\n\n  .x" }, {}), /map:3:4: "x"/);
  });

  it("is not looked at to the end for that", () => {
    const map = readMap(chequered);
    assert.ok(look(map, 0, noFinds(map), undefined, 1000) < 10_000);
  });
});

describe("the Nuggets maps", () => {
  it("are each in one part, with room for 26", () => {
    for (const text of Object.values(DRAWN_MAPS)) {
      const { warnings, seats } = readMap(text);
      assert.deepEqual({ warnings, seats }, { warnings: [], seats: 26 });
    }
  });

  it("are generated in one part, for 26, to fit a terminal, and differ by seed alone", () => {
    const texts = Array.from({ length: 100 }, (_, seed) => generateMap(seededRandom(seed)));
    for (const { warnings, seats, rows, cols } of texts.map((text) => readMap(text))) {
      assert.deepEqual({ warnings, seats }, { warnings: [], seats: 26 });
      assert.ok(rows < 24 && cols < 80);
    }
    assert.equal(new Set(texts).size, texts.length);
    assert.equal(generateMap(seededRandom(7)), texts[7]);
  });
});
