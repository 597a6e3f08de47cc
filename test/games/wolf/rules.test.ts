import assert from "node:assert/strict";
import { wolf } from "../../../games/wolf/game.ts";
import type { Level } from "../../../rules/index.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { distanceBetween, type Point } from "../../../games/wolf/rules/geometry.ts";
import type { Options } from "../../../games/wolf/rules/options.ts";
import { extendTrail } from "../../../games/wolf/rules/trail.ts";
import * as tuning from "../../../games/wolf/rules/tuning.ts";
import type { Input } from "../../../games/wolf/rules/world.ts";

const { BULLET_SPEED, HITS_TO_KILL, MAX_ENEMIES, PLAYER_SPEED, RELOAD_TICKS } = tuning;
const IDLE: Input = { forward: 0, strafe: 0, turn: 0, fire: false };
const FAR_AWAY = { x: 950, y: 950 };

/** Seat 0 stands at 100, 500 and looks along +x. Enemies stay where they are put until freed. */
function staged(enemies: Point[], walls: string[] = [], options: Partial<Options> = {}, seats = 1) {
  const mapText = [`${walls.length} 1000 1000`, ...walls].join("\n");
  const match = localMatch(wolf, {
    options: { mapText, enemies: enemies.length, ...options },
    seats,
  });
  const { world } = match;
  const me = Object.assign(world.players[0], { x: 100, y: 500, angle: 0 });
  enemies.forEach((at, i) => Object.assign(world.enemies[i], at, { staggeredUntil: 1e6 }));
  extendTrail(world);
  function run(ticks: number, input: Partial<Input> & { lag?: number } = {}) {
    for (let tick = 0; tick < ticks; tick++) match.step({ 0: { ...IDLE, ...input } });
  }
  const free = () => world.enemies.forEach((enemy) => (enemy.staggeredUntil = 0));
  return { match, world, me, run, free };
}

