// Blobs, an arena: eat pellets to grow, and swallow anyone smaller. Each player sees only what is near.
import { tickRules, TICKS_PER_SECOND, z, type Random, type Seat } from "roomwright";

export const SIZE = 2400;
const PELLETS = 500;
const FIRST_MASS = 12;
/** A blob must be this many times as heavy as one that it swallows. */
export const APPETITE = 1.25;

/** Fins are for speed, eyes for sight, and a belly makes more of each pellet. */
export const UPGRADES = ["fins", "eyes", "belly"] as const;
export type Upgrade = (typeof UPGRADES)[number];
export const TOP_LEVEL = 3;
/** In mass, of the step up from this level. */
export const priceOf = (level: number) => 10 * 3 ** level;

export interface Point {
  x: number;
  y: number;
}

export interface Blob extends Point {
  /** A blob with a new id is a new thing, so it is not drawn sliding from where the old one died. */
  id: number;
  mass: number;
}

/** What a life has bought, and the most that it has weighed. Only its player sees this. */
export interface Kit extends Record<Upgrade, number> {
  best: number;
}

export interface World {
  ticks: number;
  births: number;
  blobs: Record<string, Blob>;
  kits: Record<string, Kit>;
  pellets: Point[];
}

export const radiusOf = (mass: number) => 5 * Math.sqrt(mass);
/** How far a blob sees to each side. */
export const sightOf = (mass: number, eyes: number) => 380 + 70 * eyes + 2.5 * radiusOf(mass);
export const distance = (a: Point, b: Point) =>
  Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
const covers = (blob: Blob, point: Point) => distance(blob, point) < radiusOf(blob.mass);
const anywhere = (random: Random): Point => ({ x: random.int(SIZE), y: random.int(SIZE) });

/** The heavier, the slower. `step` and `predict` both call this. */
function swim(blob: Blob, { fins }: Kit, { dx, dy }: { dx: number; dy: number }) {
  const speed = (2.5 + fins / 2 + 28 / Math.sqrt(blob.mass + 20)) / Math.max(1, Math.hypot(dx, dy));
  // Rounded to what four bytes can carry.
  blob.x = Math.fround(Math.min(SIZE, Math.max(0, blob.x + dx * speed)));
  blob.y = Math.fround(Math.min(SIZE, Math.max(0, blob.y + dy * speed)));
}

/** A new blob, at the loneliest of a few places. */
function hatch(world: World, random: Random): Blob {
  const room = (at: Point) => Math.min(...Object.values(world.blobs).map((b) => distance(at, b)));
  const places = Array.from({ length: 8 }, () => anywhere(random));
  const best = places.reduce((one, other) => (room(other) > room(one) ? other : one));
  return { ...best, id: world.births++, mass: FIRST_MASS };
}

/** Whether the seat sees a thing. With no blob of one's own, one sees everything. */
function eyesOf({ blobs, kits }: World, seat: Seat | undefined) {
  const [me, kit] = [blobs[seat ?? ""], kits[seat ?? ""]];
  if (!me) return () => true;
  const sight = sightOf(me.mass, kit.eyes);
  return ({ x, y, mass = 0 }: Point & { mass?: number }) =>
    Math.max(Math.abs(x - me.x), Math.abs(y - me.y)) < sight + radiusOf(mass);
}

function seenBy(world: World, seat?: Seat) {
  const sees = eyesOf(world, seat);
  const blobs: Record<string, Blob> = {};
  const pellets: Record<string, Point> = {};
  for (const [other, blob] of Object.entries(world.blobs)) if (sees(blob)) blobs[other] = blob;
  world.pellets.forEach((pellet, index) => sees(pellet) && (pellets[index] = pellet));
  return { blobs, pellets, kit: world.kits[seat ?? ""] as Kit | undefined };
}

/** Why the blob cannot buy this. */
export function whyNot(upgrade: Upgrade, blob: Blob | undefined, kit: Kit | undefined) {
  if (!blob || !kit) return "You have no blob.";
  if (kit[upgrade] === TOP_LEVEL) return "You have the best already.";
  const lacking = FIRST_MASS + priceOf(kit[upgrade]) - blob.mass;
  return lacking > 0 ? `That takes ${lacking} more mass.` : undefined;
}

const axis = z.number().min(-1).max(1).default(0);

export const rules = tickRules({
  arena: true,
  seats: () => ({ min: 1, max: 20 }),
  input: z.object({ dx: axis, dy: axis }),

  setup: (_options, { random }): World => ({
    ticks: 0,
    births: 0,
    blobs: {},
    kits: {},
    pellets: Array.from({ length: PELLETS }, () => anywhere(random)),
  }),

  join(world, seat, { random }) {
    world.blobs[seat] = hatch(world, random);
    world.kits[seat] = { fins: 0, eyes: 0, belly: 0, best: FIRST_MASS };
  },

  leave(world, seat) {
    const score = world.kits[seat].best;
    delete world.blobs[seat];
    delete world.kits[seat];
    return { score };
  },

  step(world, inputs, match) {
    const { blobs, kits, pellets } = world;
    const wastes = ++world.ticks % TICKS_PER_SECOND === 0;
    for (const seat of match.seats) {
      if (!match.seats.includes(seat)) continue;
      const [me, kit] = [blobs[seat], kits[seat]];
      for (const input of inputs[seat] ?? []) {
        swim(me, kit, input);
        const eaten = pellets.filter((pellet) => covers(me, pellet));
        for (const pellet of eaten) Object.assign(pellet, anywhere(match.random));
        me.mass += eaten.length * (1 + kit.belly);
      }
      for (const other of match.seats) {
        if (me.mass < APPETITE * blobs[other].mass || !covers(me, blobs[other])) continue;
        me.mass += blobs[other].mass;
        match.out(other);
      }
      kit.best = Math.max(kit.best, me.mass);
      // The heavy waste away, so that a lead has to be defended.
      if (wastes) me.mass -= Math.floor((me.mass * me.mass) / 40_000);
    }
  },

  shared: ({ blobs }) => ({
    masses: Object.fromEntries(Object.entries(blobs).map(([seat, { mass }]) => [seat, mass])),
  }),
  own: (world, seat) => seenBy(world, seat),
  spectator: (world) => seenBy(world),
  bestScore: "highest",

  move: z.object({ buy: z.enum(UPGRADES) }),
  refuse: ({ own }, seat, { buy }) => whyNot(buy, own.blobs[seat], own.kit),
  play({ blobs, kits }, seat, { buy }) {
    blobs[seat].mass -= priceOf(kits[seat][buy]++);
  },

  // Changes what the seat cannot see, so that `check` can tell that its view gives nothing away.
  scramble(world, seat, random) {
    const sees = seat === undefined ? () => false : eyesOf(world, seat);
    for (const thing of [...Object.values(world.blobs), ...world.pellets]) {
      const moved = { ...thing, ...anywhere(random) };
      if (!sees(thing) && !sees(moved)) Object.assign(thing, moved);
    }
    for (const [other, kit] of Object.entries(world.kits)) {
      if (Number(other) !== seat) kit.fins = random.int(TOP_LEVEL + 1);
    }
  },

  // What an input does to the player's own view, without waiting for the server.
  predict({ own: { blobs, pellets, kit } }, seat, input) {
    const me = blobs[seat];
    swim(me, kit!, input);
    const eaten = Object.keys(pellets).filter((index) => covers(me, pellets[index]));
    for (const index of eaten) delete pellets[index];
    me.mass += eaten.length * (1 + kit!.belly);
  },
});
