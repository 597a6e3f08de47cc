import assert from "node:assert/strict";
import { tictactoe } from "../../games/index.ts";
import { endsAt } from "../../match/deadline.ts";
import { defineGame, tickRules, turnRules, z } from "../../rooms/index.ts";
import { REFUSALS } from "../../rules/text/refusals.ts";
import { virtualServer } from "../support/virtual.ts";

const HOUR = 3_600_000;

/** Both answer each question within ten seconds, and a pause of one follows it. */
const quiz = defineGame({
  name: "quiz",
  rules: turnRules({
    seats: 2,
    move: z.object({}),
    setup: () => ({ step: 0, answers: [] as string[] }),
    shared: (world) => world,
    play: (world, seat) => void world.answers.push(`${seat} at ${world.step}`),
    timeout() {},
    next: (world, { seats }) =>
      ++world.step % 2 ? { wait: seats, ms: 10_000 } : { wait: [], ms: 1000 },
  }),
});

async function running() {
  const server = virtualServer();
  const { id, rooms } = await server.startedMatch(quiz, 2);
  const match = () => server.matchOf(id);
  return {
    ...server,
    seats: rooms,
    match,
    world: () => match().machine.state.world as any,
    msLeft: () => endsAt(match())! - server.time.now(),
    async move(seat: number, request = {}) {
      return (await server.settled(rooms[seat].ask("move", { move: {}, ...request })))!.refusal;
    },
    /** As the server does every second. */
    setOutage(outage) {
      server.health.outage = outage;
      server.rooms.get(id)!.driver.checkHealth();
    },
  };
}

