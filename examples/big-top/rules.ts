import { flowRules } from "roomwright";
import { perform } from "./acts.ts";
import { CARDS, isAct, kindOf, nameOf, NAMES, total } from "./cards.ts";
import { cardsOf, draw, HAND, move, newTable, onSale, purseOf, take } from "./table.ts";

const TURNS_EACH = 30;
/** So much of a discard pile shows, which is enough to see a turn's cards land on it. */
const TOP = 10;

export const rules = flowRules({
  seats: () => ({ min: 2, max: 4 }),
  setup: (_, { seats, random }) => newTable(seats, random),
  shared: (world) => ({
    supply: world.supply,
    seat: world.seat,
    ring: world.ring,
    acts: world.acts,
    coins: world.coins,
    players: world.players.map(({ deck, discard }, seat) => {
      const all = cardsOf(world, seat);
      const [cards, acts, fame] = [all.length, all.filter(isAct).length, total(all, "fame")];
      return { cards, acts, fame, deck: deck.length, discard: discard.slice(-TOP) };
    }),
  }),
  own: ({ players }, seat) => ({ hand: players[seat].hand }),
  scramble({ players }, seat, random) {
    for (const [each, { deck, hand }] of players.entries()) {
      const hidden = each === seat ? 0 : hand.length;
      deck.push(...hand.splice(0, hidden));
      hand.push(...random.shuffle(deck).splice(0, hidden));
    }
  },
  bestScore: "highest",
  standIn: "medium",
  *round(world, match) {
    const { seat, supply, ring } = world;
    const player = world.players[seat];
    yield* match.turn(
      seat,
      {
        pass: { title: "Buy nothing", ends: true },
        play: {
          when: () => world.acts > 0,
          choices: () => player.hand.filter(isAct),
          label: nameOf,
          *do(card) {
            world.acts--;
            yield* perform(world, match, card);
          },
        },
        buy: {
          choices: () => onSale(world, purseOf(world)),
          do(name) {
            world.coins = purseOf(world);
            move(
              player.hand.filter((card) => kindOf(card).coins),
              player.hand,
              ring,
            );
            match.show("pay");
            world.coins -= CARDS[name].cost;
            take(world, name, ring);
            match.log(`${match.name(seat)} buys ${name}`);
            match.show("gain");
          },
          ends: true,
        },
      },
      { ms: 120_000 },
    );
    player.discard.push(...player.hand.splice(0), ...ring.splice(0));
    match.show("clear");
    draw(player, HAND, match.random);
    Object.assign(world, { seat: match.after(seat), acts: 1, coins: 0 });

    const isSoldOut =
      supply.Ovation === 0 || NAMES.filter((name) => supply[name] === 0).length >= 3;
    if (++world.turns < TURNS_EACH * world.players.length && !isSoldOut) return;
    const scores = match.seats.map((each) => total(cardsOf(world, each), "fame"));
    const winners = match.seats.filter((each) => scores[each] === Math.max(...scores));
    return { winners, scores, reason: "most fame" };
  },
});
