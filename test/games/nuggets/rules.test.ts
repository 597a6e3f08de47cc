import assert from "node:assert/strict";
import fc from "fast-check";
import { nuggets } from "../../../games/nuggets/game.ts";
import { seededRandom } from "../../../rules/index.ts";
import { Chart } from "../../../games/nuggets/rules/chart.ts";
import { MOVE_KEYS, NOWHERE, pathOf } from "../../../games/nuggets/rules/grid.ts";
import { SHIPPED_MAPS } from "../../../games/nuggets/rules/prepare.ts";
import { arrive, groundOf } from "../../../games/nuggets/rules/world.ts";
import { localMatch } from "../../../rules/testing.ts";
import { plainSight } from "./plain-sight.ts";

/** A match set up as drawn: letters are players on room spots, and a digit is that many nuggets. */
function staged(...lines: string[]) {
  const cols = Math.max(...lines.map((line) => line.length));
  const drawing = lines.map((line) => line.padEnd(cols)).join("");
  const mapText = lines.join("\n").replace(/\w/g, ".");
  // Without the limits on a pasted map.
  const match = localMatch(
    { ...nuggets, prepare: undefined },
    {
      options: { mapText },
      seats: drawing.match(/[A-Z]/g)!.length,
    },
  );
  const { world } = match;
  world.piles = [...drawing.matchAll(/\d/g)].map((m) => ({ at: m.index, nuggets: Number(m[0]) }));
  world.players.forEach((player, seat) => arrive(world, player, drawing.indexOf("ABCD"[seat])));
  return match;
}

const placesIn = (match) => match.world.players.map(({ at }) => at);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function chartOf({ shared, own }) {
  const chart = new Chart(shared);
  chart.update(own.seen);
  return chart;
}

