// Rules in ordinary JavaScript play the same after a restart, a snapshot, an undo and in a replay.
import assert from "node:assert/strict";
import { defineGame, flowRules, turnRules, z } from "../../rooms/index.ts";
import { Machine } from "../../rules/machine.ts";
import { ReplayPlayer } from "../../rules/replay/player.ts";
import { localMatch } from "../../rules/testing.ts";
import { virtualServer } from "../support/virtual.ts";

class Ledger {
  #lines: number[];
  constructor(lines: number[] = []) {
    this.#lines = lines;
  }
  add(line: number) {
    this.#lines.push(line);
  }
  get lines() {
    return [...this.#lines];
  }
}

const careless = turnRules({
  seats: 2,
  undo: true,
  secrets: false,
  classes: [{ of: Ledger, save: (ledger) => ledger.lines, restore: (lines) => new Ledger(lines) }],
  move: z.int(),
  setup() {
    const players = [{ points: 0 }, { points: 0 }];
    const luck = Math.random();
    return {
      players,
      current: players[0],
      luck,
      best: Infinity,
      taken: new Set<number>(),
      ledger: new Ledger(),
      at: [0],
    };
  },
  shared: ({ players, luck, taken, ledger, at, best }) => ({
    points: players.map(({ points }) => points),
    luck,
    taken: [...taken],
    lines: ledger.lines,
    at,
    best: String(best),
    sparkle: Math.random(),
  }),
  moves: () => [1, 2, 3],
  play(world, seat, bid) {
    world.current.points += bid;
    world.current = world.players[1 - seat];
    world.best = Math.min(world.best, bid);
    world.taken.add(bid);
    world.ledger.add(Math.sin(bid));
    world.at = [Date.now(), Number(new Date()), performance.now()];
  },
  next: ({ ledger }) =>
    ledger.lines.length < 100 ? { wait: [ledger.lines.length % 2] } : { winners: [0] },
});
const game = defineGame({ name: "careless", rules: careless });

function tally(more: object = {}) {
  const rules = turnRules({
    seats: 1,
    move: z.int(),
    setup: () => ({ total: 0 }),
    shared: ({ total }) => ({ total }),
    play: (world, _seat, add) => void (world.total += add),
    next: () => ({ wait: [0] }),
    ...more,
  });
  return defineGame({ name: "tally", rules });
}

describe("rules in ordinary JavaScript", () => {
  it("draw from the match's generator and read its time, and leave both alone outside", () => {
    const [one, other] = [localMatch(game), localMatch(game)];
    const drawn = localMatch(tally({ setup: (_, match) => ({ total: match.random.float() }) }));
    assert.equal(one.world.luck, drawn.world.total);
    assert.notEqual(localMatch(game, { seed: "2" }).world.luck, one.world.luck);
    one.advance(5000);
    one.move(0, 1);
    assert.deepEqual(one.world.at, [5000, 5000, 5000]);
    assert.equal(other.view(0).shared.sparkle, other.view(0).shared.sparkle);
    assert.ok(Date.now() > 1e12 && new Date() instanceof Date && new Date().constructor === Date);
    assert.notEqual(Math.random(), Math.random());
  });

  it("move no generator from a view or a question", () => {
    const quiz = (look: () => number) =>
      flowRules({
        seats: 1,
        setup: () => ({ draws: [] as number[] }),
        shared: ({ draws }) => ({ count: draws.length, sparkle: look() }),
        *round(world, match) {
          world.draws.push(Math.random());
          const choices = () => [1, 2, 3].map((each) => each + look());
          world.draws.push(Math.floor(yield* match.ask(0, "pick", { choices })), Math.random());
        },
      });
    const [plain, looking] = [() => 0, Math.random].map((look) => {
      const match = localMatch({ rules: quiz(look) });
      for (let round = 0; round < 3; round++)
        assert.equal(match.move(0, match.moves(0)[1]), undefined);
      return match.world.draws;
    });
    assert.deepEqual(looking, plain);
  });

  it("have the same world after an undo, and at any place of a replay", () => {
    const match = localMatch(game);
    const views = [match.view(0).shared];
    for (let turn = 0; turn < 99; turn++) {
      assert.equal(match.move(turn % 2, 3), undefined);
      assert.equal(match.undo(turn % 2), undefined);
      match.move(turn % 2, 1 + (turn % 2));
      views.push(match.view(0).shared);
    }
    assert.deepEqual(views[99].points, [50, 98]);
    assert.deepEqual(views[99].taken, [1, 2]);
    const player = new ReplayPlayer(careless, match.journal);
    for (const turn of [99, 0, 70]) {
      player.seek(3 * turn);
      assert.deepEqual(player.view(0)!.shared, views[turn]);
    }
  });

  it("go on from a snapshot after a sleep, and from the journal after a crash", async () => {
    const server = virtualServer();
    const { id, guests, rooms } = await server.startedMatch(game, 2);
    for (let turn = 0; turn < 40; turn++) await rooms[turn % 2].request("move", { move: 2 });
    const before = rooms[0].view.shared;
    for (const room of rooms) await room.leave();
    await server.until(() => server.rooms.size === 0);
    assert.ok(server.writes.at(-1)!.snapshot);
    const back = await guests[0].joinById(id);
    assert.deepEqual(back.view.shared, before);
    await back.request("move", { move: 1 });
    await server.restart();
    assert.deepEqual((await guests[1].joinById(id)).view.shared.points, [41, 40]);
    assert.deepEqual(server.errors, []);
  });

  it("end at once, with the path, if the world cannot be kept", async () => {
    const broken = tally({ play: (world) => void (world.later = [() => 1]) });
    assert.throws(() => localMatch(broken).move(0, 1), /world\.later\[0\] is a function/);
    const server = virtualServer();
    const { rooms } = await server.startedMatch(broken, 1);
    await rooms[0].request("move", { move: 1 });
    assert.equal(rooms[0].state.outcome.reason, "aborted");
    assert.match(String(server.errors[0]), /world\.later\[0\] is a function/);
  });
});

describe("what would leave a trace that no journal has", () => {
  it("ends the match at once, if a view does it", async () => {
    const sorting = tally({ setup: () => ({ hand: [3, 1] }), shared: ({ hand }) => hand.sort() });
    const server = virtualServer();
    const { rooms } = await server.startedMatch(sorting, 1);
    assert.equal(rooms[0].state.outcome.reason, "aborted");
    assert.match(String(server.errors[0]), /has changed the world/);
  });

  it("is undone, if join does it and then refuses", () => {
    const join = (world, seat) => (world.total++, seat > 0 ? "Too late." : undefined);
    const match = localMatch(tally({ seats: () => ({ min: 1, max: 2 }), join }));
    match.move(0, 5);
    assert.deepEqual([match.join(), match.world.total], ["Too late.", 6]);
  });

  it("is an error, if play returns it as a new world", () => {
    const reducing = tally({ play: (world, _seat, add) => ({ ...world, total: add }) });
    assert.throws(() => localMatch(reducing).move(0, 1), /returns a new world/);
  });
});

describe("a journal's digests", () => {
  it("name the entry at which a match goes another way", async () => {
    let bonus = 0;
    const fickle = tally({
      play: (world, _seat, add) => void (world.total += add === 3 ? bonus : add),
    });
    const server = virtualServer();
    const { id, rooms } = await server.startedMatch(fickle, 1);
    for (const move of [1, 2, 3, 4]) await rooms[0].request("move", { move });
    const entries = server.entriesOf(id);
    const replay = () =>
      new Machine(fickle.rules, server.matchOf(id).record.header).replay(entries);
    replay();
    bonus = 1;
    const number = entries.findIndex(({ move }) => move === 3) + 1;
    assert.throws(replay, new RegExp(`entry ${number} \\(move\\) leads to another state`));
  });

  it("come seldom for a large world", async () => {
    const large = tally({ setup: () => ({ total: 0, cells: new Array(15_000).fill(0) }) });
    const server = virtualServer();
    const { id, rooms } = await server.startedMatch(large, 1);
    for (let turn = 0; turn < 250; turn++) await rooms[0].request("move", { move: 1 });
    assert.equal(server.entriesOf(id).filter(({ digest }) => digest !== undefined).length, 3);
  });
});
