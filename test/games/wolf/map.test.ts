import assert from "node:assert/strict";
import fc from "fast-check";
import { wolf } from "../../../games/wolf/game.ts";
import { Refusal } from "../../../rules/index.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { arenaOf, playableMap } from "../../../games/wolf/rules/arena.ts";
import { MAX_WALLS, parseMap } from "../../../games/wolf/rules/map.ts";
import { SHIPPED_MAPS } from "../../../games/wolf/rules/maps.ts";

const PLAIN = "2 300 200\n10 20 110 20\n150 40 210.5 160\n";
const posts = (count: number) =>
  `${count} 4096 4096\n` +
  Array.from({ length: count }, (_, i) => {
    const [x, y] = [50 + (i % 45) * 90, 50 + Math.floor(i / 45) * 90];
    return `${x} ${y} ${x + 30} ${y + 20}`;
  }).join("\n");

describe("Wolf's map reader", () => {
  it("reads the size and the walls", () => {
    assert.deepEqual(parseMap(PLAIN), {
      width: 300,
      height: 200,
      walls: [
        [10, 20, 110, 20],
        [150, 40, 210.5, 160],
      ],
      warnings: [],
    });
  });

  for (const [quirk, text] of Object.entries({
    "a byte-order mark": `\uFEFF${PLAIN}`,
    CRLF: PLAIN.replaceAll("\n", "\r\n"),
    "CR alone": PLAIN.replaceAll("\n", "\r"),
    tabs: PLAIN.replaceAll(" ", "\t"),
    "no-break spaces": PLAIN.replaceAll(" ", "\u00a0"),
    "blank lines and padding": `\n \n${PLAIN.replaceAll("\n", "  \n\n  ")}`,
    "no last newline": PLAIN.trim(),
    "Ctrl-Z at its end": `${PLAIN}\x1a`,
    "other spellings of numbers": "2 3e2 +200\n10.0 020 110. 20\n150 40 210.50 160",
  })) {
    it(`reads a file with ${quirk}`, () => assert.deepEqual(parseMap(text), parseMap(PLAIN)));
  }

  it("grows a map to fit its walls", () => {
    const { width, height } = parseMap("1 100 100\n20 20 250.5 130");
    assert.deepEqual([width, height], [251, 130]);
  });

  it("moves walls that lie below 0, and says so", () => {
    assert.deepEqual(parseMap("1 100 100\n-20 10 50 \u22125", "a.map"), {
      width: 120,
      height: 105,
      walls: [[0, 15, 70, 0]],
      warnings: ["a.map: some walls lie below 0, so all were moved by 20, 5"],
    });
  });

  it("keeps one of a repeated wall, whichever way it runs", () => {
    assert.deepEqual(parseMap("3 99 99\n1 2 3 4\n3 4 1 2\n1 2 3 4").walls, [[1, 2, 3, 4]]);
  });

  it("warns of a wrong count, and reads every wall", () => {
    const { walls, warnings } = parseMap(PLAIN.replace("2", "7"), "a.map");
    assert.equal(walls.length, 2);
    assert.deepEqual(warnings, ["a.map:1: the count is 7, but the walls number 2"]);
  });

  for (const [fault, text, message] of [
    ["nothing in it", " \n", /^a\.map:1: the map is empty/],
    ["a word", "1 99 99\n\n1 2 x 4", /^a\.map:3: "x" is not a number$/],
    ["Infinity", "1 99 99\n1 2 Infinity 4", /^a\.map:2: "Infinity" is not a number/],
    ["commas", "1 99 99\n1,2,3,4", /^a\.map:2: .*put spaces between numbers/],
    ["a control code", "1 99 99\n\x1b[2J", /^a\.map:2: "\?\[2J" is not/],
    ["a short line", "1 99 99\n1 2 3", /^a\.map:2: expected 4 numbers, .* found 3$/],
    ["no first line", "1 2 3 4", /^a\.map:1: expected 3 numbers/],
    ["no width", "0 0 99", /^a\.map:1: the width and the height/],
    ["too great a width", "0 5001 99", /^a\.map:1: .* at most 5000/],
    ["a far wall", "1 99 99\n0 0 1e999 0", /^a\.map:2: .* more than 5000 units across/],
    ["too many walls", posts(MAX_WALLS + 1), /^a\.map:2002: .* at most 2000 walls/],
    ["UTF-16", Buffer.from(PLAIN, "utf16le").toString(), /save it as UTF-8/],
    ["no room", "0 30 30", /no room to play/],
  ] as const) {
    it(`refuses a file with ${fault}`, () => {
      assert.throws(() => playableMap(text, "a.map"), { message });
    });
  }

  it("plays on 2,000 walls over 4,096 units square", () => {
    const match = localMatch(wolf, { options: { mapText: posts(MAX_WALLS), enemies: 50 } });
    for (let tick = 0; tick < 30; tick++) match.step();
    assert.equal(match.view(0).fixed.walls.length, MAX_WALLS);
    assert.equal(match.view(0).shared.enemies.length, 50);
  });

  it("refuses a pasted map that would slow the server, but not a stored or an operator's one", () => {
    const mapOf = (size: number, count: number, wall: (i: number) => string) =>
      [`${count} ${size} ${size}`, ...Array.from({ length: count }, (_, i) => wall(i))].join("\n");
    for (const [mapText, message] of [
      [mapOf(5000, 51, (i) => `0 ${90 * i} 5000 ${90 * i}`), /255000 units long in all, .* 250000/],
      [
        mapOf(200, 101, (i) => `90 90 99 ${90 + i / 100}`),
        /101 walls pass within 43 units of \d+, \d+/,
      ],
    ] as const) {
      const options = wolf.rules.options!.parse({ mapText });
      assert.throws(() => wolf.prepare!(options, {}), { name: "Refusal", message });
      assert.equal(
        wolf.prepare!({ ...options, map: "own", mapText: "" }, { own: mapText }).map,
        "own",
      );
      assert.ok(localMatch({ rules: wolf.rules }, { options }).world.enemies.length > 0);
    }
  });

  it("puts nobody in a sealed box", () => {
    const mapText = "4 400 400\n0 0 200 0\n200 0 200 200\n200 200 0 200\n0 200 0 0";
    const { world } = localMatch(wolf, { options: { mapText, enemies: 100 }, seats: 4 });
    for (const { x, y } of [...world.enemies, ...Object.values(world.players)]) {
      assert.ok(x > 200 || y > 200, `${x}, ${y}`);
    }
  });

  it("ships three maps that are mostly connected floor", () => {
    assert.equal(Object.keys(SHIPPED_MAPS).length, 3);
    for (const text of Object.values(SHIPPED_MAPS)) {
      const map = playableMap(text);
      const { floor } = arenaOf(map);
      assert.deepEqual(map.warnings, []);
      assert.ok(floor.main.length > 0.7 * floor.size);
    }
  });

  it("names the maps when asked for one that it lacks", () => {
    assert.throws(() => localMatch(wolf, { options: { map: "constructor" } }), {
      message: 'There is no map "constructor". Choose from: courtyard, bunker, shards.',
    });
  });

  it("either refuses a damaged file with a reason, or plays on it", () => {
    const scraps = fc.oneof(
      fc.constantFrom("", " ", "\n", "\r", "-", ".", "e", "9", "0", "1e-320", "-0", "NaN", "\0"),
      fc.string({ unit: "binary", maxLength: 2 }),
    );
    const edits = fc.array(fc.tuple(fc.nat(PLAIN.length), fc.nat(2), scraps), { maxLength: 3 });
    let played = 0;
    const survives = fc.property(edits, (all) => {
      let mapText = PLAIN;
      for (const [at, cut, scrap] of all) {
        mapText = mapText.slice(0, at) + scrap + mapText.slice(at + cut);
      }
      try {
        const match = localMatch(wolf, { options: { mapText, enemies: 3 } });
        for (let tick = 0; tick < 5; tick++) match.step();
        assert.deepEqual(JSON.parse(JSON.stringify(match.world)), match.world);
        played++;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        assert.match(error.message, /^map(:\d+)?: \P{C}+$/u);
      }
    });
    fc.assert(survives, { seed: 5, numRuns: 600 });
    assert.ok(played > 100 && played < 500, `${played} were played`);
  });
});

describe("a pasted Wolf map, as it is stored", () => {
  const stored = (mapText: string) =>
    wolf.prepare!(wolf.rules.options!.parse({ mapText }), {}).mapText;

  it("has no padding and no wall twice", () => {
    const padded = `${"\n".repeat(9000)}${PLAIN.replaceAll(" ", " ".repeat(999))}10.000 20 110 20`;
    assert.equal(stored(padded), PLAIN);
  });

  it("reads as the same map, and is never longer than it was", () => {
    for (const text of ["1 300 200\n-0.7 0.1 90.3 -1.1", "9   300 200\n-5 5 90   5\n"]) {
      assert.ok(stored(text).length <= text.length);
      assert.deepEqual(
        { ...parseMap(stored(text)), warnings: [] },
        { ...parseMap(text), warnings: [] },
      );
    }
  });
});