describe("Nuggets", () => {
  it("steps in eight directions", () => {
    const ends = Array.from("ykuhlbjn", (key) => {
      const match = staged("... 1", ".A.##", "...");
      match.move(0, { key });
      return placesIn(match)[0];
    });
    assert.deepEqual(ends, [0, 1, 2, 5, 7, 10, 11, 12]);
  });

  it("accepts a step into a wall, rock or the map's edge, and changes nothing", () => {
    const match = staged("A.1", "- .");
    const before = structuredClone(match.world);
    for (const key of "hkjnyHJ") assert.equal(match.move(0, { key }), undefined);
    assert.deepEqual(match.world, before);
  });

  it("refuses an unknown key", () => {
    assert.match(staged("A.1").move(0, { key: "x" })!, /unknown keystroke/);
  });

  it("swaps places with a player in the way, who sees from the new place", () => {
    const match = staged("...-.", "1#BA.");
    match.move(0, { key: "h" });
    assert.deepEqual(placesIn(match), [7, 8]);
    assert.ok(chartOf(match.view(1)).cells[4]);
  });

  it("sprints to the wall, taking gold, swapping and seeing on the way", () => {
    const match = staged("A3B4##.##.|", "      .", "      5");
    match.move(0, { key: "L" });
    assert.deepEqual(placesIn(match), [9, 1]);
    assert.deepEqual(
      match.events().map(({ event }) => event),
      [
        { type: "gold", seat: 0, nuggets: 3, unclaimed: 9 },
        { type: "gold", seat: 0, nuggets: 4, unclaimed: 5 },
      ],
    );
    assert.ok(chartOf(match.view(0)).cells[28], "the side room is remembered");
    assert.deepEqual(match.view(0).own.gold, [], "but its gold is not");
  });

  it("sprints the whole length of a very long room", () => {
    const match = staged(`A${".".repeat(20_000)}`, "#", "1");
    match.move(0, { key: "L" });
    assert.deepEqual(placesIn(match), [20_000]);
  });

  it("cuts a sprint short where seeing it all would stall the server", () => {
    const match = staged(`A${".".repeat(30_000)}`, "1");
    match.move(0, { key: "L" });
    assert.ok(placesIn(match)[0] > 10 && placesIn(match)[0] < 1000);
  });

  it("ends with the last pile, and the richest wins even after leaving", () => {
    const match = staged("A7..2B..");
    match.move(0, { key: "l" });
    match.move(0, { key: "Q" });
    assert.deepEqual(match.view(1).own.places, [NOWHERE, 5]);
    assert.equal(match.move(0, { key: "l" }), "You are out of this match.");
    match.move(1, { key: "h" });
    assert.deepEqual(match.outcome, {
      winners: [0],
      reason: "all gold found",
      scores: { 0: 7, 1: 2 },
    });
  });

  it("goes on with one player, and ends when the last has left", () => {
    const match = staged("A.1.B");
    match.resign(0);
    assert.equal(match.outcome, undefined);
    match.move(1, { key: "q" });
    assert.deepEqual(match.outcome, {
      winners: [],
      reason: "everyone left",
      scores: { 0: 0, 1: 0 },
      ranks: { 0: 2, 1: 1 },
    });
  });

  it("starts empty, seats latecomers on empty room spots, and never reuses a letter", () => {
    const match = localMatch(nuggets, { seats: 0, options: { mapText: "......\n".repeat(6) } });
    for (let seat = 0; seat < 26; seat++) assert.equal(match.join(), seat);
    const { piles, players } = match.world;
    assert.equal(new Set([...piles, ...players].map(({ at }) => at)).size, 36);
    match.resign(3);
    assert.equal(match.join(), "Game is full: no more players can join.");
  });

  it("gives a small map fewer piles and seats", () => {
    const match = localMatch(nuggets, { seats: 2, options: { mapText: "..#.." } });
    assert.equal(match.world.piles.length, 2);
    assert.equal(match.join(), "The match is full.");
  });

  it("scatters 250 nuggets in 10 to 30 piles on room spots", () => {
    const counts = new Set<number>();
    for (let seed = 0; seed < 120; seed++) {
      const { piles, terrain } = localMatch(nuggets, { seed: String(seed) }).world;
      counts.add(piles.length);
      assert.equal(sum(piles.map((pile) => pile.nuggets)), 250);
      assert.ok(piles.every(({ at, nuggets }) => terrain[at] === "." && nuggets > 0));
    }
    assert.deepEqual([Math.min(...counts), Math.max(...counts)], [10, 30]);
  });

  it("refuses an unknown map, and an empty or faulty text", () => {
    assert.throws(
      () => localMatch(nuggets, { options: { map: "constructor" } }),
      /no such map.*keep/,
    );
    assert.throws(() => localMatch(nuggets, { options: { mapText: "" } }), /map:1:1: .*no room/);
    assert.throws(() => localMatch(nuggets, { options: { mapText: "..\n.?" } }), /map:2:2: /);
  });

  it("shows a spectator everything", () => {
    const view = staged("A#1#B", "----.").view();
    assert.equal(String.fromCharCode(...chartOf(view).cells), ".#.#.----.");
    assert.deepEqual([view.own!.gold, view.own!.places], [[2], [0, 4]]);
  });

  it("conserves gold, and shows each player just what the plain rule of sight allows", () => {
    const keys = fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...MOVE_KEYS)), {
      minLength: 40,
      maxLength: 60,
    });
    fc.assert(
      fc.property(fc.nat(), keys, (seed, moves) => {
        const random = seededRandom(seed);
        const tiles = [" ", "#", "#", "+", ...Array(2 + random.int(20)).fill(".")];
        const row = () => Array.from({ length: 12 }, () => random.pick(tiles)).join("");
        const mapText = `${row()}\n${row()}\n${row()}\n${row()}\n--#---#-\n......|..\n......#..`;
        const match = localMatch(nuggets, { seed: String(seed), seats: 3, options: { mapText } });
        const { world } = match;
        const known = placesIn(match).map((at) => new Set(plainSight(world, at)));
        for (const [mover, key] of moves) {
          const path = pathOf(groundOf(world), world.players[mover].at, key);
          if (match.move(mover, { key }) !== undefined) break;
          for (const [seat, at] of placesIn(match).entries()) {
            const now = plainSight(world, at);
            const passed = seat === mover ? path.flatMap((spot) => plainSight(world, spot)) : [];
            for (const cell of [...now, ...passed]) known[seat].add(cell);
            const view = match.view(seat);
            assert.deepEqual(
              chartOf(view).cells,
              groundOf(world).cells.map((code, cell) => (known[seat].has(cell) ? code : 0)),
            );
            const gold = world.piles.map((pile) => pile.at).filter((cell) => now.includes(cell));
            const places = placesIn(match).map((cell) => (now.includes(cell) ? cell : NOWHERE));
            assert.deepEqual([view.own.gold, view.own.places], [gold, places]);
            assert.equal(view.shared.unclaimed + sum(view.shared.purses), 250);
          }
        }
      }),
      { seed: 4, numRuns: 30 },
    );
  });

  it("scrambles the world without changing what a seat sees", async () => {
    const match = localMatch(nuggets, { seats: 4, options: { map: "cloister" } });
    for (let key = 0; key < 40; key++) match.move(key % 4, await match.botMove(key % 4));
    const [view, world] = [match.view(0), structuredClone(match.world)];
    nuggets.rules.scramble!(match.world, 0, seededRandom(1));
    assert.deepEqual(match.view(0), view);
    for (const part of ["terrain", "piles", "players"])
      assert.notDeepEqual(match.world[part], world[part]);
  });
});

describe("Nuggets bots", () => {
  async function playOut(settings, levels) {
    const match = localMatch(nuggets, { ...settings, seats: levels.length });
    let keys = 0;
    for (; !match.outcome && keys < 4000; keys++) {
      const seat = keys % levels.length;
      assert.equal(match.move(seat, await match.botMove(seat, levels[seat])), undefined);
    }
    assert.equal(match.outcome?.reason, "all gold found");
    return keys;
  }

  for (const map of Object.keys(SHIPPED_MAPS)) {
    it(`find all the gold in the map "${map}"`, () =>
      playOut({ options: { map } }, ["easy", "hard"]));
  }

  it("do not swap places for ever in a passage", () =>
    playOut({ options: { mapText: `...${"#".repeat(40)}...` } }, ["medium", "medium", "medium"]));

  it("need fewer keys when hard than when easy", async () => {
    const keys = { easy: 0, hard: 0 };
    for (const seed of "123") {
      for (const level of ["easy", "hard"]) keys[level] += await playOut({ seed }, [level]);
    }
    assert.ok(keys.hard < 0.8 * keys.easy, JSON.stringify(keys));
  });
});
