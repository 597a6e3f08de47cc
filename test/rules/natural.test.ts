// What an author writes without a second thought must be right, or loud.
import assert from "node:assert/strict";
import { defineGame, flowRules, turnRules, z } from "../../rooms/index.ts";
import { publicOptionsOf } from "../../match/game.ts";
import { sameData } from "../../rules/data.ts";
import { localMatch } from "../../rules/local-match.ts";
import { Machine } from "../../rules/machine.ts";
import { placesOf } from "../../rules/outcome.ts";
import { waitSeenBy } from "../../rules/waits/wait.ts";
import { around } from "./flow/games.ts";

/** Three seats add to their own piles, round by round, whoever is still there. */
function piles(more = {}): any {
  return localMatch({
    rules: turnRules({
      seats: 3,
      move: z.any(),
      setup: () => ({ scores: [0, 0, 0], moves: 0 }),
      shared: (world) => world,
      moves: () => [1, 5, 9],
      play: (world, seat, add) => void ((world.scores[seat] += add), world.moves++),
      next: ({ scores, moves }) =>
        moves < 6
          ? { wait: [moves % 3] }
          : { winners: [scores.indexOf(Math.max(...scores))], scores },
      ...more,
    }),
  });
}

function again(match, rules) {
  const machine = new Machine(rules, match.journal.header);
  machine.replay(JSON.parse(JSON.stringify(match.journal.entries)));
  return machine;
}

describe("a move", () => {
  it("must be listed even where refuse lets it pass, unless the rules call it unlisted", () => {
    const refuse = (_view, _seat, add) => (add === 9 ? "Not so much." : undefined);
    assert.equal(piles({ refuse }).move(0, 9), "Not so much.");
    assert.equal(piles({ refuse }).move(0, 100), "That move is not legal now.");
    assert.equal(piles({ refuse, unlisted: (add) => add > 50 }).move(0, 100), undefined);
    assert.ok(piles({ refuse, unlisted: (add) => add > 50 }).move(0, 7));
  });

  it("is not taken for a listed one by what every object inherits", () => {
    for (const key of ["valueOf", "constructor", "__proto__"]) {
      for (const value of ["5", "{}"]) {
        const odd = JSON.parse(`{ "wood": 1, "${key}": ${value} }`);
        assert.deepEqual([sameData({ wood: 1 }, odd), sameData(odd, { wood: 1 })], [false, false]);
      }
    }
  });

  it("is transformed once, live and in a replay, and is listed as it is sent", () => {
    const rules = turnRules({
      seats: 1,
      move: z.object({ slot: z.int().transform((slot) => slot - 1) }),
      setup: () => ({ filled: [] as number[] }),
      shared: (world) => world,
      moves: () => [{ slot: 1 }, { slot: 2 }],
      play: (world, _seat, { slot }) => void world.filled.push(slot),
      next: () => ({ wait: [0] }),
    });
    const match = localMatch({ rules });
    assert.deepEqual(
      [1, 2, 3].map((slot) => match.move(0, { slot }) === undefined),
      [true, true, false],
    );
    assert.deepEqual(match.world.filled, [0, 1]);
    assert.deepEqual(again(match, rules).state.world, match.world);
  });

  it("is left as it was given", () => {
    const rules = turnRules({
      seats: 1,
      move: z.object({ a: z.int() }),
      setup: () => ({}),
      shared: () => ({}),
      play() {},
      next: () => ({ wait: [0] }),
    });
    const machine = again(localMatch({ rules }), rules);
    const step = Object.freeze({
      type: "move",
      seat: 0,
      move: { a: 1, junk: 2 },
      wait: 1,
    } as const);
    assert.equal(machine.apply(step), undefined);
    assert.equal(JSON.stringify(machine.taken), '{"type":"move","seat":0,"move":{"a":1}}');
  });
});

