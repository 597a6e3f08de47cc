import { flowRules, z, type Flow, type FlowMatch, type Seat } from "roomwright";
import { CORNERS, HEXES } from "./board.ts";
import {
  BANK_DEALS,
  canPay,
  FLOWERS,
  freeCorners,
  grainsOf,
  inWords,
  newMeadow,
  NOBODY,
} from "./meadow.ts";
import {
  offersTo,
  only,
  opposite,
  pointsOf,
  PRICES,
  redeal,
  SAFE_HAND,
  settle,
  SITES,
} from "./meadow.ts";
import { sum, waspSpots, type Offer, type Pollen, type World } from "./meadow.ts";
import { standingOf } from "./plans.ts";

const ms = 45_000;
const TURNS_EACH = 40;

const Terms = z
  .array(z.int().min(-9).max(9))
  .length(FLOWERS.length)
  .refine(
    (terms) => Math.min(...terms) < 0 && Math.max(...terms) > 0,
    "give some, and ask for some",
  );

function build(world: World, seat: Seat, what: keyof typeof SITES, at: number) {
  if (what === "path") return void (world.paths[at] = seat);
  world.owners[at] = seat;
  world.sizes[at]++;
}

function gather(world: World, hexes: number[], corners: (hex: number) => number[]) {
  world.harvest = hexes.flatMap((hex) =>
    corners(hex).flatMap((corner) =>
      Array.from({ length: world.sizes[corner] }, () => ({ seat: world.owners[corner], hex })),
    ),
  );
  for (const { seat, hex } of world.harvest) settle(world, seat, only(world.fields[hex].flower, 1));
}

/** Each seat founds a hive with a path, and then another in the opposite order. */
function* swarm(world: World, match: FlowMatch): Flow {
  for (const seat of [...match.seats, ...match.seats.toReversed()]) {
    world.seat = seat;
    const choices = () => freeCorners(world);
    const corner = yield* match.ask(seat, "hive", { title: "Found a hive", choices, ms });
    build(world, seat, "hive", corner);
    const fields = CORNERS[corner].hexes.filter((hex) => world.fields[hex].flower !== NOBODY);
    if (pointsOf(world, seat) === 2) gather(world, fields, () => [corner]);
    const edges = () => CORNERS[corner].edges;
    build(
      world,
      seat,
      "path",
      yield* match.ask(seat, "path", { title: "Lay a path from it", choices: edges, ms }),
    );
  }
}

function* spill(world: World, match: FlowMatch): Flow {
  const count = (seat: Seat) => Math.floor(sum(world.hands[seat]) / 2);
  const laden = match.seats.filter((seat) => sum(world.hands[seat]) > SAFE_HAND);
  const spilt = yield* match.askEach(laden, "spill", {
    title: (seat) => `The wasp! Drop ${count(seat)} pollen`,
    choices: (seat) => grainsOf(world.hands[seat]),
    label: (flower) => FLOWERS[flower],
    count,
    ms,
  });
  for (const seat of laden) for (const flower of spilt[seat]) settle(world, seat, only(flower, -1));
}

function* chaseWasp(world: World, match: FlowMatch, seat: Seat): Flow {
  const choices = () => waspSpots(world);
  world.wasp = yield* match.ask(seat, "wasp", { title: "Chase the wasp to a field", choices, ms });
  match.show("wasp");
  const victims = match.seats.filter(
    (other) =>
      other !== seat &&
      sum(world.hands[other]) > 0 &&
      HEXES[world.wasp].corners.some((corner) => world.owners[corner] === other),
  );
  if (victims.length === 0) return;
  const question = {
    title: "Take pollen from",
    choices: () => victims,
    label: (other: Seat) => match.name(other),
    ms,
  };
  const victim = victims.length === 1 ? victims[0] : yield* match.ask(seat, "rob", question);
  const flower = match.random.pick(grainsOf(world.hands[victim]));
  settle(world, victim, only(flower, -1));
  settle(world, seat, only(flower, 1));
  match.log(`${match.name(seat)} takes pollen from ${match.name(victim)}`);
}

function outcomeOf(world: World, { seats }: FlowMatch) {
  const scores = seats.map((seat) => pointsOf(world, seat));
  const winners = seats.filter((seat) => scores[seat] === Math.max(...scores));
  return { winners, scores, reason: "most points" };
}

