import assert from "node:assert/strict";
import { connectFour } from "../../../examples/connect-four/game.ts";
import { tictactoe } from "../../../games/index.ts";
import { turnRules, withDrawOffers, z } from "../../../rooms/index.ts";
import { seededRandom } from "../../../rules/fairness.ts";
import { takebackOf } from "../../../rules/undo/undo.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { Machine } from "../../../rules/machine.ts";
import { around } from "../flow/games.ts";

/** A turn is any steps and then "end". One may roll a die, look at the top card or show one's own. */
const table = turnRules({
  seats: 2,
  undo: true,
  undoable: (move) => move !== "peek" && move !== "show",
  move: z.enum(["step", "roll", "peek", "show", "end"]),
  setup: (_, { random }) => ({
    cards: [0, 1, 2].map(() => random.int(1000)),
    said: [] as (string | number)[],
    peeked: [false, false],
    turn: 0,
  }),
  shared: ({ said, turn }) => ({ said, turn }),
  own: ({ cards, peeked }, seat) => ({ card: cards[seat], top: peeked[seat] ? cards[2] : null }),
  scramble({ cards, peeked }, seat, random) {
    for (const other of [0, 1]) if (other !== seat) cards[other] = random.int(1000);
    if (seat === undefined || !peeked[seat]) cards[2] = random.int(1000);
  },
  play(world, seat, move, match) {
    world.said.push(
      move === "roll" ? match.random.int(1e9) : move === "show" ? world.cards[seat] : move,
    );
    world.peeked[seat] ||= move === "peek";
    if (move === "end") world.turn = 1 - seat;
    else match.keepWaiting();
  },
  next: ({ turn }) => ({ wait: [turn], ms: 10_000 }),
});

function after(...moves: string[]) {
  const match = localMatch({ rules: table });
  for (const move of moves) assert.equal(match.move(match.world.turn, move as any), undefined);
  return match;
}