describe("a mistake is loud at once", () => {
  it("if a function is async, or returns a promise", () => {
    assert.throws(() => piles({ async play() {} }), /play\(\) is async/);
    const late = piles({ play: () => Promise.reject(new Error("unheard")) });
    assert.throws(() => late.move(0, 1), /play\(\) is async/);
    assert.throws(
      () => piles({ shared: () => Promise.resolve({}) }).view(0),
      /shared\(\) is async/,
    );
  });

  it("if a key is unknown", () => {
    const unknown = (key) => new RegExp(`unknown key "${key}"`);
    const asking = (question) => () =>
      localMatch(
        around(function* (_world, match) {
          yield* match.ask(0, "pick", question);
        }),
      );
    assert.throws(() => piles({ next: () => ({ wait: [0], secrett: true }) }), unknown("secrett"));
    assert.throws(asking({ choices: () => [1], ms: 1, secrett: true }), unknown("secrett"));
    assert.throws(() => piles({ next: () => ({ winners: [], score: [] }) }), unknown("score"));
    assert.throws(
      () => piles({ clock: () => ({ bankMs: 9, increment: 1 }) }),
      unknown("increment"),
    );
    assert.throws(() => piles({ scrambel() {} }), unknown("scrambel"));
    assert.throws(() => around(function* () {}, { standin: "easy" }), unknown("standin"));
    const game: any = { name: "g", ...around(function* () {}) };
    assert.throws(() => defineGame({ ...game, awayms: 1 }), unknown("awayms"));
    assert.throws(() => defineGame({ ...game, spectators: { rated: 1 } }), unknown("rated"));
    assert.throws(asking({ shape: z.string() }), /"pick" has a shape, so it needs otherwise/);
  });
});

describe("whoever leaves", () => {
  it("is passed over where turns go by a count, and comes last with the best score", () => {
    const match = piles({ bestScore: "highest", moves: () => [1, 5, 99] });
    match.move(0, 99);
    match.resign(0);
    for (const add of [1, 5, 1, 5]) assert.equal(match.move(match.awaited[0], add), undefined);
    assert.deepEqual(match.outcome.winners, [2]);
    assert.deepEqual(placesOf(match.outcome, 3), [3, 2, 1]);
  });

  it("only misses turns where next moves on by itself, and loses if nothing can be played", () => {
    const circle = piles({
      next: (world) => ({ wait: [(world.turn = (world.turn ?? -1) + 1) % 3] }),
    });
    circle.resign(1);
    circle.move(0, 1);
    assert.deepEqual([circle.awaited, circle.world.scores], [[2], [1, 0, 0]]);
    const unlisted = piles({ moves: undefined });
    unlisted.resign(0);
    assert.deepEqual(unlisted.outcome, { winners: [1, 2], reason: "resigned" });
  });

  it("loses their rank and their team's win, in a flow too", () => {
    const outcome = { winners: [0, 1], teams: [[0, 1], [2]], ranks: [1, 2, 3] };
    const round = function* (_world, match) {
      yield* match.pause(10);
      return outcome;
    };
    const flow = localMatch(around(round));
    const turns = piles({ next: ({ moves }) => (moves > 0 ? outcome : { wait: [1] }) });
    for (const match of [flow, turns]) match.resign(0);
    flow.expire();
    turns.move(1, 1);
    for (const { outcome: given } of [flow, turns]) {
      assert.deepEqual([given.winners, given.teams], [[1], [[1], [2]]]);
      assert.deepEqual(placesOf(given, 3), [3, 1, 2]);
    }
  });

  it("leaves nobody waiting for choices that went with them", () => {
    const round = function* (world, match) {
      const choices = () => match.seats.filter((seat) => seat === 2);
      world.notes.push((yield* match.ask(0, "rob", { choices })) ?? "nobody");
      yield* match.pause(10);
    };
    const flow = localMatch(around(round, { leave() {} }));
    flow.resign(2);
    assert.deepEqual(flow.world.notes, ["nobody"]);
    const turns = piles({
      moves: ({ shared }, seat) => (seat === 0 && shared.gone ? [] : [1]),
      leave: (world) => void (world.gone = true),
      next: ({ gone }) => ({ wait: [gone ? 1 : 0] }),
    });
    turns.resign(2);
    assert.deepEqual(turns.awaited, [1]);
  });
});

