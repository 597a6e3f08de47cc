import assert from "node:assert/strict";
import { sleep } from "../../../match/services.ts";
import { defineGame, flowRules, turnRules, z } from "../../../rooms/index.ts";
import { Machine } from "../../../rules/machine.ts";
import { localMatch } from "../../../rules/testing.ts";
import { virtualServer } from "../../support/virtual.ts";

const market = (more = {}) =>
  flowRules({
    seats: 3,
    secrets: false,
    setup: () => ({
      active: 0,
      coins: [5, 5, 5],
      stalls: ["a", "b", "c"],
      price: 0,
      done: [] as string[],
    }),
    shared: (world) => world,
    *round(world, match) {
      const seat = world.active;
      const last = yield* match.turn(
        seat,
        {
          rent: {
            choices: () => world.stalls,
            refuse: (stall) => stall === "c" && "That one leaks.",
            do: (stall) => void (world.stalls = world.stalls.filter((each) => each !== stall)),
          },
          burn: {
            choices: () => [1, 2, 3],
            count: [0, 2],
            do: (logs) => world.done.push(`burn ${logs.length}`),
          },
          beg: {
            when: () => world.coins[seat] < 9,
            *do() {
              const giver = yield* match.ask(seat, "whom", {
                choices: () => match.from(seat).slice(1),
              });
              world.coins[seat] += yield* match.ask(giver, "alms", {
                choices: () => [0, 4],
                otherwise: () => 0,
                ms: 50_000,
              });
            },
          },
          offer: {
            by: match.seats,
            shape: z.int(),
            refuse: (price, from) => price > world.coins[from] && "You cannot pay that.",
            do: (price) => void (world.price = price),
          },
          accept: {
            by: match.from(seat).slice(1),
            when: () => world.price > 0,
            title: `Accept`,
            choices: () => [world.price],
            do: (price, from) =>
              void (world.done.push(`${from} takes ${price}`), (world.price = 0)),
          },
          win: { when: () => world.coins[seat] >= 9, do: () => ({ winners: [seat] }) },
          end: { ends: true, do: () => void world.done.push(`end ${seat}`) },
        },
        { ms: 10_000 },
      );
      world.done.push(`after ${last}`);
      world.active = match.after(seat);
    },
    ...more,
  });
const rules = market();
const game = defineGame({ name: "market", rules, bot: false });
const names = (view) => view.actions?.map(({ name }) => name);

