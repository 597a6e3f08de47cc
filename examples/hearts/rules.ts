import { flowRules, z, type Seat } from "roomwright";
import { isHeart, move, nameOf as label, newDeal, points, prefer, redeal } from "./cards.ts";
import { bestOf, suit, TWO_OF_CLUBS, type Play } from "./cards.ts";

const [PASSES, ms] = [["", "to the left", "across", "to the right"], 60_000];

function playable(hand: number[], trick: Play[], broken: boolean) {
  const isFirstTrick = hand.length === 13;
  if (isFirstTrick && !trick[0]) return prefer(hand, (card) => card === TWO_OF_CLUBS);
  if (!trick[0]) return prefer(hand, (card) => broken || !isHeart(card));
  const following = prefer(hand, (card) => suit(card) === suit(trick[0].card));
  return prefer(following, (card) => !isFirstTrick || points(card) === 0);
}

export const rules = flowRules({
  seats: 4,
  options: z.object({ target: z.int().min(1).max(500).default(100).meta({ title: "Play to" }) }),
  setup: ({ target }) => ({ target, deals: 0, scores: [0, 0, 0, 0], ...newDeal() }),
  shared: ({ hands, ...table }) => ({ ...table, held: hands.map((hand) => hand.length) }),
  own: ({ hands }, seat) => ({ hand: hands[seat] }),
  scramble: ({ hands }, seat, random) => redeal(hands, seat, random),
  bestScore: "lowest",
  standing: ({ scores, taken, hands, trick }, seat) =>
    -scores[seat] - (hands[0].length + trick.length > 0 ? taken[seat] : 0),
  standIn: "medium",
  *round(world, match) {
    const { hands, taken, trick, scores } = Object.assign(world, newDeal(match.random));
    const way = [0, 1, 3, 2][++world.deals % 4];
    if (way > 0) {
      const choices = (seat: Seat) => hands[seat];
      const question = { title: `Pass three cards ${PASSES[way]}`, choices, count: 3, label, ms };
      const passed = yield* match.askEach(match.seats, "pass", question);
      for (const seat of match.seats) move(passed[seat], hands[seat], hands[(seat + way) % 4]);
      match.show("pass");
    }
    let leader = hands.findIndex((hand) => hand.includes(TWO_OF_CLUBS));
    while (hands[leader].length > 0) {
      for (const seat of match.from(leader)) {
        const choices = () => playable(hands[seat], trick, world.broken);
        const card = yield* match.ask(seat, "play", { title: "Play a card", choices, label, ms });
        move([card], hands[seat], []);
        trick.push({ seat, card });
        world.broken ||= isHeart(card);
        match.show("card");
      }
      yield* match.pause(1200);
      leader = bestOf(trick)!.seat;
      world.lastTrick = trick.splice(0);
      for (const { card } of world.lastTrick) taken[leader] += points(card);
      match.show("trick");
    }
    const shooter = taken.indexOf(26);
    if (shooter >= 0) match.log(`${match.name(shooter)} shoots the moon`);
    for (const seat of match.seats) scores[seat] += shooter < 0 ? taken[seat] : 26 - taken[seat];
    const winners = match.seats.filter((seat) => scores[seat] === Math.min(...scores));
    if (Math.max(...scores) >= world.target) return { winners, scores, reason: "fewest points" };
    yield* match.pause(8000);
  },
});
