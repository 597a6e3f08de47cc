// Small games that between them use every kind of wait, chance and ticks.
import { defineGame, tickRules, turnRules, z, type Game } from "../../rooms/index.ts";

/** No two moves of a run are alike, so one that counts twice cannot pass for the next. */
const move = z.object({ serial: z.int() });

/** Seats roll in turn, with a pause after each round. A late seat loses its roll. */
const dice = turnRules({
  seats: 2,
  move,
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

/** All three answer at once, eight times. */
const quiz = turnRules({
  seats: 3,
  move,
  setup: () => ({ question: 0, answers: [] as number[] }),
  shared: (world) => world,
  play: (world, _seat, { serial }) => void world.answers.push(serial),
  timeout() {},
  next: (world, { seats }) =>
    world.question++ < 8 ? { wait: seats, ms: 2000 } : { winners: [world.answers.length % 3] },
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

export const GAMES = [
  defineGame({ name: "dice", rules: dice }),
  defineGame({ name: "quiz", rules: quiz }),
  defineGame({ name: "grab", rules: grab }),
  defineGame({ name: "tug", rules: tug }),
] as Game[];
