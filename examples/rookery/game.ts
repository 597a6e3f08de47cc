import { defineGame, flowRules, type FlowMatch, type Seat } from "roomwright";

type World = { deck: string[]; hands: string[][]; seeds: number[]; flown: string[]; turn: Seat };
type Action = { text: string; gain?: number; claim?: string; blocks?: string[]; target?: Seat };

const BIRDS = ["Raven", "Magpie", "Jay", "Hawk", "Owl"];
const ms = 30_000;
/** Everyone knows who may challenge or block. */
const openly = { ms, secret: false };
const rivals = (match: FlowMatch, seat: Seat) => match.seats.filter((other) => other !== seat);

function actions(seeds: number, targets: Seat[]) {
  const all: Action[] = [
    { text: "Peck 1 seed", gain: 1 },
    { text: "Forage 2 seeds", gain: 2, blocks: ["Raven"] },
    { text: "Hoard 3 as Raven", gain: 3, claim: "Raven" },
    ...targets.flatMap((target) => [
      { text: "As Magpie, rob", target, claim: "Magpie", blocks: ["Magpie", "Jay"] },
      { text: "As Hawk, pay 3 to swoop on", target, gain: -3, claim: "Hawk", blocks: ["Owl"] },
      { text: "Pay 7 to mob", target, gain: -7 },
    ]),
  ];
  return all.filter(({ gain = 0 }) => (seeds >= 10 ? gain === -7 : seeds + gain >= 0));
}

function worded({ name }: FlowMatch, { text, target }: Action) {
  return target === undefined ? text : `${text} ${name(target)}`;
}

function* loseBird({ hands, flown }: World, match: FlowMatch, seat: Seat) {
  const choices = () => hands[seat];
  const bird = yield* match.ask(seat, "lose", { title: "Which bird flies off?", choices, ms });
  if (!match.seats.includes(seat)) return;
  flown.push(...hands[seat].splice(hands[seat].indexOf(bird), 1));
  match.log(`${match.name(seat)} loses the ${bird}`);
  if (hands[seat].length === 0) match.out(seat);
}

/** Says what a seat does, and whether that stands: its claim goes unchallenged, or is true. */
function* declare(world: World, match: FlowMatch, seat: Seat, action: Action) {
  const { claim } = action;
  const said = `${match.name(seat)}: ${worded(match, action)}`;
  match.log(said);
  const question = { title: `${said}. A bluff?`, choices: () => ["Challenge"], ...openly };
  const doubt = claim && (yield* match.askFirst(rivals(match, seat), "challenge", question));
  if (!doubt) return true;
  const { hands, deck } = world;
  const held = hands[seat].indexOf(claim);
  const found = held < 0 ? "it was a bluff" : `the ${claim} is real`;
  match.log(`${match.name(doubt.seat)} challenges: ${found}`);
  if (held >= 0) hands[seat][held] = (world.deck = match.random.shuffle([...deck, claim])).pop()!;
  yield* loseBird(world, match, held < 0 ? seat : doubt.seat);
  return held >= 0;
}

export const rules = flowRules({
  seats: () => ({ min: 2, max: 6 }),
  setup(_, { random, seats }): World {
    const deck = random.shuffle([...BIRDS, ...BIRDS, ...BIRDS]);
    const hands = seats.map(() => deck.splice(0, 2));
    return { deck, hands, seeds: seats.map(() => 2), flown: [], turn: -1 };
  },
  shared: ({ hands, seeds, flown }) => ({
    players: hands.map((hand, seat) => ({ birds: hand.length, seeds: seeds[seat] })),
    flown,
  }),
  own: ({ hands }, seat) => ({ birds: hands[seat] }),
  scramble({ deck, hands }, seat, random) {
    const hidden = [deck, ...hands.filter((_, other) => other !== seat)];
    const birds = random.shuffle(hidden.flat());
    for (const pile of hidden) pile.splice(0, pile.length, ...birds.splice(0, pile.length));
  },
  leave: ({ hands, flown }, seat) => void flown.push(...hands[seat].splice(0)),
  *round(world, match) {
    const { seeds } = world;
    const seat = (world.turn = match.after(world.turn));
    const choices = () => actions(seeds[seat], rivals(match, seat));
    const label = (each: Action) => worded(match, each);
    const turn = { title: "What will you do?", choices, label, ms };
    const action = yield* match.ask(seat, "act", { ...turn, otherwise: () => choices()[0] });
    if (match.hasLeft(seat)) return;
    const { gain = 0, blocks, target } = action;
    seeds[seat] += Math.min(gain, 0);
    if (!(yield* declare(world, match, seat, action))) return;

    if (blocks) {
      const blockers = target === undefined ? rivals(match, seat) : [target];
      const title = `${match.name(seat)}: ${label(action)}. Block it?`;
      const blocking = (bird: string) => `Block as ${bird}`;
      const question = { title, choices: () => blocks, label: blocking, ...openly };
      const block = yield* match.askFirst(blockers, "block", question);
      const claim = block && { text: blocking(block.answer), claim: block.answer };
      if (claim && (yield* declare(world, match, block.seat, claim)))
        return match.log("It is blocked");
    }

    if (gain < 0) return yield* loseBird(world, match, target!);
    const loot = target === undefined ? gain : Math.min(2, seeds[target]);
    if (target !== undefined) seeds[target] -= loot;
    seeds[seat] += loot;
    match.log(`${match.name(seat)} takes ${loot}, and has ${seeds[seat]}`);
  },
});

export const rookery = defineGame({
  name: "rookery",
  title: "Rookery",
  description: "Two birds hide in your nest. Claim any you like, and be the last with one left.",
  help: [
    "Take seeds: peck 1, forage 2, or hoard 3 as Raven. As Magpie, rob a rival of 2.",
    "Drive off a rival's bird: swoop as Hawk for 3 seeds, or mob for 7. With 10 you must mob.",
    "Raven blocks foraging, Magpie or Jay a robbery, and Owl a swoop. There are three of each.",
    "Any claim may be challenged, and whoever is wrong loses a bird. A real bird is drawn anew.",
  ],
  rules,
  pace: "live",
  bySeat: ["shared.players"],
  bots: 2,
});
