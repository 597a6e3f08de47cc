// What the twelve acts do. Each is a generator, so it can ask whatever it needs to.
import type { Flow, FlowMatch, Seat } from "roomwright";
import { isAct, kindOf, nameOf as label, type Card, type Name } from "./cards.ts";
import { draw, move, onSale, take, type World } from "./table.ts";

const ms = 30_000;

/** Plays an act from the hand of the seat whose turn it is. */
export function* perform(world: World, match: FlowMatch, card: Card, times = 1): Flow {
  const { seat, players } = world;
  const rivals = match.from(seat).slice(1);
  const hand = (of = seat) => players[of].hand;

  function cards(count: number) {
    draw(players[seat], count, match.random);
    match.show("draw");
  }

  function* pick(
    name: string,
    title: string,
    least: number,
    most = least,
    fits?: (card: Card) => boolean,
  ) {
    const choices = () => hand().filter((each) => fits?.(each) ?? true);
    // It asks even if no card fits: to skip the question would tell the others so.
    if (hand().length === 0) return [];
    const count = () =>
      [Math.min(least, choices().length), Math.min(most, choices().length)] as const;
    return yield* match.ask(seat, name, { title, choices, count, label, ms });
  }

  function* discard(title: string, least: number, most = least) {
    const picked = yield* pick("discard", title, least, most);
    move(picked, hand(), players[seat].discard);
    match.show("discard");
    return picked.length;
  }

  function* scrap(title: string, least: number, most: number, fits?: (card: Card) => boolean) {
    const picked = yield* pick("scrap", title, least, most, fits);
    move(picked, hand(), []);
    if (picked.length > 0) match.log(`${match.name(seat)} scraps ${picked.map(label).join(", ")}`);
    return picked;
  }

  function* gain(most: number) {
    const choices = () => onSale(world, most);
    if (choices().length === 0) return;
    const name = yield* match.ask(seat, "gain", {
      title: `Take a card worth up to ${most}`,
      choices,
      ms,
    });
    take(world, name, world.ring);
    match.log(`${match.name(seat)} takes ${name}`);
    match.show("gain");
  }

  function* robOf(victims: Seat[], count: (victim: Seat) => number) {
    const title = (victim: Seat) => `${label(card)}: discard ${count(victim)}`;
    const question = { title, choices: (victim: Seat) => hand(victim), count, label, ms };
    const picked = yield* match.askEach(victims, "discard", question);
    for (const victim of victims) move(picked[victim], hand(victim), players[victim].discard);
    match.show("discard");
  }

  const acts: Partial<Record<Name, () => Flow<unknown> | void>> = {
    Sweeper: () => scrap("Scrap up to 4 cards", 0, 4),
    *Juggler() {
      world.acts++;
      cards(yield* discard("Discard any cards, and draw as many", 0, Infinity));
    },
    Barker() {
      world.acts += 2;
      cards(1);
    },
    *Seer() {
      world.acts++;
      cards(2);
      yield* discard("Discard a card", 1);
    },
    Rigger: () => gain(4),
    *Pawner() {
      const sold = yield* scrap(
        "Scrap a Penny for 3 coins?",
        0,
        1,
        (each) => label(each) === "Penny",
      );
      world.coins += 3 * sold.length;
    },
    *Clown() {
      world.coins += 2;
      const victims = rivals.filter((rival) => hand(rival).length > 3);
      yield* robOf(victims, (victim) => hand(victim).length - 3);
    },
    *Conjurer() {
      for (const old of yield* scrap("Scrap a card for a better one", 1, 1))
        yield* gain(kindOf(old).cost + 2);
    },
    *Encore() {
      for (const act of yield* pick("encore", "Play an act twice", 0, 1, isAct))
        yield* perform(world, match, act, 2);
    },
    *Elephant() {
      cards(5);
      yield* discard("Discard 3 cards", 3);
    },
    *Maestro() {
      const choices = () => ["+3 coins", "+2 cards, +1 act"] as const;
      const way = yield* match.ask(seat, "option", { title: "Choose", choices, ms });
      if (way === "+3 coins") return void (world.coins += 3);
      world.acts++;
      cards(2);
    },
    *Lion() {
      cards(2);
      const choices = (rival: Seat) => [
        "Take a Boo",
        ...(hand(rival).length >= 2 ? ["Discard 2"] : []),
      ];
      const ways = yield* match.askEach(rivals, "option", {
        title: "A lion is loose!",
        choices,
        ms,
      });
      const booed = rivals.filter((rival) => ways[rival] === "Take a Boo");
      for (const rival of booed) take(world, "Boo", players[rival].discard);
      match.show("gain");
      yield* robOf(
        rivals.filter((rival) => !booed.includes(rival)),
        () => 2,
      );
    },
  };

  move([card], hand(), world.ring);
  match.log(`${match.name(seat)} plays ${label(card)}`);
  match.show("play");
  for (let time = 0; time < times; time++) yield* acts[label(card)]!() ?? [];
}