describe("scores", () => {
  const ended = (more) => piles({ next: () => ({ winners: [0], scores: [1, 50, 10] }), ...more });

  it("order the losers only as the rules declare", () => {
    const places = [undefined, "highest", "lowest"].map((bestScore) =>
      placesOf(ended({ bestScore }).outcome, 3).join(""),
    );
    assert.deepEqual(places, ["122", "123", "132"]);
  });

  it("are kept by a match that is stopped, which has no result", () => {
    const finish = ({ scores }) => ({ winners: [0], scores });
    const rules = turnRules({
      seats: 2,
      move: z.int(),
      setup: () => ({ scores: [4, 2] }),
      shared: (world) => world,
      play() {},
      next: () => ({ wait: [0] }),
      finish,
    });
    const machine = again(localMatch({ rules }), rules);
    machine.apply({ type: "halt", reason: "stopped" });
    const scores = { 0: 4, 1: 2 };
    assert.deepEqual(machine.state.outcome, {
      winners: [],
      reason: "stopped",
      halted: true,
      scores,
    });
  });
});

describe("a flow", () => {
  it("gives a seat with an empty bank time to move", () => {
    const round = function* (world, match) {
      world.notes.push(yield* match.ask(0, "dig", { choices: () => [1], otherwise: () => 0 }));
    };
    const match = localMatch(around(round, { clock: () => ({ bankMs: 2000 }) }));
    match.advance(10_000);
    assert.deepEqual([match.world.notes.length, match.msLeft], [5, 2000]);
  });

  describe("that asks who is first", () => {
    function veto(holders, more = {}) {
      const game = around(function* (world, match) {
        const question = { choices: () => ["no"], ms: 9000, ...more };
        world.notes.push((yield* match.askFirst(holders, "veto", question)) ?? "none");
        yield* match.pause(1);
      });
      const match = localMatch(game);
      return { match, seen: (viewer) => waitSeenBy(again(match, game.rules).state, viewer) };
    }

    it("shows the others the same wait whoever is asked, if anyone is", () => {
      for (const holders of [[2], [1, 2], []]) {
        assert.deepEqual(veto(holders).seen(0), veto([1]).seen(0));
      }
      assert.deepEqual(veto([1], { secret: false }).seen(0).awaited, [1]);
    });

    it("still ends with the first answer, or the last pass", () => {
      const [answered, passed] = [veto([1, 2]).match, veto([1, 2]).match];
      answered.move(2, { answer: "no" });
      for (const seat of [1, 2]) passed.move(seat, { pass: true });
      assert.deepEqual(answered.world.notes, [{ seat: 2, answer: "no" }]);
      assert.deepEqual(passed.world.notes, ["none"]);
    });
  });

  it("logs plain text, with the isolated name that a seat was taken with", () => {
    const game = around(function* (_world, match) {
      yield* match.ask(0, "go", { choices: () => [1] });
      match.log(`${match.name(1)}: lunch @1pm`);
    });
    const machine = again(localMatch(game), game.rules);
    machine.apply({ type: "rename", seat: 1, name: "Another" });
    machine.apply({ type: "move", seat: 0, move: { answer: 1 } });
    assert.equal(machine.view(0)!.log![0].text, "\u2068Seat 1\u2069: lunch @1pm");
  });
});

describe("a game's options", () => {
  it("are public by default only if they hold no free text", () => {
    const options = z.object({
      size: z.int().default(3),
      pace: z.enum(["slow", "fast"]).default("slow"),
      word: z.string().default(""),
      words: z.array(z.string()).default([]),
      any: z.any().default(1),
    });
    const rules = flowRules({ options, seats: 1, setup: () => ({}), shared() {}, *round() {} });
    const game: any = defineGame({ name: "g", rules });
    assert.deepEqual(publicOptionsOf(game, options.parse({})), { size: 3, pace: "slow" });
  });
});
