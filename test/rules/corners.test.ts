// Where two features of the rules meet.
import assert from "node:assert/strict";
import { flowRules, turnRules, withDrawOffers, z } from "../../rooms/index.ts";
import { localMatch } from "../../rules/local-match.ts";
import { placesOf } from "../../rules/outcome.ts";
import { remember } from "../../rules/real-time/rewind.ts";

const OPEN = { seats: 2, setup: () => ({}), shared: (world) => world };
const turns = (more): any =>
  localMatch({ rules: turnRules({ ...OPEN, move: z.any(), play() {}, ...more }) });
const flow = (more, settings = {}): any =>
  localMatch({ rules: flowRules({ ...OPEN, ...more }) }, settings);
const ONE_OR_TWO = { choices: () => [1, 2] };

describe("seats that miss the same deadline", () => {
  it("share their place, ahead of one that left before", () => {
    const match = turns({ seats: 3, next: (_, { seats }) => ({ wait: seats, ms: 1000 }) });
    match.resign(1);
    match.expire();
    assert.deepEqual(placesOf(match.outcome, 3), [1, 3, 1]);
  });
});

describe("a bystander's resignation", () => {
  it("takes no turn from a seat whose moves are all unlisted", () => {
    const match = turns({
      seats: 3,
      setup: () => ({ turn: -1 }),
      moves: () => [],
      unlisted: () => true,
      next: (world, { after }) => ({ wait: [(world.turn = after(world.turn))] }),
    });
    match.resign(2);
    assert.deepEqual([match.awaited, match.canMove(0)], [[0], true]);
  });

  it("ends no turn that waits for another seat's action", () => {
    const match = flow({
      seats: 3,
      setup: () => ({ offered: false, turns: 0 }),
      *round(world, { turn }) {
        yield* turn(0, {
          offer: { when: () => !world.offered, do: () => void (world.offered = true) },
          reply: { by: [1], when: () => world.offered, do: () => void (world.offered = false) },
          end: { when: () => !world.offered, ends: true },
        });
        world.turns++;
      },
    });
    match.move(0, { action: "offer" });
    match.resign(2);
    assert.equal(match.move(1, { action: "reply" }), undefined);
    assert.deepEqual(match.world, { offered: false, turns: 0 });
  });
});

describe("an agreed undo", () => {
  const COUNTING = { undo: true, setup: () => ({ moves: 0 }), play: (world) => void world.moves++ };

  it("leaves a second in the bank of the seat that asked", () => {
    const match = turns({
      ...COUNTING,
      clock: () => ({ bankMs: 180_000, incrementMs: 2000 }),
      next: ({ moves }) => ({ wait: [moves % 2] }),
    });
    match.advance(177_000);
    for (const seat of [0, 1]) match.move(seat, "go");
    match.undo(0);
    match.advance(3100);
    match.undo(1, true);
    assert.deepEqual([match.awaited, match.msLeft], [[0], 1000]);
  });

  it("takes no time from the others who are awaited with that seat", () => {
    const match = turns({ ...COUNTING, next: () => ({ wait: [0, 1], ms: 60_000 }) });
    match.advance(1000);
    for (const seat of [0, 1]) match.move(seat, "go");
    match.advance(50_000);
    match.undo(0);
    match.undo(1, true);
    assert.deepEqual([match.awaited, match.msLeft], [[0, 1], 59_000]);
  });
});

describe("an agreed draw", () => {
  it("places an eliminated seat behind those who agreed", () => {
    const play = (_world, _seat, _move, { out }) => out(2);
    const rules = turnRules({
      ...OPEN,
      seats: 3,
      move: z.literal("hit"),
      play,
      next: () => ({ wait: [0] }),
    });
    const match: any = localMatch({ rules: withDrawOffers(rules) });
    match.move(0, "hit");
    match.move(0, { draw: "offer" });
    match.move(1, { draw: "accept" });
    assert.deepEqual(placesOf(match.outcome, 3), [1, 1, 3]);
  });
});

describe("a view that draws random numbers", () => {
  it("does not change with a move in a secret wait", () => {
    const match = turns({
      shared: () => ({ noise: Math.random() }),
      next: () => ({ wait: [0], ms: 9000, secret: true }),
    });
    const before = match.view(1);
    match.move(0, "go");
    assert.deepEqual(match.view(1), before);
  });
});

