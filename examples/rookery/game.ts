import { defineGame, flowRules, type FlowMatch, type Seat } from "roomwright";

type World = { deck: string[]; hands: string[][]; seeds: number[]; flown: string[]; turn: Seat };
type Action = { text: string; gain?: number; claim?: string; blocks?: string[]; target?: Seat };

const BIRDS = ["Raven", "Magpie", "Jay", "Hawk", "Owl"];
const ms = 30_000;
const rivals = (match: FlowMatch, seat: Seat) => match.seats.filter((other) => other !== seat);

function actions(seeds: number, targets: Seat[]) {
  const all: Action[] = [
    { text: "Peck 1 seed", gain: 1 },
    { text: "Forage 2 seeds", gain: 2, blocks: ["Raven"] },
    { text: "Hoard 3 as Raven", gain: 3, claim: "Raven" },
    ...targets.flatMap((target) => [
      { text: `Rob @${target} as Magpie`, target, claim: "Magpie", blocks: ["Magpie", "Jay"] },
      { text: `Swoop on @${target} as Hawk`, target, gain: -3, claim: "Hawk", blocks: ["Owl"] },
      { text: `Mob @${target}`, target, gain: -7 },
    ]),
  ];
  return all.filter(({ gain = 0 }) => (seeds >= 10 ? gain === -7 : seeds + gain >= 0));
}

function* loseBird({ hands, flown }: World, match: FlowMatch, seat: Seat) {
  const choices = () => hands[seat];
  const bird = yield* match.ask(seat, "lose", { title: "Which bird flies off?", choices, ms });
  if (!match.seats.includes(seat)) return;
  flown.push(...hands[seat].splice(hands[seat].indexOf(bird), 1));
  match.log(`@${seat} loses the ${bird}`);
  if (hands[seat].length === 0) match.out(seat);
}

/** Says what a seat does, and whether that stands: its claim goes unchallenged, or is true. */
function* declare(world: World, match: FlowMatch, seat: Seat, { text, claim }: Action) {
  match.log(`@${seat}: ${text}`);
  const question = { title: `@${seat}: ${text}. A bluff?`, choices: () => ["Challenge"], ms };
  const doubt = claim && (yield* match.askFirst(rivals(match, seat), "challenge", question));
  if (!doubt) return true;
  const { hands, deck } = world;
  const held = hands[seat].indexOf(claim);
  match.log(`@${doubt.seat} challenges: ${held < 0 ? "it was a bluff" : `the ${claim} is real`}`);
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
    const turn = { title: "What will you do?", choices, label: ({ text }: Action) => text, ms };
    const action = yield* match.ask(seat, "act", { ...turn, otherwise: () => choices()[0] });
    const { text, gain = 0, blocks, target } = action;
    seeds[seat] += Math.min(gain, 0);
    if (!(yield* declare(world, match, seat, action))) return;

    if (blocks) {
      const blockers = target === undefined ? rivals(match, seat) : [target];
      const label = (bird: string) => `Block as ${bird}`;
      const question = { title: `@${seat}: ${text}. Block it?`, choices: () => blocks, label, ms };
      const block = yield* match.askFirst(blockers, "block", question);
      const claim = block && { text: label(block.answer), claim: block.answer };
      if (claim && (yield* declare(world, match, block.seat, claim))) return;
    }

    if (target === undefined) return void (seeds[seat] += gain);
    if (gain < 0) return yield* loseBird(world, match, target);
    const loot = Math.min(2, seeds[target]);
    seeds[target] -= loot;
    seeds[seat] += loot;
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
  bots: 2,
});
