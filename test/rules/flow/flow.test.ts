import assert from "node:assert/strict";
import { flowRules, seededRandom, z } from "../../../rooms/index.ts";
import { MAX_ROUND_LENGTH } from "../../../rules/flow/execution.ts";
import { randomMove } from "../../../rules/imagine.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { Machine } from "../../../rules/machine.ts";
import { ReplayPlayer } from "../../../rules/replay/player.ts";
import { around, auction } from "./games.ts";

const DONE = { winners: [] };
const ab = { choices: () => ["a", "b"], ms: 1000 };

/** A match that notes the result of one question, and then ends. */
function asking(ask: (match: any) => any, more = {}) {
  return localMatch(
    around(function* (world, match) {
      world.notes.push(yield* ask(match));
      return DONE;
    }, more),
  );
}

describe("a flow's question", () => {
  it("is shown to its seat alone, and takes only its choices", () => {
    const match = asking((m) =>
      m.ask(1, "letter", { ...ab, title: "Pick", label: (c) => `${c}!` }),
    );
    assert.deepEqual(match.view(1).question, {
      name: "letter",
      title: "Pick",
      choices: ["a", "b"],
      labels: ["a!", "b!"],
      canPass: false,
    });
    assert.deepEqual([match.view(0).question, match.view().question], [undefined, undefined]);
    assert.deepEqual(match.moves(1), [{ answer: "a" }, { answer: "b" }]);
    assert.equal(match.move(0, { answer: "a" }), "It is not your turn.");
    assert.equal(match.move(1, { answer: "c" }), "That is not one of the choices.");
    assert.equal(match.move(1, { pass: true }), "You cannot pass now.");
    assert.match(match.move(1, {} as any)!, /answer \} or \{ pass: true \}/);
    assert.equal(match.move(1, { answer: "b" }), undefined);
    assert.deepEqual(match.world.notes, ["b"]);
  });

  it("takes a pick of several in any order, without listing its combinations", () => {
    const cards = Array.from({ length: 200 }, (_, card) => ({ card }));
    const match = asking((m) => m.ask(0, "half", { choices: () => cards, count: 100 }));
    const half = cards.slice(50, 150).toReversed();
    assert.equal(match.moves(0).length, 1000);
    assert.equal(match.move(0, { answer: half.slice(1) }), "Pick exactly 100.");
    assert.match(match.move(0, { answer: [half[1], ...half.slice(1)] })!, /none twice/);
    assert.equal(match.move(0, { answer: half }), undefined);
    assert.deepEqual(match.world.notes, [half]);
  });

  it("checks a free answer by its shape, and the seat can move though none is listed", () => {
    const match = asking((m) =>
      m.ask(0, "word", { shape: z.string().max(3), otherwise: () => "" }),
    );
    assert.deepEqual([match.canMove(0), match.moves(0)], [true, []]);
    assert.deepEqual(match.view(0).question!.shape, { type: "string", maxLength: 3 });
    assert.match(match.move(0, { answer: "long" })!, /^Bad answer/);
    match.move(0, { answer: "ok" });
    assert.deepEqual(match.world.notes, ["ok"]);
  });

  it("keeps each seat's answer sealed until the last, and gives the late their otherwise", () => {
    const match = asking((m) =>
      m.askEach(m.seats, "all", { ...ab, otherwise: (s) => `late ${s}` }),
    );
    const before = match.view(0);
    match.move(2, { answer: "b" });
    assert.deepEqual([match.view(0), match.awaited], [before, [0, 1]]);
    match.move(0, { answer: "a" });
    match.advance(1000);
    assert.deepEqual(match.world.notes, [{ 0: "a", 1: "late 1", 2: "b" }]);
  });

  it("goes to the first who answers, or to nobody once all pass or the time is up", () => {
    const [won, passed, lapsed] = [0, 1, 2].map(() => asking((m) => m.askFirst([0, 1], "w", ab)));
    for (const match of [won, passed, lapsed]) {
      match.advance(600);
      match.move(0, { pass: true });
    }
    won.move(1, { answer: "a" });
    passed.move(1, { pass: true });
    lapsed.advance(400);
    assert.deepEqual(
      [won, passed, lapsed].map(({ world }) => world.notes),
      [[{ seat: 1, answer: "a" }], [undefined], [undefined]],
    );
  });

  it("lasts its whole time if it is secret", () => {
    const match = asking((m) => m.ask(0, "night", { ...ab, secret: true }));
    match.move(0, { answer: "a" });
    assert.deepEqual([match.world.notes, match.msLeft], [[], 1000]);
    match.expire();
    assert.deepEqual(match.world.notes, ["a"]);
  });

  it("takes otherwise when the seat's time bank is empty", () => {
    const question = { choices: () => [1], otherwise: () => 0 };
    const match = asking((m) => m.ask(0, "n", question), { clock: () => ({ bankMs: 500 }) });
    match.advance(500);
    assert.deepEqual(match.world.notes, [0]);
  });
});