describe("a turn of many actions", () => {
  it("takes them in any order, from the seat and from those that `by` names, until one ends it", () => {
    const match = localMatch(game);
    assert.deepEqual(names(match.view(0)), ["rent", "burn", "beg", "offer", "end"]);
    assert.deepEqual(
      [names(match.view(1)), match.awaited, match.view().actions],
      [["offer"], [0], undefined],
    );
    assert.equal(match.move(0, { action: "rent", answer: "b" }), undefined);
    assert.equal(match.move(2, { action: "offer", answer: 3 }), undefined);
    assert.deepEqual(match.moves(1), [{ action: "accept", answer: 3 }]);
    assert.equal(match.move(1, { action: "accept", answer: 3 }), undefined);
    assert.equal(match.move(0, { action: "burn", answer: [] }), undefined);
    assert.equal(match.move(0, { action: "end" }), undefined);
    assert.deepEqual(match.world.done, ["1 takes 3", "burn 0", "end 0", "after end"]);
    assert.deepEqual(match.awaited, [1]);
  });

  it("refuses with the cause, and lists nothing that it would refuse", () => {
    const match = localMatch(game) as any;
    const why = (seat, action, answer?) => match.move(seat, { action, answer });
    assert.equal(why(0, "rent", "c"), "That one leaks.");
    assert.equal(why(1, "offer", 6), "You cannot pay that.");
    assert.equal(why(0, "burn", [1, 2, 3]), "Pick from 0 to 2.");
    assert.match(why(1, "offer", "six"), /expected number/);
    assert.match(why(0, "end", 1), /takes no answer/);
    for (const action of ["end", "win", "constructor"]) assert.match(why(1, action), /not open/);
    assert.match(match.move(0, { answer: "a" }), /Take an action/);
    assert.equal(match.moves(0).length, 2 + 7 + 1 + 1);
    for (const move of match.moves(0)) assert.equal(localMatch(game).move(0, move), undefined);
  });

  it("has one clock, which stops only while someone else is asked", () => {
    const match = localMatch(game);
    match.advance(1000);
    match.move(1, { action: "offer", answer: 1 });
    match.advance(1000);
    match.move(0, { action: "beg" });
    assert.match(match.move(0, { action: "end" })!, /Answer the question first/);
    assert.match(match.move(1, { action: "offer", answer: 2 })!, /not your turn/);
    match.advance(1000);
    assert.equal(match.msLeft, 7000);
    match.move(0, { answer: 2 });
    match.advance(40_000);
    match.move(2, { answer: 0 });
    assert.equal(match.msLeft, 7000);

    const { header, entries } = match.journal;
    const machine = new Machine(rules, header);
    machine.replay(entries);
    const restored = machine.fork();
    restored.apply({ type: "move", seat: 0, move: { action: "burn", answer: [1] }, at: 45_000 });
    assert.equal(restored.state.wait!.ms, 5000);
  });

  it("ends by its first ending action when time is up, even within a question", () => {
    const match = localMatch(game);
    match.advance(10_000);
    assert.deepEqual([match.world.done, match.awaited], [["end 0", "after end"], [1]]);
    match.move(1, { action: "beg" });
    match.advance(10_000 + 50_000);
    assert.deepEqual(
      [match.world.done.at(-2), match.awaited, match.msLeft],
      ["end 1", [2], 10_000],
    );
  });

  it("gives a bank one increment, and an undo no time", () => {
    const match = localMatch({
      rules: market({ undo: true, clock: () => ({ bankMs: 60_000, incrementMs: 5000 }) }),
    });
    for (let burns = 0; burns < 3; burns++) {
      match.advance(1000);
      match.move(0, { action: "burn", answer: [1] });
    }
    match.advance(1000);
    assert.equal(match.undo(0), undefined);
    match.move(0, { action: "rent", answer: "a" });
    assert.deepEqual([match.world.done.length, match.msLeft, match.banks![0]], [2, 6000, 56_000]);
    match.move(0, { action: "end" });
    assert.equal(match.banks![0], 61_000);
  });

  it("ends the match by an action's outcome, and the turn of a seat that leaves", () => {
    const match = localMatch(game);
    match.resign(0);
    match.move(1, { action: "beg" });
    match.move(1, { answer: 2 });
    match.move(2, { answer: 4 });
    match.move(1, { action: "win" });
    assert.deepEqual([match.outcome?.winners, match.world.done], [[1], ["end 0", "after end"]]);
    assert.equal(match.view(1).actions, undefined);
  });

  it("limits a seat's actions, but not its ending, and no number of them aborts the match", () => {
    const match = localMatch(game);
    for (let count = 0; count < 300; count++) match.move(0, { action: "offer", answer: 0 });
    assert.match(match.move(0, { action: "offer", answer: 0 })!, /at most 300 actions/);
    assert.equal(
      match.move(1, { action: "offer", answer: 0 }) ?? match.move(0, { action: "end" }),
      undefined,
    );
  });

  it("names an author's mistake at once", () => {
    const start = (round) => () => localMatch({ rules: market({ round }) });
    const turn = (actions) =>
      start(function* (_, match) {
        yield* match.turn(0, actions);
      });
    assert.throws(turn({ go: {} }), /A turn cannot end/);
    assert.throws(
      turn({ go: { end: true }, stop: { ends: true } }),
      /action "go" has the unknown key "end"/,
    );
    assert.throws(
      turn({ go: { ends: true, when: () => false } }),
      /no action that any seat can take/,
    );
    assert.throws(turn({ go: { ends: true, shape: z.int() } }), /needs otherwise/);
    assert.throws(
      start(function* (_, match) {
        match.turn(0, {});
        yield* match.pause(1);
      }),
      /A turn is not waited for/,
    );
  });

  it("makes a move stale only if its own action has changed", async () => {
    const { rooms } = await virtualServer().startedMatch(game, 3);
    const send = (seat, wait, action, answer?) =>
      rooms[seat]
        .request("move", { move: { action, answer }, wait })
        .catch(({ reason }) => reason.code);
    const first = rooms[0].state.wait;
    assert.equal(await send(1, first, "offer", 2), undefined);
    const second = rooms[0].state.wait;
    assert.equal(await send(0, first, "rent", "a"), undefined);
    assert.equal(await send(0, first, "rent", "b"), "staleMove");
    assert.equal(await send(1, first, "offer", 3), undefined);
    assert.equal(await send(2, second, "accept", 3), "staleMove");
    assert.equal(await send(0, first, "end"), undefined);
    assert.equal(await send(1, first, "offer", 1), "staleMove");
  });

  it("asks a bot out of turn, and again only when its moves have changed", async () => {
    const asked: unknown[] = [];
    const bot = {
      move: (_, turn) => (asked.push(turn.moves()), turn.moves().find(({ answer }) => answer > 2)),
    };
    const server = virtualServer();
    const room = await server.guest().create(defineGame({ name: "market", rules, bot }));
    for (let count = 0; count < 2; count++) await room.request("addBot", {});
    await server.until(() => asked.length === 2);
    await room.request("move", { move: { action: "offer", answer: 1 } });
    await server.until(() => asked.length === 4);
    await room.request("move", { move: { action: "burn", answer: [] } });
    await server.settled(sleep(server.time, 3000));
    assert.equal(asked.length, 4);
    await room.request("move", { move: { action: "offer", answer: 3 } });
    await server.until(() => room.view.shared.done.includes("1 takes 3"), 1000);
  });
});