describe("Wolf's rules", () => {
  describe("moving", () => {
    it("goes 120 units a second, and no faster on a diagonal", () => {
      const { me, run } = staged([FAR_AWAY]);
      run(30, { forward: 1 });
      assert.deepEqual([me.x, me.y], [220, 500]);
      run(30, { forward: 1, strafe: 1 });
      assert.ok(Math.abs(distanceBetween(me, { x: 220, y: 500 }) - 120) < 0.5);
      assert.ok(me.y > 500);
    });

    it("moves a player once for each input, and not without one", () => {
      const { match, me } = staged([FAR_AWAY]);
      match.step({ 0: Array(3).fill({ ...IDLE, forward: 1 }) });
      match.step();
      assert.equal(me.x, 100 + 3 * PLAYER_SPEED);
    });

    for (const degrees of [10, 30, 45, 60, 80]) {
      it(`slides along a wall met at ${degrees}°`, () => {
        const radians = (degrees * Math.PI) / 180;
        const [dx, dy] = [Math.cos(radians), Math.sin(radians)];
        const wall = [170 - 100 * dx, 500 - 100 * dy, 170 + 400 * dx, 500 + 400 * dy];
        const { me, run } = staged([FAR_AWAY], [wall.join(" ")]);
        run(20, { forward: 1 });
        const from = { ...me };
        run(20, { forward: 1 });
        const along = 20 * PLAYER_SPEED * dx;
        assert.ok(distanceBetween(me, { x: from.x + along * dx, y: from.y + along * dy }) < 0.5);
      });
    }

    it("stops a player at the edge of a map that has no outer wall", () => {
      const { me, run } = staged([FAR_AWAY]);
      run(60, { forward: -1 });
      assert.equal(me.x, tuning.BODY_RADIUS);
    });
  });

  describe("shooting", () => {
    it("has one bullet in flight, so a miss costs time", () => {
      const { me, run } = staged([FAR_AWAY]);
      const flight = Math.ceil(898 / BULLET_SPEED);
      run(flight, { fire: true });
      assert.equal(me.shot.firedAt, 1);
      run(1, { fire: true });
      assert.equal(me.shot.firedAt, 1 + flight);
    });

    it("fires no sooner for a burst of inputs", () => {
      const { match, me } = staged([FAR_AWAY], ["120 400 120 600"]);
      const shots = new Set<number>();
      for (let tick = 0; tick < 5 * RELOAD_TICKS; tick++) {
        match.step({ 0: Array(7).fill({ ...IDLE, fire: true }) });
        shots.add(me.shot.firedAt);
      }
      assert.equal(shots.size, 5);
    });

    it("grazes an enemy at any range, though a tick's flight is longer than the graze", () => {
      for (let x = 200; x < 200 + BULLET_SPEED; x++) {
        for (const [aside, wounds] of [
          [9.75, 1],
          [10.25, 0],
        ]) {
          const { world, run } = staged([{ x, y: 500 + aside }]);
          run(1, { fire: true });
          run(12);
          assert.equal(world.enemies[0].wounds, wounds, `${x}, ${aside} aside`);
        }
      }
    });

    for (const [what, walls] of Object.entries({
      "a wall": ["200 400 201 600"],
      "the joint of two walls": ["240 460 200 500", "200 500 240 540"],
      "a wall's end": ["200 500 260 500"],
    })) {
      it(`stops a bullet at ${what}`, () => {
        const { world, run } = staged([{ x: 300, y: 500 }], walls);
        run(40, { fire: true });
        assert.equal(world.enemies[0].wounds, 0);
      });
    }

    it("passes a teammate, and stops at the first enemy", () => {
      const { world, run } = staged(
        [
          { x: 330, y: 500 },
          { x: 300, y: 500 },
        ],
        [],
        {},
        2,
      );
      Object.assign(world.players[1], { x: 150, y: 500 });
      run(1, { fire: true });
      run(25);
      assert.deepEqual(
        world.enemies.map(({ wounds }) => wounds),
        [0, 1],
      );
      assert.equal(world.players[1].health, 100);
    });

    it("judges a shot where the shooter saw the enemy, up to 400 ms back", () => {
      const woundsAfter = (ticksGone: number, lag: number) => {
        const { world, run } = staged([{ x: 122, y: 500 }]);
        run(20);
        Object.assign(world.enemies[0], FAR_AWAY);
        run(ticksGone);
        run(1, { fire: true, lag });
        return world.enemies[0].wounds;
      };
      assert.deepEqual([woundsAfter(5, 0), woundsAfter(5, 4), woundsAfter(5, 5)], [0, 0, 1]);
      assert.deepEqual([woundsAfter(12, 12), woundsAfter(13, 13)], [1, 0]);
    });

    it("makes two enemies appear for one killed, away from the players", () => {
      const { match, world, me, run } = staged([{ x: 160, y: 500 }], [], { practice: true });
      let hits = 0;
      while (me.kills === 0) {
        hits = world.enemies[0].wounds + 1;
        run(1, { fire: true });
      }
      assert.equal(hits, HITS_TO_KILL);
      assert.equal(match.view(0).shared.enemies.length, 2);
      for (const enemy of world.enemies) assert.ok(distanceBetween(enemy, me) > 275);
    });

    it("keeps to 256 enemies", () => {
      const { world, me, run } = staged([{ x: 125, y: 500 }], [], { enemies: MAX_ENEMIES });
      world.enemies[0].wounds = HITS_TO_KILL - 1;
      run(3, { fire: true });
      assert.deepEqual([me.kills, world.enemies.length], [1, MAX_ENEMIES]);
    });
  });

  describe("enemies", () => {
    it("walk out of a dead end to reach a player behind it", () => {
      const cup = ["400 300 200 300", "200 300 200 700", "200 700 400 700"];
      const { me, run, free } = staged([{ x: 230, y: 500 }], cup);
      free();
      run(560);
      assert.ok(me.health < 100);
    });

    it("chase the nearest player who is alive", () => {
      const { world, run, free } = staged([{ x: 400, y: 500 }], [], {}, 2);
      const other = Object.assign(world.players[1], { x: 600, y: 500 });
      free();
      run(30);
      assert.ok(world.enemies[0].x > 435);
      other.health = 0;
      run(70);
      assert.ok(world.enemies[0].x < 370);
    });

    it("pass a doorway as a crowd, without a jam and without stacking", () => {
      const crowd = Array.from({ length: 30 }, (_, i) => ({
        x: 450 + (i % 5) * 25,
        y: 430 + 5 * i,
      }));
      const door = ["400 0 400 485", "400 515 400 1000"];
      const { world, run, free } = staged(crowd, door, { practice: true });
      free();
      run(750);
      for (const enemy of world.enemies) {
        const others = world.enemies.filter((other) => other !== enemy);
        assert.ok(enemy.x < 400);
        assert.ok(Math.min(...others.map((other) => distanceBetween(enemy, other))) > 10);
      }
    });

    it("bite on contact, but not through a wall and not in practice", () => {
      const healthAfter = (walls: string[], practice: boolean) => {
        const { me, run } = staged([{ x: 119, y: 500 }], walls, { practice });
        run(30);
        return me.health;
      };
      assert.equal(healthAfter([], false), 100 - 30 / tuning.BITE_TICKS);
      assert.equal(healthAfter(["110 0 110 1000"], false), 100);
      assert.equal(healthAfter([], true), 100);
    });
  });

  describe("the team", () => {
    it("gives a newcomer the first free colour, and has room for four", () => {
      const match = localMatch(wolf, { seats: 4 });
      assert.equal(match.join(), "The match is full.");
      match.resign(1);
      assert.equal(match.join(), 4);
      const { players } = match.view(4).shared;
      assert.deepEqual(
        Object.values(players).map(({ color }) => color),
        [0, 2, 3, 1],
      );
    });

    it("takes no input from the dead", () => {
      const { me, run } = staged([FAR_AWAY], [], {}, 2);
      me.health = 0;
      run(5, { forward: 1, fire: true });
      assert.deepEqual([me.x, me.shot.reach], [100, 0]);
    });

    it("ends when the last one dies, with everyone's kills as scores", () => {
      const { match, world, me, run } = staged([{ x: 119, y: 500 }], [], {}, 2);
      Object.assign(me, { health: 1, kills: 3 });
      world.players[1].kills = 5;
      match.resign(1);
      assert.equal(match.outcome, undefined);
      run(2);
      assert.deepEqual(match.outcome, {
        winners: [],
        reason: "overrun",
        scores: { 0: 3, 1: 5 },
        ranks: { 0: 1, 1: 2 },
      });
    });
  });

  describe("the bot", () => {
    async function killsInAMinute(level: Level) {
      const match = localMatch(wolf, { options: { enemies: 3 } });
      while (match.world.tick < 1800) match.step({ 0: await match.botMove(0, level) });
      return match.world.players[0].kills;
    }

    it("survives its first minute alone, and kills more on hard than on easy", async () => {
      const [easy, hard] = [await killsInAMinute("easy"), await killsInAMinute("hard")];
      assert.ok(easy > 5 && hard > 1.3 * easy, `${easy} and ${hard} kills`);
    });
  });
});
