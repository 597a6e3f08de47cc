import assert from "node:assert/strict";
import { z } from "zod";
import { botTask, NEEDS_THREAD, think, thinkBriefly, thinkMsOf } from "../../bots/bot.ts";
import { flowRules, turnRules } from "../../rules/index.ts";
import { Machine } from "../../rules/machine.ts";
import { localMatch } from "../../rules/testing.ts";

const DIGITS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const SEEDS = ["1", "2", "3", "4", "5", "6"];

/** Seat 0 takes half the prize, or tries a lock of eight digits that no random playout opens. */
function lock(secrets) {
  return flowRules({
    seats: 1,
    setup: () => ({ opened: 0 }),
    shared: (world) => world,
    ...(secrets && { own: () => ({}), scramble() {} }),
    bestScore: "highest",
    *round(world, match) {
      const way = yield* match.ask(0, "way", { choices: () => ["half", "lock"] });
      if (way === "half") return { winners: [], scores: [1] };
      for (; world.opened < 8; world.opened++) {
        const digit = yield* match.ask(0, "digit", { choices: () => DIGITS });
        if (digit !== (3 * world.opened) % 10) return { winners: [], scores: [0] };
      }
      return { winners: [0], scores: [2] };
    },
  });
}

/** While seat 0 thinks, seat 1 may take a gift, or wave. */
function bazaar(gift, parts = {}) {
  return turnRules({
    seats: 2,
    move: z.enum(["end", "take", "wave"]),
    setup: () => ({ points: [0, 0], over: false }),
    shared: (world) => world,
    anytime: (move) => move !== "end",
    moves: ({ shared }, seat) =>
      seat === 0 ? ["end"] : shared.points[1] === 0 ? ["wave", "take"] : ["wave"],
    play(world, _seat, move) {
      if (move === "take") world.points[1] += gift;
      world.over = move === "end";
    },
    next: ({ over, points }, { random }) =>
      over ? { winners: [points[1] + random.int(4) >= 2 ? 1 : 0] } : { wait: [0] },
    ...parts,
  });
}

function started(rules) {
  const machine = new Machine(rules, { game: "", version: 1, options: {}, secret: "ab" });
  for (let seat = 0; seat < machine.range.min; seat++) {
    machine.apply({ type: "join", player: `${seat}`, name: `${seat}` });
  }
  machine.apply({ type: "start" });
  return machine;
}

describe("a game's weights", () => {
  const knowing = {
    weight: ({ shared }, { answer }) =>
      DIGITS.includes(answer) ? +(answer === (3 * shared.opened) % 10) : 1,
  };

  for (const secrets of [false, true]) {
    it(`lead playouts where chance never goes, ${secrets ? "with" : "without"} secrets`, async () => {
      for (const seed of SEEDS) {
        const match = localMatch({ rules: lock(secrets), bot: knowing }, { seed });
        assert.deepEqual(await match.botMove(0, "medium"), { answer: "lock" });
      }
    });
  }

  it("are needed for that", async () => {
    assert.deepEqual(await localMatch({ rules: lock(true) }).botMove(0), { answer: "half" });
  });

  it("give way to what the search finds", async () => {
    const weight = (view, move) => (move.answer === "half" ? 10 : knowing.weight(view, move));
    const match = localMatch({ rules: lock(true), bot: { weight } });
    assert.deepEqual(await match.botMove(0, "hard"), { answer: "lock" });
  });

  it("choose for a bot that cannot search", async () => {
    const match = localMatch({ rules: { ...lock(true), scramble: undefined }, bot: knowing });
    match.move(0, { answer: "lock" });
    while (!match.outcome) match.move(0, await match.botMove(0));
    assert.deepEqual(match.outcome.winners, [0]);
  });

  it("must be numbers from 0 up", async () => {
    for (const given of [-1, NaN, Infinity, undefined, true]) {
      const match = localMatch({ rules: lock(true), bot: { weight: () => given } });
      await assert.rejects(match.botMove(0), /weight\(\) gives .* for \{"answer":"half"\}/);
    }
  });
});

describe("the stock bot out of turn", () => {
  it("takes what helps it, and passes on what harms it or does nothing", async () => {
    for (const [gift, move] of [
      [2, "take"],
      [-2, undefined],
      [0, undefined],
    ]) {
      for (const seed of SEEDS) {
        assert.equal(await localMatch({ rules: bazaar(gift) }, { seed }).botMove(1), move);
      }
    }
  });

  it("takes a sure gain of score that is small beside chance, at any level, and no empty gift", async () => {
    const next = ({ over, points }, { random }) =>
      over ? { winners: [0], scores: [200, points[1] + random.int(100)] } : { wait: [0] };
    const parts = { next, moves: (_view, seat) => [seat === 0 ? "end" : "take"] };
    for (const level of ["easy", "medium"] as const) {
      for (let seed = 0; seed < 30; seed++) {
        const moveFor = (gift) =>
          localMatch({ rules: bazaar(gift, parts) }, { seed: `${seed}` }).botMove(1, level);
        assert.deepEqual([await moveFor(2), await moveFor(0)], ["take", undefined]);
      }
    }
  });

  it("passes where it cannot search", async () => {
    assert.equal(await localMatch({ rules: bazaar(2, { own: () => ({}) }) }).botMove(1), undefined);
  });
});

describe("a bot's turn", () => {
  it("lists the legal moves, out of turn too", async () => {
    const match = localMatch({ rules: bazaar(2), bot: { move: (_view, turn) => turn.moves() } });
    assert.deepEqual([await match.botMove(0), await match.botMove(1)], [["end"], ["wave", "take"]]);
  });

  it("gives the stock bot's choice, but never on the event loop", () => {
    const rules = bazaar(2);
    const machine = started(rules);
    const careless = (_view, turn) => {
      try {
        return turn.search();
      } catch {
        return "wave";
      }
    };
    for (const move of [(_view, turn) => turn.search(), careless]) {
      const game = { rules, bot: { move } };
      assert.equal(think(game, structuredClone(botTask(game, machine, 1, "medium"))), "take");
      assert.equal(thinkBriefly(game, botTask(game, machine, 1, "medium")), NEEDS_THREAD);
      assert.equal(thinkBriefly(game, botTask(game, machine, 0, "medium")), "end");
    }
  });
});

describe("a bot's time", () => {
  const msOf = (parts, seat = 0) => thinkMsOf(started(bazaar(0, parts)).state, seat);

  it("is a small share of its bank, and half of the increment", () => {
    assert.equal(msOf({ clock: () => ({ bankMs: 120_000 }) }), 3000);
    assert.equal(msOf({ clock: () => ({ bankMs: 120_000, incrementMs: 2000 }) }), 4000);
    assert.equal(msOf({ clock: () => ({ bankMs: 400, incrementMs: 2000 }) }), 200);
  });

  it("is half of a deadline, and has no end without one", () => {
    assert.equal(msOf({ next: () => ({ wait: [0], ms: 5000 }) }), 2500);
    assert.equal(msOf({}), undefined);
  });
});