describe("undo", () => {
  it("takes back a seat's own last steps, one by one, while nobody else has moved", () => {
    const match = after("step", "step", "end");
    assert.deepEqual([match.takeback(0), match.takeback(1)], [{ undo: "free" }, {}]);
    for (const left of [2, 1, 0]) {
      assert.equal(match.undo(0), undefined);
      assert.deepEqual([match.world.said.length, match.awaited], [left, [0]]);
    }
    assert.equal(match.undo(0), "That cannot be taken back now.");
  });

  it("needs consent once another seat has moved, and takes that move back too", () => {
    const match = after("step", "end", "step");
    assert.deepEqual(match.takeback(0), { undo: "consent" });
    match.undo(0);
    assert.deepEqual(match.takeback(0), { askedBy: 0 });
    assert.deepEqual(match.takeback(1), { askedBy: 0, mustAnswer: true });
    assert.ok(match.undo(0, true));
    assert.equal(match.undo(1, true), undefined);
    assert.deepEqual([match.world.said, match.awaited], [["step"], [0]]);
  });

  it("is not asked for again after a no, and lapses with a move", () => {
    const [declined, ignored] = [after("end", "step"), after("end", "step")];
    for (const match of [declined, ignored]) match.undo(0);
    declined.undo(1, false);
    assert.deepEqual([declined.takeback(0), declined.world.said.length], [{}, 2]);
    ignored.move(1, "step");
    assert.ok(ignored.undo(1, true));
  });

  it("needs consent after a draw, which is then drawn afresh", () => {
    const match = after("roll");
    const [first] = match.world.said;
    assert.deepEqual(match.takeback(0), { undo: "consent" });
    match.undo(0);
    match.undo(1, true);
    match.move(0, "roll");
    assert.equal(match.world.said.length, 1);
    assert.notEqual(match.world.said[0], first);
  });

  it("is never offered across a secret that the seat was shown", () => {
    assert.deepEqual(after("step", "peek").takeback(0), {});
    assert.deepEqual(after("end", "show").takeback(0), {});
    assert.deepEqual(after("end", "peek").takeback(0), {});
    const match = after("step", "peek", "step");
    match.undo(0);
    assert.deepEqual([match.world.said, match.takeback(0)], [["step", "peek"], {}]);
  });

  it("is not offered where the rules hide something and mark no move", () => {
    for (const more of [{}, { own: undefined, scramble: undefined }]) {
      const match = localMatch({ rules: { ...table, undoable: undefined, ...more } });
      match.move(0, "step");
      assert.deepEqual(match.takeback(0), {});
    }
  });

  it("gives the others their time back, but never what ran on the seat's own clock", () => {
    const clock = () => ({ bankMs: 60_000, incrementMs: 2000 });
    const match = localMatch({ rules: { ...table, clock } });
    match.advance(1000);
    match.move(0, "end");
    match.advance(5000);
    match.move(1, "end");
    match.advance(4000);
    match.undo(0);
    match.undo(1, true);
    assert.deepEqual([match.banks, match.msLeft], [[55_000, 60_000], 5000]);
  });

  it("is refused to a seat that would have no time left", () => {
    const match = after();
    match.advance(8000);
    match.move(0, "end");
    match.move(1, "end");
    match.advance(3000);
    assert.equal(match.undo(0), "That cannot be taken back now.");
  });

  it("takes back a move, and not an offer", () => {
    const match = localMatch({ rules: withDrawOffers(table) });
    match.move(0, { draw: "offer" });
    assert.deepEqual(match.takeback(0), {});
    match.move(0, "step");
    match.move(1, { draw: "decline" });
    assert.deepEqual([match.takeback(0), match.takeback(1)], [{ undo: "consent" }, {}]);
  });

  it("is not offered where a seat over HTTP would have to agree", () => {
    const { header, entries } = after("end", "step").journal;
    const machine = new Machine(table, header);
    machine.replay(entries.map((entry, index) => (index === 1 ? { ...entry, http: true } : entry)));
    assert.deepEqual(takebackOf(machine.state, 0), {});
    assert.deepEqual(takebackOf(machine.state, 1), { undo: "free" });
  });

  it("goes back exactly, wherever in a long match and through any snapshot", () => {
    const match = after();
    const random = seededRandom("undo");
    const worlds: string[] = [];
    for (let count = 0; count < 400; count++) {
      if (random.int(3) === 0 && match.takeback(0).undo) {
        if (match.undo(0) ?? match.takeback(1).mustAnswer) match.undo(1, true);
        assert.equal(JSON.stringify(match.world), worlds.pop());
      } else {
        worlds.push(JSON.stringify(match.world));
        match.move(0, random.pick(["step", "roll"] as const));
      }
    }
    let machine = new Machine(table, match.journal.header);
    for (const entry of match.journal.entries) {
      machine.replay([entry]);
      machine = new Machine(table, machine.header, machine.snapshot());
    }
    assert.deepEqual(machine.state.world, match.world);
    assert.ok(machine.state.undo!.trail.length <= 8);
  });

  it("refills no deadline, and cannot keep the others waiting for ever", () => {
    const match = after();
    match.advance(7000);
    for (let count = 0; count < 8; count++) {
      match.move(0, "end");
      match.advance(9000);
      assert.equal(match.undo(0), undefined);
      assert.equal(match.msLeft, 3000);
    }
    match.move(0, "end");
    assert.deepEqual(match.takeback(0), { undo: "consent" });
  });

  it("only adds to the journal, which plays to the same state through any snapshot", () => {
    const match = after("step", "end", "roll");
    match.undo(0);
    match.undo(1, true);
    match.move(0, "roll");
    const { header, entries } = match.journal;
    assert.deepEqual(
      entries.slice(3).map(({ type }) => type),
      ["move", "move", "move", "undo", "undo", "move"],
    );
    let machine = new Machine(table, header);
    for (const entry of entries) {
      machine.replay([entry]);
      machine = new Machine(table, header, machine.snapshot());
    }
    assert.deepEqual(machine.state.world, match.world);
  });

  it("is offered by Connect Four and the cube", () => {
    for (const game of [connectFour, tictactoe] as any[]) {
      const match: any = localMatch(game);
      const before = match.view(0);
      match.move(0, match.moves(0)[0]);
      assert.equal(match.undo(0), undefined);
      assert.deepEqual(match.view(0), before);
    }
  });

  describe("in a flow", () => {
    const digits = { choices: () => [1, 2, 3] };
    const flow = (round) => localMatch(around(round, { undo: true }));

    it("asks the question again, with the generator's variables and the log as they were", () => {
      const match = flow(function* (world, { ask, log }) {
        const first = yield* ask(0, "first", digits);
        log(`Said ${first}`);
        world.notes.push(first * 10 + (yield* ask(0, "second", digits)));
      });
      for (const answer of [1, 2]) match.move(0, { answer });
      match.undo(0);
      assert.deepEqual([match.view(0).question!.name, match.world.notes], ["second", []]);
      match.move(0, { answer: 3 });
      assert.deepEqual(match.world.notes, [13]);
      match.undo(0);
      match.undo(0);
      assert.deepEqual([match.view(0).question!.name, match.view(0).log], ["first", undefined]);
    });

    it("takes back a sealed answer, but not the one that opens the others", () => {
      const match = flow(function* (world, { askEach, seats }) {
        world.notes.push(yield* askEach(seats, "bid", digits));
      });
      match.move(0, { answer: 1 });
      match.move(1, { answer: 1 });
      assert.equal(match.undo(1), undefined);
      assert.deepEqual(match.awaited, [1, 2]);
      for (const seat of [1, 2]) match.move(seat, { answer: 2 });
      assert.deepEqual([0, 1, 2].map(match.takeback), [{}, {}, {}]);
    });

    it("is offered after another seat's answer only where the rules say that it is no secret", () => {
      const offers = [{}, { secrets: false }, { undoable: true }].map(
        ({ undoable, ...more }: any) => {
          const round = function* (_world, { ask }) {
            yield* ask(0, "hide", digits);
            yield* ask(1, "seek", { ...digits, undoable });
          };
          const match = localMatch(around(round, { undo: true, ...more }));
          for (const seat of [0, 1]) match.move(seat, { answer: 1 });
          return match.takeback(1).undo;
        },
      );
      assert.deepEqual(offers, [undefined, "free", "free"]);
    });

    it("is not offered across a draw that the round had kept in a variable", () => {
      const match = flow(function* (world, { ask, random }) {
        const hidden = random.int(1000);
        yield* ask(0, "guess", digits);
        world.notes.push(hidden);
        yield* ask(0, "more", digits);
      });
      match.move(0, { answer: 1 });
      assert.deepEqual(match.takeback(0), {});
    });
  });
});