describe("a flow", () => {
  it("has one log for its setup, its joins and its rounds", () => {
    const match = flow({
      setup: (_, { log }) => (log("Welcome"), {}),
      join: (_, seat, { log }) => log(`${seat} joins`),
      *round(_, { ask, log }) {
        log(`${yield* ask(0, "pick", ONE_OR_TWO)} picked`);
      },
    });
    match.move(0, { answer: 2 });
    const lines = match.view(0).log.map(({ number, text }) => `${number} ${text}`);
    assert.deepEqual(lines, ["1 Welcome", "2 0 joins", "3 1 joins", "4 2 picked"]);
  });

  it("does not show by a turn's clock whether askFirst has asked its seat", () => {
    const [asked, spared] = [[0], []].map((holders) => {
      const match = flow({
        *round(_, { turn, askFirst }) {
          const act = { do: () => askFirst(holders, "veto", { ...ONE_OR_TWO, ms: 5000 }) };
          yield* turn(0, { act, end: { ends: true } }, { ms: 60_000 });
        },
      });
      match.move(0, { action: "act" });
      match.advance(5000);
      return match.msLeft;
    });
    assert.equal(asked, spared);
  });

  it("runs a turn's clock while askFirst asks its seat with no time of its own", () => {
    const match = flow({
      *round(_, { turn, askFirst }) {
        const act = { do: () => askFirst([0], "veto", ONE_OR_TWO) };
        yield* turn(0, { act, end: { ends: true } }, { ms: 60_000 });
      },
    });
    match.move(0, { action: "act" });
    assert.equal(match.msLeft, 60_000);
  });

  it("finds the picks that `refuse` allows beyond the first thousand", () => {
    const paying = (least) =>
      flow({
        *round(world, { ask }) {
          const sumOf = (cards) => cards.reduce((a, b) => a + b);
          const choices = () => Array.from({ length: 16 }, (_, index) => index + 1);
          const refuse = (cards) => (sumOf(cards) < least ? "Pay more." : undefined);
          world.paid = sumOf(yield* ask(0, "pay", { choices, count: 5, ms: 1000, refuse }));
          return { winners: [0] };
        },
      });
    const [late, leaving] = [paying(60), paying(60)];
    late.expire();
    leaving.move(0, { otherwise: true });
    assert.ok(late.world.paid >= 60 && leaving.world.paid >= 60);
    assert.equal(paying(99).move(0, { otherwise: true }), "Pick from the choices.");
  });

  it("lets a move be taken back after the pause that follows it", () => {
    const match = flow({
      undo: true,
      setup: () => ({ turn: 0 }),
      *round(world, { ask, pause }) {
        yield* ask(world.turn, "pick", ONE_OR_TWO);
        yield* pause(500);
        world.turn = 1 - world.turn;
      },
    });
    match.move(0, { answer: 1 });
    match.advance(500);
    assert.deepEqual(match.takeback(0), { undo: "free" });
  });

  it("keeps hold of the parts of a world that has been edited", () => {
    const earning = {
      setup: () => ({ coins: [5, 5] }),
      *round({ coins }, { turn }) {
        yield* turn(0, { earn: { do: () => void coins[0]++ }, end: { ends: true } });
      },
    };
    const { journal } = flow(earning);
    journal.entries.push({ type: "edit", changes: [{ path: ["coins", 1], value: 9 }] });
    const match = flow(earning, { journal });
    match.move(0, { action: "earn" });
    assert.deepEqual(match.world, { coins: [6, 9] });
  });
});

describe("a world", () => {
  it("is refused at once if it has a getter", () => {
    const setup = () => ({
      hands: [
        {
          cards: [],
          get size() {
            return this.cards.length;
          },
        },
      ],
    });
    const start = () => turns({ setup, next: () => ({ wait: [0] }) });
    assert.throws(start, /world\.hands\[0\]\.size is a getter/);
  });

  it("is remembered with its Maps, Sets, Dates and typed arrays", () => {
    const moment = () => ({
      at: new Map([[0, { x: 1 }]]),
      hit: new Set([1]),
      hp: Uint8Array.of(3),
      on: new Date(5),
    });
    const [history, now] = [[], moment()];
    remember(history, 0, now);
    now.at.get(0)!.x++;
    assert.deepEqual(history, [moment()]);
  });
});
