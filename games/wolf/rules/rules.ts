import { tickRules, z, type Lagged, type Outcome, type Random } from "roomwright";
import { MAX_TURN } from "./angles.ts";
import { arenaOf, playableMap } from "./arena.ts";
import { chase } from "./chase.ts";
import { SHIPPED_MAPS } from "./maps.ts";
import { movePlayer } from "./movement.ts";
import { mapTextOf, options } from "./options.ts";
import { fire, fliesDuring, noShot, readyAt, strike } from "./shot.ts";
import { writeEnemies } from "./sightings.ts";
import { chooseStart, newEnemy, placePlayer } from "./spawn.ts";
import { enemiesAsSeen, extendTrail } from "./trail.ts";
import { COLORS, HITS_TO_KILL, MAX_ENEMIES, PLAYER_HEALTH } from "./tuning.ts";
import { STAGGER_TICKS, TRIGGER_GRACE_TICKS } from "./tuning.ts";
import { wallsOf, type Walls } from "./walls.ts";
import { livingPlayers, type Input, type Player, type Shared, type World } from "./world.ts";

export const rules = tickRules({
  options,
  seats: () => ({ min: 1, max: COLORS.length }),
  input: z.object({
    forward: z.number().min(-1).max(1).default(0),
    strafe: z.number().min(-1).max(1).default(0),
    turn: z.int().min(-MAX_TURN).max(MAX_TURN).default(0),
    fire: z.boolean().default(false),
  }),

  setup(given, { random }): World {
    const map = playableMap(mapTextOf(given, SHIPPED_MAPS));
    const world: World = {
      map,
      practice: given.practice,
      tick: 0,
      start: chooseStart(map, random),
      players: {},
      formerKills: {},
      enemies: [],
      trail: [],
      goals: [],
    };
    while (world.enemies.length < given.enemies) world.enemies.push(newEnemy(world, random));
    extendTrail(world);
    return world;
  },

  join(world, seat, { random }) {
    const taken = Object.values(world.players).map(({ color }) => color);
    world.players[seat] = {
      ...placePlayer(world, random),
      color: COLORS.findIndex((_, color) => !taken.includes(color)),
      health: PLAYER_HEALTH,
      kills: 0,
      shot: noShot(),
      triggerUntil: 0,
      triggerLag: 0,
      shotLag: 0,
    };
  },

  leave(world, seat) {
    world.formerKills[seat] = world.players[seat].kills;
    delete world.players[seat];
  },

  step(world, inputs, { seats, random }): Outcome | undefined {
    const arena = arenaOf(world.map);
    world.tick++;
    for (const seat of seats) {
      const player = world.players[seat];
      if (player.health > 0) act(world, arena.walls, player, inputs[seat] ?? []);
      flyBullet(world, player, random);
    }
    const living = livingPlayers(world);
    if (living.length > 0) chase(world, arena, living);
    extendTrail(world);
    if (living.some(({ health }) => health > 0)) return undefined;
    return { winners: [], reason: seats.length > 0 ? "overrun" : "fled", scores: killsOf(world) };
  },

  shared(world): Shared {
    const players: Shared["players"] = {};
    for (const [seat, player] of Object.entries(world.players)) {
      const { x, y, angle, color, health, kills, shot } = player;
      players[Number(seat)] = { x, y, angle, color, health, kills, shot: { ...shot } };
    }
    const kills = Object.values(killsOf(world)).reduce((sum, each) => sum + each, 0);
    return { tick: world.tick, kills, players, ...writeEnemies(world.enemies) };
  },

  bestScore: "highest",
  finish: (world) => ({ winners: [], reason: "ended early", scores: killsOf(world) }),

  fixed: (world) => world.map,

  predict({ shared, fixed }, seat, input) {
    const player = shared.players[seat];
    if (player?.health > 0) movePlayer(wallsOf(fixed), player, input);
  },

  done: ({ players }, seat) => players[seat]?.health === 0,
});

export type WolfRules = typeof rules;

/** Each input moves its player once. The gun keeps the world's time, so no burst hurries it. */
function act(world: World, walls: Walls, player: Player, inputs: readonly Lagged<Input>[]): void {
  for (const input of inputs) {
    movePlayer(walls, player, input);
    if (!input.fire) continue;
    player.triggerUntil = world.tick + TRIGGER_GRACE_TICKS;
    player.triggerLag = input.lag;
    fireIfReady(world, walls, player);
  }
  fireIfReady(world, walls, player);
}

function fireIfReady({ tick }: World, walls: Walls, player: Player): void {
  if (tick > player.triggerUntil || tick < readyAt(player.shot)) return;
  player.shot = fire(walls, player, tick);
  player.shotLag = player.triggerLag;
  player.triggerUntil = 0;
}

function flyBullet(world: World, player: Player, random: Random): void {
  if (!fliesDuring(player.shot, world.tick)) return;
  const index = strike(player.shot, world.tick, enemiesAsSeen(world, player.shotLag));
  if (index < 0) return;
  const { enemies } = world;
  const enemy = enemies[index];
  enemy.staggeredUntil = world.tick + STAGGER_TICKS;
  if (++enemy.wounds < HITS_TO_KILL) return;
  player.kills++;
  enemies[index] = newEnemy(world, random, enemy.generation + 1);
  if (enemies.length < MAX_ENEMIES) enemies.push(newEnemy(world, random));
}

function killsOf({ players, formerKills }: World): Record<number, number> {
  const kills = { ...formerKills };
  for (const [seat, player] of Object.entries(players)) kills[Number(seat)] = player.kills;
  return kills;
}
