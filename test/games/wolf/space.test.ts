import assert from "node:assert/strict";
import fc from "fast-check";
import { wolf } from "../../../games/wolf/game.ts";
import { seededRandom } from "../../../rules/index.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { angleOf, cos, FULL_TURN, sin, turnBetween } from "../../../games/wolf/rules/angles.ts";
import { arenaOf } from "../../../games/wolf/rules/arena.ts";
import { Crowd } from "../../../games/wolf/rules/crowd.ts";
import { FlowField } from "../../../games/wolf/rules/flow.ts";
import { distanceBetween, type Point } from "../../../games/wolf/rules/geometry.ts";
import { parseMap, type Wall } from "../../../games/wolf/rules/map.ts";
import { rayOf } from "../../../games/wolf/rules/shot.ts";
import { readEnemies, writeEnemies } from "../../../games/wolf/rules/sightings.ts";
import { BODY_RADIUS, PLAYER_SPEED, WALL_RADIUS } from "../../../games/wolf/rules/tuning.ts";
import { withEdges } from "../../../games/wolf/rules/walls.ts";

const place = fc.integer({ min: 0, max: 400 });
/** Walls at any angle, which cross, touch and leave wedges and slits. */
const maps = fc
  .array(fc.tuple(place, place, place, place), { minLength: 3, maxLength: 9 })
  .map((walls) => `${walls.length} 400 400\n${walls.map((wall) => wall.join(" ")).join("\n")}`);

/** With no grid: it looks at every wall. */
function clearance(walls: Wall[], { x, y }: Point) {
  const distances = walls.map(([x1, y1, x2, y2]) => {
    const [dx, dy] = [x2 - x1, y2 - y1];
    const along = ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy) || 0;
    const share = Math.max(0, Math.min(1, along));
    return Math.hypot(x - x1 - share * dx, y - y1 - share * dy);
  });
  return Math.min(...distances);
}

describe("Wolf's space", () => {
  it("has tables that agree with the engine's trigonometry", () => {
    for (let angle = 0; angle < FULL_TURN; angle++) {
      const radians = (2 * Math.PI * angle) / FULL_TURN;
      assert.ok(Math.hypot(sin(angle) - Math.sin(radians), cos(angle) - Math.cos(radians)) < 1e-12);
      assert.ok(Math.abs(turnBetween(angle, angleOf(Math.cos(radians), Math.sin(radians)))) <= 1);
    }
  });

  it("lets no body into a wall, through one, or faster than its speed", () => {
    const holds = fc.property(maps, (mapText) => {
      const match = localMatch(wolf, { options: { mapText, enemies: 12, practice: true } });
      const { map, players, enemies } = match.world;
      const walls = withEdges(map);
      const random = seededRandom(mapText);
      for (let tick = 0; tick < 300; tick++) {
        const before = { ...players[0] };
        const turn = tick % 40 < 4 ? random.int(255) - 127 : 0;
        match.step({ 0: { forward: 1, strafe: 1, turn, fire: false } });
        // No step is as long as the clearance, so none can cross a wall.
        assert.ok(distanceBetween(before, players[0]) < PLAYER_SPEED + 0.1);
        assert.ok(clearance(walls, players[0]) > BODY_RADIUS - 0.1);
        for (const enemy of enemies) assert.ok(clearance(walls, enemy) > 8);
      }
    });
    fc.assert(holds, { seed: 5, numRuns: 25 });
  });

  it("stops a ray at the first wall's face", () => {
    const holds = fc.property(maps, fc.nat(), fc.nat(FULL_TURN - 1), (text, spot, angle) => {
      const map = parseMap(text);
      const { walls, floor } = arenaOf(map);
      const ray = rayOf({ ...floor.pointOf(floor.main[spot % floor.main.length]), angle });
      const clearanceAt = (gone: number) =>
        clearance(withEdges(map), { x: ray.x + ray.dx * gone, y: ray.y + ray.dy * gone });
      const reach = walls.cast(ray);
      assert.ok(Math.abs(clearanceAt(reach) - WALL_RADIUS) < 1e-6);
      for (let gone = 0; gone < reach; gone++) assert.ok(clearanceAt(gone) > WALL_RADIUS - 1e-6);
    });
    fc.assert(holds, { seed: 5, numRuns: 150 });
  });

  it("brings an enemy to a player from anywhere on any map", () => {
    const holds = fc.property(maps, (mapText) => {
      const match = localMatch(wolf, { options: { mapText }, seed: mapText });
      const [player] = Object.values(match.world.players);
      for (let tick = 0; tick < 1500 && player.health === 100; tick++) match.step();
      assert.ok(player.health < 100);
    });
    fc.assert(holds, { seed: 5, numRuns: 80 });
  });

  for (const [where, walls, from, to] of [
    ["between a wall's end and the edge", "322 155 211 21", [341, 18], [114, 210]],
    ["between the ends of two walls", "164 127 180 262\n182 283 4 400", [160, 270], [330, 282]],
    ["along a wall that points at the player", "110 342 63 345", [116, 336], [30, 342]],
  ] as const) {
    it(`brings an enemy ${where}`, () => {
      const match = localMatch(wolf, { options: { mapText: `0 400 400\n${walls}` } });
      const player = Object.assign(match.world.players[0], { x: to[0], y: to[1] });
      Object.assign(match.world.enemies[0], { x: from[0], y: from[1] });
      for (let tick = 0; tick < 300 && player.health === 100; tick++) match.step();
      assert.ok(player.health < 100);
    });
  }

  it("gives the same ways from the flow field, whatever it was asked before", () => {
    const { floor } = arenaOf(parseMap("2 300 300\n100 0 100 220\n200 300 170 60"));
    const spots = [...floor.main];
    const ask = (order: number[], flow: FlowField) => {
      flow.lead([spots[0], spots[200]]);
      return new Map(
        order.map((spot) => [spot, [flow.distanceFrom(spot), flow.nextFor(floor.pointOf(spot))]]),
      );
    };
    const used = new FlowField(floor);
    used.lead([spots[90]]);
    used.distanceFrom(spots[300]);
    assert.deepEqual(ask(spots.toReversed(), used), ask(spots, new FlowField(floor)));
  });

  it("finds every touching body in the grid, and few others", () => {
    const random = seededRandom("crowd");
    const bodies = Array.from({ length: 256 }, () => ({
      x: 1300 + random.int(500),
      y: random.int(500),
    }));
    const crowd = new Crowd();
    crowd.fill(bodies);
    for (const body of bodies) {
      const found = crowd.found.subarray(0, crowd.findNear(body.x, body.y));
      assert.ok(found.length < 20);
      bodies.forEach((other, index) => {
        assert.ok(distanceBetween(body, other) > 2 * BODY_RADIUS || found.includes(index));
      });
    }
  });

  it("packs an enemy anywhere on the largest map into 16 bits and two bytes", () => {
    const anywhere = fc.nat(5000);
    const sighting = { x: anywhere, y: anywhere, wounds: fc.nat(3), generation: fc.nat(3) };
    const holds = fc.property(fc.record(sighting, { noNullPrototype: true }), (enemy) => {
      const packed = writeEnemies([enemy as any]);
      assert.deepEqual(readEnemies(packed as any), [enemy]);
      assert.ok(packed.enemies[0] < 2 ** 16 && Buffer.byteLength(packed.offsets) === 2);
    });
    fc.assert(holds, { seed: 5, numRuns: 500 });
  });
});
