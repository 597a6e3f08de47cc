import assert from "node:assert/strict";
import type { Game } from "../../../match/game.ts";
import { defineGame, flowRules, tickRules, turnRules, z } from "../../../rooms/index.ts";
import { joining } from "../../../rules/table.ts";
import { plannerOf } from "../../../tools/check/plans.ts";
import { playJournal, playMatch } from "../../../tools/check/runs.ts";
import { subjectOf } from "../../../tools/check/subject.ts";

function checked(rules, bot?) {
  const game = defineGame({ name: "tiny", rules, bot }) as Game;
  const subject = subjectOf(game, {
    matches: 12,
    seconds: 1,
    seed: "1",
    allowed: [],
    seatData: [],
  });
  const planOf = plannerOf(subject, {});
  let run;
  for (let index = 0; index < subject.matches && !run?.fault; index++)
    run = playMatch(subject, planOf(index));
  return { subject, run };
}

function fail(): never {
  throw new Error("planted");
}

const hidden = {
  seats: 2,
  setup: (_, { random }) => ({ turn: 0, bids: 0, card: random.int(50) }),
  shared: ({ turn }) => ({ turn }),
};
const scramble = (world, _, random) => void (world.card = random.int(50));
const isWaiting = ({ shared }, seat) => shared.turn % 2 !== seat;

/** Seats take turns to go, and may wave at any time. */
const race = (parts = {}) =>
  turnRules({
    ...hidden,
    move: z.enum(["go", "wave"]),
    moves: () => ["go", "wave"],
    anytime: (move) => move === "wave",
    play: (world, _, move) => void (move === "go" && world.turn++),
    next: ({ turn }) => (turn > 8 ? { winners: [0] } : { wait: [turn % 2] }),
    ...parts,
  } as any);

/** Only the seat whose turn it is not may bid. */
const market = (bid) =>
  flowRules({
    ...hidden,
    *round(world, match) {
      const seat = world.turn % 2;
      yield* match.turn(seat, {
        bid: { by: [1 - seat], do: () => bid(world) },
        rest: { ends: true },
      });
      if (++world.turn > 8) return { winners: [0] };
    },
  });

const ticking = (parts) =>
  tickRules({
    seats: 1,
    input: z.object({ push: z.boolean() }),
    setup: () => ({ tick: 0 }),
    shared: (world) => world,
    step: (world: any) => (++world.tick > 60 ? { winners: [0] } : undefined),
    ...parts,
  });
const commanded = (parts) =>
  ticking({ move: z.literal("ring"), play() {}, moves: () => ["ring"], ...parts });

const asking = flowRules({
  ...hidden,
  scramble,
  *round(world, match) {
    yield* match.ask(0, "guess", { choices: () => [world.card, 99] });
    return { winners: [0] };
  },
});

describe("check, beyond the move of the awaited seat", () => {
  for (const [what, kind, rules, bot] of [
    [
      "a bot that throws out of turn",
      "bot",
      race(),
      { move: (view, { seat }) => (isWaiting(view, seat) ? fail() : "go") },
    ],
    [
      "an action that throws out of turn",
      "throws",
      market((world) => void (++world.bids === 2 && fail())),
    ],
    [
      "moves() that throws out of turn",
      "throws",
      race({ moves: (view, seat) => (isWaiting(view, seat) ? fail() : ["go"]) }),
    ],
    [
      "a listed move that is refused out of turn",
      "listed",
      race({ refuse: (view, seat) => isWaiting(view, seat) && "No." }),
    ],
    [
      "a listed command that is refused",
      "listed",
      commanded({ refuse: ({ shared }) => shared.tick === 30 && "No." }),
    ],
    [
      "a list of commands that changes the world",
      "impure",
      commanded({ moves: ({ shared }) => ((shared.seen = true), []) }),
    ],
    [
      "predict() that throws",
      "throws",
      ticking({ predict: ({ shared }) => shared.tick === 30 && fail() }),
    ],
    ["a leak in a question, in rules without own()", "leak", asking],
    [
      "a leak in a channel, in rules without own()",
      "leak",
      race({ scramble, chat: ({ card }, seat) => (card % 2 === seat ? { high: [seat] } : {}) }),
    ],
  ] as const) {
    it(`finds ${what}, and again from the journal`, () => {
      const { subject, run } = checked(rules, bot);
      assert.deepEqual(
        [run.fault?.kind, playJournal(subject, run, kind).fault?.kind],
        [kind, kind],
      );
    });
  }

  it("passes a bot that gives its turn's move out of turn, as a server does", () => {
    for (const [rules, move] of [
      [race(), "go"],
      [market(() => {}), { action: "rest" }],
    ])
      assert.equal(checked(rules, { move: () => move }).run.fault, undefined);
  });

  it("asks the bots that a playtest's replay has seated", () => {
    const { subject, run } = checked(race(), { move: fail });
    const steps = [joining(0, { bot: "hard" }), joining(1), { type: "start" as const }];
    const { fault } = playJournal(subject, { header: run.header, steps });
    assert.match(fault!.message, /^The hard bot in seat 0 throws/);
  });
});