describe("a driver", () => {
  it("shows and answers a move only once it is committed", async () => {
    const { seats, time, health, counts } = await running();
    await time.pass(1000);
    const { shown } = counts;
    health.commitMs = 100;
    let answered = false;
    void seats[0].ask("move", { move: {} }).then(() => (answered = true));
    await time.pass(99);
    assert.deepEqual([counts.shown, answered], [shown, false]);
    await time.pass(1);
    assert.deepEqual([counts.shown, answered], [shown + 1, true]);
  });

  it("has all but plain ticks wait for the disk", async () => {
    const { startedMatch, writes, time } = virtualServer();
    const rules = tickRules({
      seats: 1,
      input: z.object({}),
      move: z.object({}),
      setup: () => ({}),
      shared: () => ({}),
      step() {},
      play() {},
    });
    for (const game of [quiz, defineGame({ name: "ticking", rules })]) {
      const { rooms } = await startedMatch(game, game.rules.seats as number);
      await time.pass(500);
      await rooms[0].request("move", { move: {} });
      await time.pass(500);
      await rooms[0].request("resign");
    }
    const typesIn = (lagging: true | undefined) =>
      new Set(
        writes.flatMap(({ unsynced, entries }) =>
          unsynced === lagging ? entries.map(({ type }) => type) : [],
        ),
      );
    assert.deepEqual([...typesIn(true)], ["ticks"]);
    for (const type of ["join", "start", "move", "leave"] as const)
      assert.ok(typesIn(undefined).has(type), type);
  });

  it("refuses a move that was chosen for a wait that is over, but not one that names none", async () => {
    const { seats, time, move, world } = await running();
    const { wait } = seats[0].state;
    assert.equal(await move(0, { wait, id: 1 }), undefined);
    await time.pass(12_000);
    assert.equal(await move(1, { wait }), REFUSALS.staleMove);
    // Its answer was lost, and it must not be told now that it failed.
    assert.equal(await move(0, { wait, id: 1 }), undefined);
    assert.equal(await move(1), undefined);
    assert.deepEqual(world().answers, ["0 at 1", "1 at 3"]);
  });

  it("counts no time for which it was not running, however old its record is", async () => {
    const { time, move, restart, match, msLeft } = await running();
    await time.pass(msLeft() - 7000);
    await move(0);
    await restart(25 * HOUR);
    assert.deepEqual([match().machine.state.phase, msLeft()], ["playing", 7000]);
    await time.pass(6000);
    await restart(25 * HOUR);
    assert.equal(msLeft(), 1000);
  });

  it("counts neither a slow commit nor a failing one against a deadline", async () => {
    const { time, health, move, msLeft, match, world } = await running();
    await time.pass(msLeft() - 9000);
    health.commitMs = 5000;
    await move(0);
    assert.equal(msLeft(), 9000);
    Object.assign(health, { commitMs: 0, fails: true });
    await time.pass(10_000 + HOUR);
    assert.ok(match().stalled);
    health.fails = false;
    await time.pass(500);
    assert.deepEqual([match().stalled, world().step], [false, 2]);
    assert.ok(msLeft() >= 500);
  });

  it("takes a move that was waiting to be read when a stall ran past the deadline", async () => {
    const { time, move, world } = await running();
    await time.pass(9000);
    time.block(3000);
    await time.pass(5);
    assert.equal(await move(0), undefined);
    await time.pass(250);
    assert.deepEqual(world(), { step: 2, answers: ["0 at 1"] });
  });

  it("stores the time that an outage has given back, so that a crash does not take it again", async () => {
    const { health, beat, restart, msLeft } = await running();
    health.outage = "store";
    await beat(8);
    health.outage = undefined;
    await beat(0);
    const left = msLeft();
    await restart();
    assert.ok(left > 9000);
    assert.equal(msLeft(), left);
  });

  for (const [how, trouble] of Object.entries({
    fails: { fails: true },
    hangs: { commitMs: HOUR },
  })) {
    it(`charges nobody for a commit that ${how} until the process dies`, async () => {
      const { time, seats, health, beat, restart, msLeft, world } = await running();
      await time.pass(msLeft() - 9000);
      Object.assign(health, trouble);
      void seats[0].ask("move", { move: {} });
      await beat(20);
      Object.assign(health, { fails: false, commitMs: 0 });
      await restart();
      assert.deepEqual([msLeft(), world()], [9000, { step: 1, answers: [] }]);
    });
  }

  it("does not make a winner late whose last move hangs until the process dies", async () => {
    const { startedMatch, health, beat, restart, matchOf } = virtualServer();
    const { id, rooms } = await startedMatch(tictactoe, 2, { options: { turnSeconds: 5 } });
    const moveAt = (turn: number) => ({ move: { x: turn >> 1, y: turn % 2, z: 0 } });
    for (let turn = 0; turn < 6; turn++) await rooms[turn % 2].request("move", moveAt(turn));
    health.commitMs = HOUR;
    void rooms[0].ask("move", moveAt(6));
    await beat(20);
    health.commitMs = 0;
    await restart();
    assert.ok(endsAt(matchOf(id))! - matchOf(id).now > 4900);
  });

  it("charges nobody for a slow commit after which the process dies", async () => {
    const { time, seats, health, beat, restart, msLeft } = await running();
    await time.pass(msLeft() - 9000);
    health.commitMs = 500;
    void seats[0].ask("move", { move: {} });
    await beat(2);
    await restart();
    assert.equal(msLeft(), 7500);
  });

  it("plays on through deadlines and pauses while Redis is away", async () => {
    const { time, setOutage, world } = await running();
    setOutage("redis");
    await time.pass(11_500);
    assert.equal(world().step, 3);
  });

  for (const [outage, connected] of [
    ["redis", false],
    ["store", true],
  ] as const) {
    it(`lets nobody be late whom trouble with ${outage} keeps out, but ends a pause`, async () => {
      const { time, seats, setOutage, move, world } = await running();
      await move(0);
      await move(1);
      setOutage(outage);
      if (!connected) for (const seat of seats) await seat.leave();
      await time.pass(HOUR);
      assert.equal(world().step, 3);
      setOutage(undefined);
      await time.pass(10_100);
      assert.ok(world().step > 3);
    });
  }
});
