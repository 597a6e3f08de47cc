import assert from "node:assert/strict";
import { z } from "zod";
import { botTask, hasBot, hasLevels, think } from "../../bots/bot.ts";
import { turnRules } from "../../rules/index.ts";
import { Machine } from "../../rules/machine.ts";
import { localMatch } from "../../rules/testing.ts";
import { shareOf } from "../../tools/report/shares.ts";

const SUITS = [0, 1, 2, 3];

/** Seat 0 names a suit, and wins if it is right. */
function guessing(parts) {
  const rules = turnRules({
    seats: 2,
    move: z.int(),
    setup: (_, { random }) => ({ secret: random.pick(SUITS), guess: -1 }),
    shared: () => ({}),
    own: () => ({}),
    scramble: (world, _seat, random) => void (world.secret = random.pick(SUITS)),
    moves: () => SUITS,
    play: (world, _seat, guess) => void (world.guess = guess),
    next: ({ secret, guess }) =>
      guess < 0 ? { wait: [0] } : { winners: [guess === secret ? 0 : 1] },
    ...parts,
  });
  return { rules };
}

/** The share of seeded matches that the bot in seat 0 wins. The others play `before` first. */
async function winsOf(game, before = (_match, _index) => {}, matches = 160) {
  let won = 0;
  for (let index = 0; index < matches; index++) {
    const match = localMatch(game, { seed: String(index) });
    before(match, index);
    assert.equal(match.move(0, await match.botMove(0, "easy")), undefined);
    while (!match.outcome) assert.equal(match.expire(), undefined);
    won += Number(match.outcome.winners.includes(0));
  }
  return shareOf(won, matches);
}

function assertChance({ low, high, value }, chance) {
  assert.ok(low < chance && chance < high, `won ${value}`);
}

function started(game) {
  const machine = new Machine(game.rules, { game: "", version: 1, options: {}, secret: "ab" });
  for (const player of ["a", "b"]) machine.apply({ type: "join", player, name: player });
  machine.apply({ type: "start" });
  return machine;
}

describe("the stock bot cannot cheat", () => {
  it("guesses a hidden card no better than chance", async () => {
    assertChance(await winsOf(guessing({})), 1 / 4);
  });

  it("knows what scramble forgets, which shows that these tests would notice", async () => {
    assert.equal((await winsOf(guessing({ scramble() {} }), undefined, 40)).value, 1);
  });

  it("guesses a draw that is still to come no better than chance, with or without scramble", async () => {
    const play = (world, _seat, guess, { random }) =>
      void Object.assign(world, { guess, secret: random.pick(SUITS) });
    const open = { own: undefined, scramble: undefined, shared: (world) => world };
    for (const parts of [{ scramble() {} }, open]) {
      assertChance(await winsOf(guessing({ play, ...parts })), 1 / 4);
    }
  });

  it("guesses a move that was made at the same time no better than chance", async () => {
    const sealed = guessing({
      setup: () => ({ secret: -1, guess: -1 }),
      scramble: (world, _seat, random) =>
        void (world.secret >= 0 && (world.secret = random.pick(SUITS))),
      play: (world, seat, suit) => void (world[seat === 0 ? "guess" : "secret"] = suit),
      next: ({ secret, guess }) =>
        guess < 0 ? { wait: [0, 1] } : { winners: [guess === secret ? 0 : 1] },
    });
    assertChance(await winsOf(sealed, (match, index) => match.move(1, index % 4)), 1 / 4);
  });

  it("does not learn who else is awaited in secret", async () => {
    // Whoever is awaited beside seat 0 gives itself away by moving, if only in a playout.
    const night = guessing({
      seats: 5,
      setup: (_, { random }) => ({ wolf: 1 + random.int(4), secret: -1, guess: -1 }),
      own: ({ wolf }, seat) => ({ acts: seat === 0 || seat === wolf }),
      scramble: (world, _seat, random) => void (world.wolf = 1 + random.int(4)),
      moves: ({ own }) => (own.acts ? SUITS : []),
      play: (world, seat, suit) =>
        void (seat === 0 ? (world.guess = suit) : (world.secret = seat - 1)),
      timeout: (world, seat) => void (world.secret = seat - 1),
      next: ({ wolf, secret, guess }) =>
        guess < 0
          ? { wait: [0, wolf], ms: 1000, secret: true }
          : { winners: [guess === secret ? 0 : wolf] },
    });
    assertChance(await winsOf(night), 1 / 4);
  });

  it("is never given the match's key or secret, and a game's own bot never the world", () => {
    const game = guessing({});
    const machine = started(game);
    const task = botTask(game, machine, 0, "hard");
    assert.ok(task.state);
    assert.doesNotMatch(JSON.stringify(task), new RegExp(`${machine.state.random.key}|"ab"`));
    const given = think({ ...game, bot: { move: (...all) => all } }, task);
    assert.doesNotMatch(JSON.stringify(given), /secret/);
  });

  it("guesses another seat's data no better than chance, and knows its own", async () => {
    for (const owner of [0, 1]) {
      const game = guessing({
        next: ({ guess }, match) =>
          guess < 0 ? { wait: [0] } : { winners: [guess === match.seatData(owner) ? 0 : 1] },
      });
      let won = 0;
      for (let index = 0; index < 80; index++) {
        const match = localMatch(game, { seed: `${index}`, seatData: { [owner]: index % 4 } });
        won += Number((await match.botMove(0, "medium")) === index % 4);
      }
      if (owner === 0) assert.equal(won, 80);
      else assertChance(shareOf(won, 80), 1 / 4);
    }
  });
});

