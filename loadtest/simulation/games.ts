// Small games that between them use every kind of wait, pace and absence, chance, undo and ticks.
// Each edition plays a little differently, so a match that is run by the wrong one goes astray.
import { defineGame, flowRules, tickRules, turnRules, z, type Game } from "../../rooms/index.ts";

export interface Edition {
  number: number;
  /** Joins each game's rules. It may have an `upgrade`, for a world with a `bonus`. */
  more: object;
}

/** The seats that can whisper in the quiz. */
export const PAIR = [0, 1];

/** No two moves of a run are alike, so one that counts twice cannot pass for the next. */
const move = z.object({ serial: z.int() });
const bot = { move: () => ({ serial: 0 }), paceMs: 300 };

/** Seats roll in turn, with a pause after each round. A late seat loses its roll. */
function dice({ number, more }: Edition): unknown {
  const rules = turnRules({
    seats: 2,
    move,
    undo: true,
    setup: () => ({ totals: [0, 0], step: 0, bonus: 0 }),
    shared: (world) => world,
    ...more,
    play(world, seat, _move, { random }) {
      world.totals[seat] += 1 + random.int(6 + (number % 3)) + (world.bonus % 2);
    },
    timeout() {},
    next(world) {
      const [first, second] = world.totals;
      const turn = world.step++ % 3;
      if (turn < 2) return { wait: [turn], ms: 3000 };
      if (Math.max(first, second) < 36) return { wait: [], ms: 200 };
      return { winners: first === second ? [] : [first > second ? 0 : 1] };
    },
  });
  return defineGame({ name: "dice", rules, bot, pace: "live", skipAfterMs: Infinity });
}

/** All three answer at once, eight times, and every third time in secret. */
function quiz({ number, more }: Edition): unknown {
  const rules = turnRules({
    seats: 3,
    move,
    setup: () => ({ question: 0, answers: [] as number[], bonus: 0 }),
    shared: ({ question, bonus }) => ({ question, bonus, number }),
    own: ({ answers }, seat) => ({ mine: answers.filter((each) => each === seat).length }),
    ...more,
    chat: (_world, seat) => ({ all: "everyone", pair: PAIR.includes(seat) ? PAIR : undefined }),
    play: (world, seat) => void world.answers.push(seat),
    timeout() {},
    next: (world, { seats }) =>
      world.question++ < 8
        ? { wait: seats, ms: 2000, secret: world.question % 3 === 0 }
        : { winners: [world.answers.length % 3] },
  });
  return defineGame({ name: "quiz", rules, bot, skipAfterMs: 1000 });
}

/** Anyone may move at any time, so only its id keeps a repeated move from counting again. */
function grab({ number, more }: Edition): unknown {
  const rules = turnRules({
    seats: 2,
    move,
    setup: () => ({ taken: [] as number[], bonus: 0 }),
    shared: (world) => ({ ...world, number }),
    ...more,
    play: (world, seat) => void world.taken.push(seat),
    next: ({ taken }) => (taken.length < 20 ? { wait: "anyone" } : { winners: [taken.at(-1)!] }),
  });
  return defineGame({ name: "grab", rules, bot, pace: "slow", awayMs: 3000 });
}

/** A flow with listed moves, a turn that others may join in, a log, a fixed part and time banks. */
function bids({ number, more }: Edition): unknown {
  const rules = flowRules({
    seats: 2,
    clock: () => ({ bankMs: 6000, incrementMs: 1000 }),
    setup: (_options, { random }) => ({
      lots: random.shuffle([1, 2, 3, 4, 5]),
      won: [0, 0],
      lot: 0,
      bonus: 0,
    }),
    shared: ({ lot, bonus }) => ({ lot, bonus }),
    own: ({ won }, seat) => ({ won: won[seat] }),
    fixed: ({ lots }) => ({ lots }),
    ...more,
    *round(world, match) {
      const choices = (): number[] => [1, 2, 3];
      const offers = yield* match.askEach(match.seats, "bid", { choices, ms: 4000 });
      const best = offers[1] > offers[0] ? 1 : 0;
      world.won[best] += world.lots[world.lot++] + number;
      match.log(`${match.name(best)} takes the lot`);
      match.show("sold");
      yield* match.turn(
        best,
        {
          cheer: { by: match.seats, choices, do: (cheer, seat) => void (world.won[seat] += cheer) },
          end: { ends: true },
        },
        { ms: 1500 },
      );
      if (world.lot === world.lots.length) return { winners: [best], scores: world.won };
    },
  });
  return defineGame({
    name: "bids",
    rules,
    bot: {
      ...bot,
      move: (_view, turn) =>
        turn.moves().find((each) => !("action" in each) || each.action === "end"),
    },
    pace: "slow",
  });
}

function tug({ number, more }: Edition): unknown {
  const rules = tickRules({
    seats: 2,
    input: z.object({ pull: z.boolean() }),
    setup: () => ({ rope: 0, ticks: 0, bonus: 0 }),
    shared: (world) => world,
    ...more,
    step(world, inputs) {
      const pull = Number(inputs[0]?.[0].pull ?? 0) - Number(inputs[1]?.[0].pull ?? 0);
      world.rope += pull * (1 + number);
      if (++world.ticks === 90) return { winners: [world.rope > 0 ? 0 : 1] };
    },
  });
  return defineGame({ name: "tug", rules, bot: { move: () => ({ pull: true }) } });
}

export function gamesOf(edition: Edition): Game[] {
  return [dice, quiz, grab, bids, tug].map((make) => make(edition) as Game);
}
