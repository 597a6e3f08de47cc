// Blobs: eat pellets to grow, and swallow anyone smaller. Each player sees only what is near.
import { tickRules, TICKS_PER_SECOND, z, type Random } from "roomwright";

export const SIZE = 2400;
const PELLETS = 500;
const FIRST_MASS = 12;
/** A blob must be this many times as heavy as one that it swallows. */
export const APPETITE = 1.25;

export interface Point {
  x: number;
  y: number;
}

export interface Blob extends Point {
  /** A blob with a new id is a new thing, so it is not drawn sliding from where the old one died. */
  id: number;
  mass: number;
}

export interface World {
  ticksLeft: number;
  births: number;
  blobs: Record<string, Blob>;
  pellets: Point[];
}

export const radiusOf = (mass: number) => 5 * Math.sqrt(mass);
/** How far a blob sees to each side. */
export const sightOf = (mass: number) => 380 + 2.5 * radiusOf(mass);
export const distance = (a: Point, b: Point) =>
  Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
const covers = (blob: Blob, point: Point) => distance(blob, point) < radiusOf(blob.mass);
const anywhere = (random: Random): Point => ({ x: random.int(SIZE), y: random.int(SIZE) });

/** The heavier, the slower. `step` and `predict` both call this. */
function swim(blob: Blob, { dx, dy }: { dx: number; dy: number }) {
  const speed = (2.5 + 28 / Math.sqrt(blob.mass + 20)) / Math.max(1, Math.sqrt(dx * dx + dy * dy));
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

/** With no blob of one's own, one sees everything. */
function sees(me: Blob | undefined, { x, y, mass = 0 }: Point & { mass?: number }) {
  return (
    !me || Math.max(Math.abs(x - me.x), Math.abs(y - me.y)) < sightOf(me.mass) + radiusOf(mass)
  );
}

function seenBy(me: Blob | undefined, world: World) {
  const blobs: Record<string, Blob> = {};
  const pellets: Record<string, Point> = {};
  for (const [seat, blob] of Object.entries(world.blobs)) {
    if (sees(me, blob)) blobs[seat] = blob;
  }
  world.pellets.forEach((pellet, index) => sees(me, pellet) && (pellets[index] = pellet));
  return { blobs, pellets };
}

const massesOf = ({ blobs }: World) =>
  Object.fromEntries(Object.entries(blobs).map(([seat, { mass }]) => [seat, mass]));

const axis = z.number().min(-1).max(1).default(0);

export const rules = tickRules({
  options: z.object({ seconds: z.int().min(10).max(600).default(120).meta({ title: "Seconds" }) }),
  seats: () => ({ min: 1, max: 20 }),
  input: z.object({ dx: axis, dy: axis }),

  setup: ({ seconds }, { random }): World => ({
    ticksLeft: seconds * TICKS_PER_SECOND,
    births: 0,
    blobs: {},
    pellets: Array.from({ length: PELLETS }, () => anywhere(random)),
  }),

  join(world, seat, { random }) {
    world.blobs[seat] = hatch(world, random);
  },

  leave(world, seat) {
    delete world.blobs[seat];
  },

  step(world, inputs, { seats, random }) {
    const { blobs, pellets } = world;
    for (const seat of seats) {
      const me = blobs[seat];
      for (const input of inputs[seat] ?? []) {
        swim(me, input);
        const eaten = pellets.filter((pellet) => covers(me, pellet));
        for (const pellet of eaten) Object.assign(pellet, anywhere(random));
        me.mass += eaten.length;
      }
      for (const other of seats) {
        if (me.mass < APPETITE * blobs[other].mass || !covers(me, blobs[other])) continue;
        me.mass += blobs[other].mass;
        blobs[other] = hatch(world, random);
      }
      // The heavy waste away, so that a lead has to be defended.
      if (world.ticksLeft % TICKS_PER_SECOND === 0) me.mass -= Math.floor(me.mass / 100);
    }
    if (--world.ticksLeft > 0) return;
    const scores = massesOf(world);
    const most = Math.max(...Object.values(scores));
    return { winners: seats.filter((seat) => scores[seat] === most), reason: "heaviest", scores };
  },

  shared: (world) => ({
    secondsLeft: Math.ceil(world.ticksLeft / TICKS_PER_SECOND),
    masses: massesOf(world),
  }),
  own: (world, seat) => seenBy(world.blobs[seat], world),
  bestScore: "highest",
  spectator: (world) => seenBy(undefined, world),

  // Moves what the seat cannot see, so that `check` can tell that its view gives nothing away.
  scramble({ blobs, pellets }, seat, random) {
    for (const thing of [...Object.values(blobs), ...pellets]) {
      const moved = { ...thing, ...anywhere(random) };
      const hidden = seat === undefined || (!sees(blobs[seat], thing) && !sees(blobs[seat], moved));
      if (hidden) Object.assign(thing, moved);
    }
  },

  // What an input does to the player's own view, without waiting for the server.
  predict({ own: { blobs, pellets } }, seat, input) {
    const me = blobs[seat];
    swim(me, input);
    const eaten = Object.keys(pellets).filter((index) => covers(me, pellets[index]));
    for (const index of eaten) delete pellets[index];
    me.mass += eaten.length;
  },
});