describe("a question's count and refuse", () => {
  const picky = flowRules({
    seats: 1,
    setup: () => ({ sums: [] as number[] }),
    shared: (world) => world,
    *round(world, match) {
      const sum = (cards: number[]) => cards.reduce((a, b) => a + b, 0);
      const cards = yield* match.ask(0, "meld", {
        choices: () => [1, 2, 3, 4, 5],
        count: [1, Infinity],
        refuse: (meld) => sum(meld) !== 7 && "They must add up to 7.",
        ms: 1000,
      });
      world.sums.push(sum(cards));
    },
  });

  it("hold for players, bots and a late seat alike", async () => {
    const match = localMatch({ rules: picky });
    assert.deepEqual(match.view(0).question!.count, [1, 5]);
    assert.deepEqual(
      match.moves(0),
      [
        [2, 5],
        [3, 4],
        [1, 2, 4],
      ].map((answer) => ({ answer })),
    );
    assert.equal(match.move(0, { answer: [1] }), "They must add up to 7.");
    assert.equal(match.move(0, { answer: [4, 2, 1] }), undefined);
    assert.equal(match.move(0, await match.botMove(0, "easy")), undefined);
    match.advance(2000);
    assert.deepEqual(match.world.sums, [7, 7, 7, 7]);
  });
});

describe("match.log and match.show, in turn rules", () => {
  const dealing = turnRules({
    seats: 2,
    undo: true,
    move: z.literal("deal"),
    undoable: () => true,
    setup: () => ({ hands: [0, 0], pile: 0 }),
    shared: ({ pile }) => ({ pile }),
    own: ({ hands }, seat) => ({ hand: hands[seat] }),
    play(world, seat, _move, match) {
      world.hands[seat]++;
      match.show("peek");
      world.pile++;
      match.show("discard");
      world.pile = 0;
      match.log(`${match.name(seat)} deals`);
    },
    next: () => ({ wait: [0] }),
  });

  it("give each viewer only the steps that differ for them", async () => {
    const { rooms } = await virtualServer().startedMatch(
      defineGame({ name: "dealing", rules: dealing }),
      2,
    );
    await rooms[0].request("move", { move: "deal" });
    const [own, other] = rooms.map(({ aside }: any) => aside.steps);
    assert.deepEqual(
      own.map(({ label }) => label),
      ["peek", "discard"],
    );
    assert.deepEqual(other, [
      { label: "discard", view: { shared: { pile: 1 }, own: { hand: 0 } } },
    ]);
  });

  it("keep a log that an undo takes back", () => {
    const match = localMatch({ rules: dealing });
    match.move(0, "deal");
    assert.deepEqual(match.view().log, [{ number: 1, text: "\u2068Seat 0\u2069 deals" }]);
    match.undo(0);
    assert.equal(match.view().log, undefined);
  });
});