describe("a seat that leaves a flow", () => {
  function* everyone(world, match) {
    for (const seat of match.from(0)) {
      world.notes.push(yield* match.ask(seat, "q", { ...ab, otherwise: () => "gone" }));
    }
    return { winners: [0, 1] };
  }

  it("takes otherwise from then on, and cannot win", () => {
    const match = localMatch(around(everyone));
    match.resign(0);
    for (const seat of [1, 2]) match.move(seat, { answer: "a" });
    assert.deepEqual([match.world.notes, match.outcome!.winners], [["gone", "a", "a"], [1]]);
  });

  it("may end the match", () => {
    const match = localMatch(around(everyone, { leave: () => ({ winners: [], reason: "left" }) }));
    match.resign(2);
    assert.equal(match.outcome!.reason, "left");
  });

  it("stays awaited for its stand-in", async () => {
    const match = localMatch(around(everyone, { standIn: "easy" }));
    match.resign(0);
    assert.deepEqual(match.awaited, [0]);
    assert.equal(match.move(0, await match.botMove(0, "easy")), undefined);
    assert.match(match.world.notes[0], /^[ab]$/);
  });
});

describe("a mistake in a flow", () => {
  const mistakes: [string, any, RegExp][] = [
    [
      "a yield without its star",
      function* (_w, m) {
        yield m.ask(0, "bid", ab);
      },
      /"bid" is behind a yield without its star/,
    ],
    [
      "no yield at all",
      // oxlint-disable-next-line require-yield
      function* (_w, m) {
        m.ask(0, "bid", ab);
      },
      /"bid" is not waited for: write yield\*/,
    ],
    ["an await", async (_w, m) => await m.ask(0, "bid", ab), /"bid" is in an async round/],
    [
      "no choices",
      function* (_w, m) {
        yield* m.ask(0, "bid", { choices: () => [] });
      },
      /"bid" has no choices for seat 0/,
    ],
    [
      "a round that asks nothing",
      function* () {
        yield* [];
      },
      /asks nothing/,
    ],
    [
      "a draw in choices",
      function* (_w, m) {
        yield* m.ask(0, "bid", { choices: () => [m.random.int(2)] });
      },
      /"bid" uses match.random in choices/,
    ],
    [
      "a round without end",
      function* (_w, m) {
        for (;;) yield* m.askEach([], "bid", ab);
      },
      new RegExp(`"bid" comes after ${MAX_ROUND_LENGTH} questions`),
    ],
  ];
  for (const [what, round, sentence] of mistakes) {
    it(`gets a sentence: ${what}`, () => assert.throws(() => localMatch(around(round)), sentence));
  }
});

describe("a flow's journal", () => {
  /** Random answers, with a lateness or a leaver now and then. */
  function played(seed: number) {
    const random = seededRandom("flow", seed);
    const match = localMatch(auction, { seed: String(seed) });
    const views = [match.view(0)];
    while (!match.outcome) {
      const seat = match.awaited.length > 0 ? random.pick(match.awaited) : undefined;
      if (seat === undefined || (match.msLeft && random.int(8) === 0)) match.expire();
      else if (random.int(40) > 0 || match.resign(2) !== undefined) {
        const move: any = randomMove(auction.rules as any, match.world, seat, random);
        assert.equal(match.move(seat, move), undefined);
      }
      views.push(match.view(0));
    }
    return { ...match.journal, views, world: match.world };
  }

  it("plays on from a snapshot taken after any entry", () => {
    for (let seed = 0; seed < 20; seed++) {
      const { header, entries, views, world } = played(seed);
      let machine = new Machine(auction.rules, header);
      machine.replay(entries.slice(0, 4));
      entries.slice(4).forEach((entry, index) => {
        machine = new Machine(auction.rules, header, machine.snapshot());
        assert.deepEqual(machine.view(0), views[index]);
        machine.replay([entry]);
      });
      assert.deepEqual([machine.state.world, machine.fault], [world, undefined]);
    }
  });

  it("shows the same at each position of a replay, backwards too", () => {
    const { views, ...journal } = played(1);
    const player = new ReplayPlayer(auction.rules, journal);
    for (let position = player.length; position >= 0; position--) {
      player.seek(position);
      assert.deepEqual(player.view(0), { ...views[position], fixed: undefined });
    }
  });

  it("is restored by playing one round again, not the match", () => {
    let rounds = 0;
    const rules = flowRules({
      seats: 1,
      setup: () => ({}),
      shared: (world) => world,
      *round(_world, match) {
        rounds++;
        yield* match.ask(0, "q", ab);
      },
    });
    const match = localMatch({ rules });
    for (let count = 0; count < 50; count++) match.move(0, { answer: "a" });
    const machine = new Machine(rules, match.journal.header);
    machine.replay(match.journal.entries);
    rounds = 0;
    assert.equal(
      new Machine(rules, machine.header, machine.snapshot()).view(0)!.question!.name,
      "q",
    );
    assert.equal(rounds, 1);
  });
});