function* takeTurn(world: World, match: FlowMatch, seat: Seat): Flow {
  const affords = (terms: Pollen, payer = seat) => canPay(world.hands[payer], terms);
  const withdraw = (from: Seat) =>
    void (world.offers = world.offers.filter((offer) => offer.seat !== from));
  const label = ({ terms }: Offer) => inWords(opposite(terms));
  const building = (what: keyof typeof SITES) => ({
    when: () => affords(PRICES[what]),
    choices: () => SITES[what](world, seat),
    do(at: number) {
      settle(world, seat, PRICES[what]);
      build(world, seat, what, at);
      match.log(`${match.name(seat)} builds a ${what}`);
      match.show("build");
      return pointsOf(world, seat) >= world.goal ? outcomeOf(world, match) : undefined;
    },
  });

  yield* match.turn(
    seat,
    {
      end: { title: "End turn", ends: true },
      path: building("path"),
      hive: building("hive"),
      palace: building("palace"),
      guard: {
        when: () => affords(PRICES.guard),
        *do() {
          settle(world, seat, PRICES.guard);
          yield* chaseWasp(world, match, seat);
        },
      },
      bank: {
        choices: () => BANK_DEALS.filter((terms) => affords(terms)),
        label: inWords,
        do(terms) {
          settle(world, seat, terms);
          match.log(`${match.name(seat)} swaps ${inWords(terms)}`);
        },
      },
      offer: {
        by: match.seats,
        shape: Terms,
        samples: () => BANK_DEALS.map((terms) => terms.map(Math.sign)),
        refuse: (terms, from) => (affords(terms, from) ? undefined : "You do not have that much."),
        do(terms, from) {
          withdraw(from);
          world.offers.push({ seat: from, terms, declined: [] });
        },
      },
      withdraw: {
        by: match.seats,
        when: (from: Seat) => world.offers.some((offer) => offer.seat === from),
        do: (_, from) => withdraw(from),
      },
      accept: {
        by: match.seats,
        choices: (to: Seat) =>
          offersTo(world, to).filter(({ terms }) => affords(opposite(terms), to)),
        label,
        do({ seat: from, terms }, to) {
          withdraw(from);
          settle(world, from, terms);
          settle(world, to, opposite(terms));
          match.log(`${match.name(from)} gives ${match.name(to)} ${inWords(terms)}`);
          match.show("deal");
        },
      },
      decline: {
        by: match.seats,
        choices: (to: Seat) => offersTo(world, to),
        label,
        do: ({ seat: from }, to) =>
          void world.offers.find((offer) => offer.seat === from)!.declined.push(to),
      },
    },
    { ms: 180_000 },
  );
  world.offers = [];
}

export const rules = flowRules({
  seats: () => ({ min: 2, max: 4 }),
  options: z.object({ goal: z.int().min(4).max(12).default(8).meta({ title: "Points to win" }) }),
  setup: ({ goal }, { seats, random }) => newMeadow(goal, seats, random),
  shared: ({ hands, ...meadow }) => ({ ...meadow, held: hands.map(sum) }),
  own: ({ hands }, seat) => ({ hand: hands[seat] }),
  scramble: redeal,
  bestScore: "highest",
  standing: (world, seat) => standingOf(world, seat, world.hands[seat]),
  standIn: "medium",
  *round(world, match) {
    if (world.turns++ === 0) return yield* swarm(world, match);
    const { seat } = world;
    world.dice = [1 + match.random.int(6), 1 + match.random.int(6)];
    const roll = sum(world.dice);
    const blooming = [...HEXES.keys()].filter(
      (hex) => roll !== 7 && world.fields[hex].roll === roll && hex !== world.wasp,
    );
    gather(world, blooming, (hex) => HEXES[hex].corners);
    match.log(`${match.name(seat)} rolls ${roll}`);
    match.show("roll");
    if (roll === 7) {
      yield* spill(world, match);
      yield* chaseWasp(world, match, seat);
    }
    yield* takeTurn(world, match, seat);
    world.seat = match.after(seat);
    if (world.turns > TURNS_EACH * match.seats.length) return outcomeOf(world, match);
  },
});