describe("the stock bot in a game with secrets", () => {
  it("uses what its seat does know", async () => {
    const peeking = guessing({
      own: ({ secret }) => ({ odd: secret % 2 }),
      scramble: (world, _seat, random) =>
        void (world.secret = (world.secret % 2) + 2 * random.int(2)),
    });
    for (const seed of ["1", "2", "3", "4", "5", "6"]) {
      const match = localMatch(peeking, { seed });
      assert.equal((await match.botMove(0, "medium")) % 2, match.world.secret % 2);
    }
  });

  it("tells moves apart whose difference is far smaller than the luck of the deal and the draw", async () => {
    const lottery = guessing({
      seats: 1,
      scramble: (world, _seat, random) => void (world.secret = random.int(1000)),
      next: ({ guess, secret }, { random }) =>
        guess < 0
          ? { wait: [0] }
          : { winners: [0], scores: { 0: secret + random.int(1000) + Number(guess === 2) } },
    });
    for (const seed of ["1", "2", "3", "4", "5", "6"]) {
      assert.equal(await localMatch(lottery, { seed }).botMove(0, "medium"), 2);
    }
  });

  it("plans several moves of its own", async () => {
    // A safe 0 wins half of the time, and the code 3, 1, 2 always.
    const lock = guessing({
      setup: () => ({ code: "", secret: 0 }),
      play: (world, _seat, digit) => void (world.code += digit),
      next: ({ code, secret }) =>
        code !== "0" && code.length < 3
          ? { wait: [0] }
          : { winners: [code === "312" || (code === "0" && secret < 2) ? 0 : 1] },
    });
    for (const seed of ["1", "2", "3"]) {
      assert.equal(await localMatch(lock, { seed }).botMove(0, "hard"), 3);
    }
  });

  it("plays for its team's win", async () => {
    const teams = [
      [0, 2],
      [1, 3],
    ];
    const game = guessing({
      seats: 4,
      next: ({ guess }) =>
        guess < 0 ? { wait: [0] } : { winners: teams[guess === 2 ? 0 : 1], teams },
    });
    assert.equal(await localMatch(game).botMove(0, "medium"), 2);
  });

  it("plays for its score where winning is not in question, whichever way scores run", async () => {
    const ending = (outcome) => ({
      next: ({ guess, secret }) => (guess < 0 ? { wait: [0] } : outcome(guess + secret)),
    });
    const solo = guessing({
      seats: 1,
      ...ending((score) => ({ winners: [0], scores: { 0: score } })),
    });
    const golf = guessing(ending((score) => ({ winners: [1], scores: { 0: 10 + score, 1: 0 } })));
    assert.equal(await localMatch(solo).botMove(0, "medium"), 3);
    assert.equal(await localMatch(golf).botMove(0, "medium"), 0);
  });

  it("stops at a change of standing, and so plays well a game that never ends", async () => {
    const endless = guessing({
      setup: () => ({ gold: 0, secret: 0 }),
      play: (world, _seat, suit, { random }) =>
        void (world.gold += (suit === 1 ? 5 : 1) + random.int(3)),
      next: () => ({ wait: [0] }),
      standing: ({ gold }, seat) => (seat === 0 ? gold : 0),
    });
    assert.equal(await localMatch(endless).botMove(0, "medium"), 1);
  });

  it("repeats itself from the same seed, and leaves the match alone", async () => {
    const moves = await Promise.all(
      [0, 1].map(async () => {
        const match = localMatch(guessing({}), { seed: "same" });
        const before = structuredClone(match.world);
        const move = await match.botMove(0, "medium");
        assert.deepEqual(match.world, before);
        return move;
      }),
    );
    assert.equal(moves[0], moves[1]);
  });

  it("answers at once when its time is up", () => {
    let plays = 0;
    const game = guessing({ play: (world, _seat, guess) => void ((world.guess = guess), plays++) });
    const move = think(game, botTask(game, started(game), 0, "hard"), {}, { hasTime: () => false });
    assert.ok(SUITS.includes(move));
    assert.equal(plays, 1);
  });

  it("still moves if the rules throw in a scrambled world", () => {
    const game = guessing({
      scramble: (world) => void (world.secret = null),
      play: (world, _seat, guess) => void (world.guess = guess + world.secret.valueOf()),
    });
    const faults = [];
    const onFault = (error) => faults.push(error);
    assert.ok(
      SUITS.includes(think(game, botTask(game, started(game), 0, "easy"), {}, { onFault })),
    );
    assert.ok(faults[0] instanceof TypeError);
  });

  it("has levels only where its rules may let it search, and none at all if bots are turned off", () => {
    const blind = guessing({ scramble: undefined });
    const hidden = guessing({ scramble: undefined, own: undefined });
    const open = guessing({ scramble: undefined, own: undefined, shared: (world) => world });
    const off = { ...open, bot: false };
    const games = [guessing({}), open, blind, hidden, off];
    assert.deepEqual(
      games.map((game) => hasLevels(game)),
      [true, true, false, true, false],
    );
    assert.deepEqual(games.map(hasBot), [true, true, true, true, false]);
    assert.equal(botTask(blind, started(blind), 0, "hard").state, undefined);
  });
});
