// The world, and what follows from it. All but `hands` is public.
import type { Random, Seat } from "roomwright";
import { across, CORNERS, EDGES, HEXES } from "./board.ts";

/** An amount of each pollen. In a price or an offer, what is paid is below zero. */
export type Pollen = readonly number[];
export type Offer = { seat: Seat; terms: Pollen };
export type World = ReturnType<typeof newMeadow>;
export type Meadow = Omit<World, "hands">;

export const FLOWERS = ["clover", "poppy", "lavender", "sunflower"];
export const PRICES = {
  path: [-1, -1, 0, 0],
  hive: [-1, -1, -1, -1],
  palace: [0, 0, -2, -3],
  guard: [0, -1, -1, 0],
};
export const BANK_RATE = 3;
/** Whoever holds more than this when the wasp comes loses half. */
export const SAFE_HAND = 7;
export const NOBODY = -1;

const ROLLS = [2, 3, 3, 4, 4, 5, 5, 6, 6, 8, 8, 9, 9, 10, 10, 11, 11, 12];
const POND = 9;

export function newMeadow(goal: number, seats: readonly Seat[], random: Random) {
  const flowers = random.shuffle(ROLLS.map((_, index) => index % FLOWERS.length));
  const fields = random
    .shuffle([...ROLLS])
    .map((roll, index) => ({ roll, flower: flowers[index] }));
  return {
    goal,
    fields: fields.toSpliced(POND, 0, { roll: 7, flower: NOBODY }),
    wasp: POND,
    /** By corner: its owner, and 1 for a hive or 2 for a palace. */
    owners: CORNERS.map(() => NOBODY),
    sizes: CORNERS.map(() => 0),
    /** By edge: its owner. */
    paths: EDGES.map(() => NOBODY),
    hands: seats.map(() => FLOWERS.map(() => 0)),
    turns: 0,
    seat: 0,
    dice: [] as number[],
    harvest: [] as { seat: Seat; hex: number }[],
    offers: [] as (Offer & { declined: Seat[] })[],
  };
}

export const sum = (numbers: readonly number[]) => numbers.reduce((a, b) => a + b, 0);
export const only = (flower: number, count: number) =>
  FLOWERS.map((_, each) => (each === flower ? count : 0));
export const opposite = (terms: Pollen) => terms.map((count) => 0 - count);
export const canPay = (hand: Pollen, terms: Pollen) =>
  terms.every((count, flower) => hand[flower] + count >= 0);
/** One item for each grain of pollen. */
export const grainsOf = (hand: Pollen) =>
  hand.flatMap((count, flower) => new Array<number>(count).fill(flower));
/** In how many of 36 rolls a number comes. */
export const oddsOf = (roll: number) => (roll === 7 ? 0 : 6 - Math.abs(7 - roll));

export const BANK_DEALS = FLOWERS.flatMap((_, given) =>
  FLOWERS.flatMap((_, wanted) =>
    given === wanted ? [] : [only(given, -BANK_RATE).with(wanted, 1)],
  ),
);

export function inWords(terms: Pollen) {
  const side = (sign: number) =>
    FLOWERS.flatMap((name, flower) =>
      sign * terms[flower] > 0 ? `${sign * terms[flower]} ${name}` : [],
    ).join(", ");
  return `${side(-1)} for ${side(1)}`;
}

function where<Item>(items: readonly Item[], fits: (index: number) => boolean) {
  const found: number[] = [];
  for (let index = 0; index < items.length; index++) if (fits(index)) found.push(index);
  return found;
}

export const pointsOf = ({ owners, sizes }: Meadow, seat: Seat) =>
  sizes.reduce((points, size, corner) => points + (owners[corner] === seat ? size : 0), 0);

/** No hive may stand next to another. */
export function isFree({ owners }: Meadow, corner: number) {
  return (
    owners[corner] === NOBODY &&
    CORNERS[corner].edges.every((edge) => owners[across(edge, corner)] === NOBODY)
  );
}

/** Whether the seat's bees get to a corner and beyond. */
export function reaches({ owners, paths }: Meadow, seat: Seat, corner: number) {
  if (owners[corner] !== NOBODY) return owners[corner] === seat;
  return CORNERS[corner].edges.some((edge) => paths[edge] === seat);
}

export const freeCorners = (meadow: Meadow) => where(CORNERS, (corner) => isFree(meadow, corner));
export const waspSpots = ({ wasp }: Meadow) => where(HEXES, (hex) => hex !== wasp);

export const SITES = {
  path: (meadow: Meadow, seat: Seat) =>
    where(
      EDGES,
      (edge) =>
        meadow.paths[edge] === NOBODY && EDGES[edge].some((end) => reaches(meadow, seat, end)),
    ),
  hive: (meadow: Meadow, seat: Seat) =>
    where(CORNERS, (corner) => reaches(meadow, seat, corner) && isFree(meadow, corner)),
  palace: ({ owners, sizes }: Meadow, seat: Seat) =>
    where(CORNERS, (corner) => owners[corner] === seat && sizes[corner] === 1),
};

/** The offers that a seat has yet to answer. Every deal has the seat whose turn it is on one side. */
export function offersTo({ offers, seat: playing }: Meadow, seat: Seat): Offer[] {
  return offers
    .filter(
      (offer) =>
        offer.seat !== seat &&
        [seat, offer.seat].includes(playing) &&
        !offer.declined.includes(seat),
    )
    .map((offer) => ({ seat: offer.seat, terms: offer.terms }));
}

/** Changes a hand, and drops an offer that it can then no longer pay. */
export function settle(world: World, seat: Seat, terms: Pollen) {
  const hand = world.hands[seat];
  terms.forEach((count, flower) => (hand[flower] += count));
  world.offers = world.offers.filter((offer) => offer.seat !== seat || canPay(hand, offer.terms));
}

/** Draws the other seats' pollen anew. What a seat has offered, it is known to have. */
export function redeal({ hands, offers }: World, viewer: Seat | undefined, random: Random) {
  for (const [seat, hand] of hands.entries()) {
    if (seat === viewer) continue;
    const terms = offers.find((offer) => offer.seat === seat)?.terms;
    const known = hand.map((_, flower) => Math.max(0, 0 - (terms?.[flower] ?? 0)));
    for (let left = sum(hand) - sum(known); left > 0; left--) known[random.int(FLOWERS.length)]++;
    hand.splice(0, hand.length, ...known);
  }
}
