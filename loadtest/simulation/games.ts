// Small games that between them use every kind of wait, pace and absence, chance, undo and ticks.
import { defineGame, flowRules, tickRules, turnRules, z, type Game } from "../../rooms/index.ts";

/** No two moves of a run are alike, so one that counts twice cannot pass for the next. */
const move = z.object({ serial: z.int() });

/** Seats roll in turn, with a pause after each round. A late seat loses its roll. */
const dice = turnRules({
  seats: 2,
  move,
  undo: true,
  setup: () => ({ totals: [0, 0], step: 0 }),
  shared: (world) => world,
  play: (world, seat, _move, { random }) => void (world.totals[seat] += 1 + random.int(6)),
  timeout() {},
  next(world) {
    const [first, second] = world.totals;
    const turn = world.step++ % 3;
    if (turn < 2) return { wait: [turn], ms: 3000 };
    if (Math.max(first, second) < 30) return { wait: [], ms: 200 };
    return { winners: first === second ? [] : [first > second ? 0 : 1] };
  },
});

export const PAIR = [0, 1];

/** All three answer at once, eight times, and every third time in secret. Two of them can whisper. */
const quiz = turnRules({
  seats: 3,
  move,
  setup: () => ({ question: 0, answers: [] as number[] }),
  shared: ({ question }) => ({ question }),
  own: ({ answers }, seat) => ({ mine: answers.filter((each) => each === seat).length }),
  chat: (_world, seat) => ({ all: "everyone", pair: PAIR.includes(seat) ? PAIR : undefined }),
  play: (world, seat) => void world.answers.push(seat),
  timeout() {},
  next: (world, { seats }) =>
    world.question++ < 8
      ? { wait: seats, ms: 2000, secret: world.question % 3 === 0 }
      : { winners: [world.answers.length % 3] },
});

/** Anyone may move at any time, so only its id keeps a repeated move from counting again. */
const grab = turnRules({
  seats: 2,
  move,
  setup: () => ({ taken: [] as number[] }),
  shared: (world) => world,
  play: (world, seat) => void world.taken.push(seat),
  next: ({ taken }) => (taken.length < 20 ? { wait: "anyone" } : { winners: [taken.at(-1)!] }),
});

const tug = tickRules({
  seats: 2,
  input: z.object({ pull: z.boolean() }),
  setup: () => ({ rope: 0, ticks: 0 }),
  shared: (world) => world,
  step(world, inputs) {
    world.rope += Number(inputs[0]?.[0].pull ?? 0) - Number(inputs[1]?.[0].pull ?? 0);
    if (++world.ticks === 45) return { winners: [world.rope > 0 ? 0 : 1] };
  },
});

/** A flow with listed moves, a log, a fixed part and time banks. */
const bids = flowRules({
  seats: 2,
  clock: () => ({ bankMs: 6000, incrementMs: 1000 }),
  setup: (_options, { random }) => ({ lots: random.shuffle([1, 2, 3, 4, 5]), won: [0, 0], lot: 0 }),
  shared: ({ lot }) => ({ lot }),
  own: ({ won }, seat) => ({ won: won[seat] }),
  fixed: ({ lots }) => ({ lots }),
  *round(world, match) {
    const choices = (): number[] => [1, 2, 3];
    const offers = yield* match.askEach(match.seats, "bid", { choices, ms: 4000 });
    const best = offers[1] > offers[0] ? 1 : 0;
    world.won[best] += world.lots[world.lot++];
    match.log(`${match.name(best)} takes the lot`);
    if (world.lot === world.lots.length) return { winners: [best], scores: world.won };
  },
});

const bot = { move: () => ({ serial: 0 }), paceMs: 300 };

export const GAMES = [
  defineGame({ name: "dice", rules: dice, bot, pace: "live", skipAfterMs: Infinity }),
  defineGame({ name: "quiz", rules: quiz, bot, skipAfterMs: 1000 }),
  defineGame({ name: "grab", rules: grab, bot, pace: "slow", awayMs: 3000 }),
  defineGame({
    name: "bids",
    rules: bids,
    bot: { ...bot, move: () => ({ answer: 2 }) },
    pace: "slow",
  }),
  defineGame({ name: "tug", rules: tug, bot: { move: () => ({ pull: true }) } }),
] as Game[];

export function gameNamed(name: string): Game {
  return GAMES.find((game) => game.name === name)!;
}
