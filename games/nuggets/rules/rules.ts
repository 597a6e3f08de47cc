import { turnRules, z, type Match, type Outcome, type Random, type Seat } from "roomwright";
import { Chart, type Sighting } from "./chart.ts";
import { generateMap } from "./generate.ts";
import { MOVE_KEYS, NOWHERE, pathOf, ROOM, type Cell, type MoveKey } from "./grid.ts";
import { MAX_PLAYERS, MIN_PILES, readMap } from "./map.ts";
import { scramble } from "./scramble.ts";
import { arrive, groundOf, lookAlong, sightFrom, unclaimed } from "./world.ts";
import type { Pile, Player, World } from "./world.ts";

export const TOTAL_NUGGETS = 250;
const MAX_PILES = 30;
/** The name of the map that is drawn anew from each match's randomness. */
export const GENERATED = "generated";
export const GAME_IS_FULL = "Game is full: no more players can join.";
export const KEYS = [...MOVE_KEYS, "Q", "q"] as const;

export interface Shared {
  rows: number;
  cols: number;
  unclaimed: number;
  /** By seat. */
  purses: number[];
}

export interface Own {
  seen: Sighting[];
  /** The piles in sight. Their sizes are secret. */
  gold: Cell[];
  /** By seat: where each player is, or `NOWHERE` unless in sight. */
  places: Cell[];
}

/** Goes to everyone. It tells no more than the scores do. */
export interface Pickup {
  type: "gold";
  seat: Seat;
  nuggets: number;
  unclaimed: number;
}

const options = z.object({
  map: z.string().max(255).default(GENERATED).meta({ title: "Map" }),
  // No default, so that an empty file is refused and not taken for "none".
  mapText: z.string().optional().meta({
    title: "Your own map",
    description: "Space is rock, - | + are walls, . is a room spot and # is a passage.",
    format: "textarea",
  }),
});

export type Options = z.infer<typeof options>;

export const rules = turnRules({
  options,
  seats: ({ mapText }) => ({
    min: 0,
    max: mapText === undefined ? MAX_PLAYERS : readMap(mapText).seats,
  }),
  move: z.object({ key: z.enum(KEYS, `unknown keystroke (use one of ${KEYS.join("")})`) }),

  setup({ mapText }, { random }: Match<Pickup>): World {
    const { rows, cols, terrain, places, seats } = readMap(mapText ?? generateMap(random));
    const most = Math.min(MAX_PILES, places.length - seats);
    const fewest = Math.min(MIN_PILES, most);
    const piles = scatter(places, fewest + random.int(most - fewest + 1), random);
    return { rows, cols, terrain, piles, players: [] };
  },

  join(world, seat, { random }) {
    if (seat >= MAX_PLAYERS) return GAME_IS_FULL;
    const player: Player = { at: NOWHERE, purse: 0, seen: [] };
    arrive(world, player, drawEmptyPlace(world, random));
    world.players[seat] = player;
    return undefined;
  },

  leave(world, seat) {
    world.players[seat].at = NOWHERE;
  },

  moves: () => MOVE_KEYS.map((key) => ({ key })),
  // Every key is accepted, even one that leads into a wall.
  unlisted: () => true,

  play(world, seat, { key }, match) {
    if (key === "Q" || key === "q") match.out(seat);
    else walk(world, seat, key, match);
  },

  bestScore: "highest",

  next(world, { seats }) {
    if (world.piles.length === 0) return outcomeOf(world, "all gold found");
    if (world.players.length > 0 && seats.length === 0) return outcomeOf(world, "everyone left");
    return { wait: "anyone" };
  },

  finish: (world) => outcomeOf(world, "ended early"),

  shared: (world): Shared => ({
    rows: world.rows,
    cols: world.cols,
    unclaimed: unclaimed(world),
    purses: world.players.map(({ purse }) => purse),
  }),

  own(world, seat): Own {
    const { at: eye, seen } = world.players[seat] ?? { at: NOWHERE, seen: [] };
    const sees = sightFrom(groundOf(world), seat, eye);
    const places = world.players.map(({ at }) => (sees(at) ? at : NOWHERE));
    const gold: Cell[] = [];
    for (const { at } of world.piles) if (sees(at)) gold.push(at);
    return { seen, gold, places };
  },

  spectator: ({ terrain, piles, players }): Own => ({
    seen: [`0${terrain}`],
    gold: piles.map(({ at }) => at),
    places: players.map(({ at }) => at),
  }),

  // It stops at the edge of what the player has seen.
  predict({ shared, own }, seat, { key }) {
    if (key === "Q" || key === "q" || own.places[seat] === NOWHERE) return;
    const chart = new Chart(shared);
    chart.update(own.seen);
    own.places[seat] = pathOf(chart, own.places[seat], key).at(-1) ?? own.places[seat];
  },

  scramble,
});

export type NuggetsRules = typeof rules;

/** Cuts the gold at random points, so that every way to split it is as likely as any other. */
function scatter(places: Cell[], count: number, random: Random): Pile[] {
  const cuts = new Set([0, TOTAL_NUGGETS]);
  while (cuts.size <= count) cuts.add(1 + random.int(TOTAL_NUGGETS - 1));
  const ends = [...cuts].sort((a, b) => a - b);
  const spots = new Set<Cell>();
  while (spots.size < count) spots.add(random.pick(places));
  return [...spots].map((at, index) => ({ at, nuggets: ends[index + 1] - ends[index] }));
}

/** The same draw as a pick from `emptyPlaces`, without listing them all. */
function drawEmptyPlace(world: World, random: Random): Cell {
  const { cells, places } = groundOf(world);
  const taken = new Set([...world.piles, ...world.players].map(({ at }) => at));
  const skipped = [...taken].filter((cell) => cells[cell] === ROOM).sort((a, b) => a - b);
  let index = random.int(places.length - skipped.length);
  for (const cell of skipped) if (cell <= places[index]) index++;
  return places[index];
}

function walk(world: World, seat: Seat, key: MoveKey, match: Match<Pickup>): void {
  const player = world.players[seat];
  const path = pathOf(groundOf(world), player.at, key);
  path.length = lookAlong(world, player, player.at, path);
  for (const spot of path) {
    const other = world.players.find(({ at }) => at === spot);
    if (other) {
      other.at = player.at;
      lookAlong(world, other, spot, [other.at]);
    }
    player.at = spot;
    const pile = world.piles.findIndex(({ at }) => at === spot);
    if (pile < 0) continue;
    const [{ nuggets }] = world.piles.splice(pile, 1);
    player.purse += nuggets;
    match.emit({ type: "gold", seat, nuggets, unclaimed: unclaimed(world) });
  }
}

/** The richest win, even if they have left. It is a draw if nobody has more than another. */
function outcomeOf({ players }: World, reason: string): Outcome {
  const purses = players.map(({ purse }) => purse);
  const best = Math.max(...purses);
  const richest = [...purses.keys()].filter((seat) => purses[seat] === best);
  const drawn = best === 0 || (purses.length > 1 && richest.length === purses.length);
  return { winners: drawn ? [] : richest, reason, scores: Object.fromEntries(purses.entries()) };
}
