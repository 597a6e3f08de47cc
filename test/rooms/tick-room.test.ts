import assert from "node:assert/strict";
import { mock } from "node:test";
import { matchMaker } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { z } from "zod";
import { openInputStream } from "../../client/net/colyseus/input-stream.ts";
import { systemTime } from "../../rooms/system-time.ts";
import { defineGame } from "../../match/game.ts";
import { tickRules } from "../../rules/index.ts";
import { inputShapeOf } from "../../rules/real-time/inputs.ts";
import { checkReplay } from "../../rules/replay/check.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { sdkGuest, startedMatch, type TestRoom } from "../support/sdk.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { useHandTicks } from "../support/ticks.ts";
import { until } from "../support/until.ts";

const GOAL = 200;
let onStep = () => {};

/** Everyone pushes one cart to the goal. */
const cart = defineGame({
  name: "cart",
  rules: tickRules({
    seats: () => ({ min: 1, max: 2 }),
    input: z.object({ push: z.number().min(-1).max(1), crash: z.boolean() }),
    setup: () => ({ tick: 0, x: 0, lag: 0 }),
    step(world, inputs, { seats }) {
      onStep();
      world.tick++;
      for (const { push, crash, lag } of seats.flatMap((seat) => inputs[seat] ?? [])) {
        Object.assign(world, { x: world.x + push, lag });
        if (crash) throw new Error("the wheels came off");
      }
      return world.x >= GOAL ? { winners: [...seats] } : undefined;
    },
    shared: (world) => world,
  }),
  schema: {
    shared: schema({ tick: t.uint32(), x: t.float64(), lag: t.uint8() }, "Cart"),
    input: schema({ push: t.float32().default(0), crash: t.boolean().default(false) }, "Push"),
  },
  bot: {
    move: ({ shared }) => {
      if (shared.x < 0) throw new Error("the bot is lost");
      return { push: 0.5, crash: false };
    },
  },
  patchesPerSecond: 30,
});

/** Once this resolves, whatever was sent before it has arrived, both ways. */
const drained = (room: TestRoom) => new Promise((resolve) => room.ping(resolve));
const roomOf = (id: string): any => matchMaker.getLocalRoomById(id);
const worldOf = (id: string) => roomOf(id).driver.match.machine.state.world;

/** Those of 200 ms. */
const BANKED_INPUTS = 6;

describe("a tick room", () => {
  let server: TestServer;
  let data: string;
  beforeEach(
    async () => (server = await testServer({ games: [cart], data: (data = tempFolder()) })),
  );
  afterEach(() => {
    mock.restoreAll();
    onStep = () => {};
    return server.stop();
  });

  it("catches up on a hitch by at most five steps, and never runs ahead of the clock", async () => {
    const began = performance.now();
    const { id } = await startedMatch(server.url, "cart", 1);
    // A match whose last tick was slow takes fewer at once.
    Object.defineProperty(roomOf(id).driver.usage, "tickMs", { get: () => 0, set() {} });
    await until(() => worldOf(id).tick > 2);
    let [run, longest] = [0, 0];
    onStep = () => {
      longest = Math.max(longest, ++run);
      queueMicrotask(() => (run = 0));
    };
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    await until(() => worldOf(id).tick >= 20);
    assert.equal(longest, 5);
    // Of the hitch's twelve steps, the rest are dropped.
    assert.ok(worldOf(id).tick <= (performance.now() - began) * 0.03 - 6);
  });

  describe("stepped by hand", () => {
    const step = useHandTicks();

    async function started() {
      const { id, guests, rooms } = await startedMatch(server.url, "cart", 1);
      return { id, guest: guests[0], ...controlsOf(rooms[0]) };
    }

    function controlsOf(room: TestRoom) {
      const stream = openInputStream(room, inputShapeOf(cart.rules));
      /** For each tick, sends so many inputs and then lets the room take its step. */
      async function play(ticks: number, count = 0, input = {}, ticksBehind = 0) {
        for (let tick = 0; tick < ticks; tick++) {
          for (let i = 0; i < count; i++)
            stream.send({ push: 1, crash: false, ...input }, ticksBehind);
          await drained(room);
          await step(room.roomId);
          await drained(room);
        }
      }
      return { room, stream, play, shared: room.state.shared };
    }

    /** Holds every commit until the returned function is called. */
    function holdCommits() {
      const { journal } = server.service.roomServices;
      const append = journal.append.bind(journal);
      let release!: () => void;
      const released = new Promise<void>((resolve) => (release = resolve));
      mock.method(journal, "append", (write) => released.then(() => append(write)));
      return release;
    }

    it("moves once for each input, confirms it, and lets a silent seat stand", async () => {
      const { play, stream, shared } = await started();
      await play(10, 1);
      await play(10);
      assert.deepEqual([shared.tick, shared.x, stream.confirmed], [20, 10, 10]);
    });

    it("gives three inputs a tick no more than the bank", async () => {
      const { play, shared } = await started();
      await play(20);
      await play(60, 3);
      assert.equal(shared.x, 60 + BANKED_INPUTS);
    });

    it("gives a new connection no new bank", async () => {
      const { id, guest, play } = await started();
      await play(20);
      await play(5, 9);
      const again = controlsOf(await guest.joinById(id));
      await again.play(5, 9);
      assert.equal(again.shared.x, 10 + BANKED_INPUTS);
    });

    it("brings values into range", async () => {
      const { play, shared } = await started();
      const places: number[] = [];
      for (const push of [50, Infinity, NaN, -1e30, -0]) {
        await play(1, 1, { push });
        places.push(shared.x);
      }
      assert.deepEqual(places, [1, 2, 2, 1, 1]);
    });

    it("leaves out an optional number that an input leaves out", async () => {
      const rules = tickRules({
        seats: 1,
        input: z.object({ slot: z.int().min(1).max(5).optional() }),
        setup: () => ({ slots: [] as (number | null)[] }),
        step: (world, inputs) =>
          void world.slots.push(...(inputs[0] ?? []).map(({ slot }) => slot ?? null)),
        shared: () => ({}),
      });
      await server.stop();
      server = await testServer({ games: [defineGame({ name: "slots", rules })] });
      const { id, rooms } = await startedMatch(server.url, "slots", 1);
      const stream = openInputStream(rooms[0], inputShapeOf(rules));
      for (const input of [{}, { slot: 9 }, {}]) {
        stream.send(input);
        await drained(rooms[0]);
        await step(id);
      }
      assert.deepEqual(await until(() => worldOf(id).slots.length > 2 && worldOf(id).slots), [
        null,
        5,
        null,
      ]);
    });

    it("takes the whole burst after a 200 ms stall in one tick", async () => {
      const { play, stream, shared } = await started();
      await play(10, 1);
      await play(6);
      await play(1, 7);
      assert.deepEqual([shared.x, stream.confirmed], [17, 17]);
    });

    it("has no delay left within a second of a longer stall", async () => {
      for (const stalled of [8, 60]) {
        const { play, stream } = await started();
        await play(stalled);
        await play(1, stalled + 1);
        await play(20, 1);
        assert.equal(stream.confirmed, stalled + 21);
      }
    });

    it("tells the rules how old the sender's picture was, up to 400 ms", async () => {
      const { id, play, stream, shared } = await started();
      await play(60);
      await play(1, 1, {}, 3);
      assert.equal(shared.lag, 3);
      // Four steps whose patches are still on their way to the client.
      await step(id, 4);
      await play(1, 1, {}, 3);
      assert.equal(shared.lag, 7);
      await play(1, 1, {}, 40);
      assert.equal(shared.lag, 12);
      await play(1, 1, {}, -40);
      assert.deepEqual([shared.lag, stream.confirmed], [0, 4]);
    });

    it("ends only the match whose tick throws, with the world from before it", async () => {
      const [doomed, other] = [await started(), await started()];
      await doomed.play(3, 1);
      await doomed.play(1, 1, { crash: true });
      await until(() => doomed.room.state.phase === "over");
      assert.equal(doomed.room.state.outcome.reason, "aborted");
      assert.deepEqual([doomed.shared.tick, doomed.shared.x], [3, 3]);
      assert.ok(server.logs.some((line) => line.includes("the wheels came off")));
      await other.play(2, 1);
      assert.deepEqual([other.room.state.phase, other.shared.x], ["playing", 2]);
    });

    it("lets a bot play, and ends the match if it throws", async () => {
      const room = await (await sdkGuest(server.url)).create("cart");
      await room.request("addBot", { level: "easy" });
      await until(() => room.state.phase === "playing");
      const { play, shared } = controlsOf(room);
      await play(4);
      assert.equal(shared.x, 2);
      await play(6, 1, { push: -1 });
      await until(() => room.state.outcome.reason === "aborted");
    });

    it("shows no tick before its commit, and drops the inputs that pile up meanwhile", async () => {
      const { id, room, stream, play, shared } = await started();
      const release = holdCommits();
      const held = play(1, 1);
      await until(() => worldOf(id).tick === 1);
      for (let count = 1; count < 50; count++) stream.send({ push: 1, crash: false });
      await drained(room);
      assert.deepEqual([shared.tick, shared.x, stream.confirmed], [0, 0, 0]);
      release();
      await held;
      await play(3);
      assert.deepEqual([shared.tick, shared.x, stream.confirmed], [4, 2, 50]);
    });

    it("shows an outcome only after its commit, and leaves a replay that checks", async () => {
      const { id, room, play } = await started();
      await play(GOAL - 1, 1);
      const release = holdCommits();
      const last = play(1, 1);
      await until(() => worldOf(id).x === GOAL);
      await drained(room);
      assert.deepEqual([worldOf(id).x, room.state.phase], [GOAL, "playing"]);
      release();
      await last;
      await until(() => room.state.phase === "over");
      const file = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
      const replay = parseReplayFile(file);
      assert.deepEqual(
        checkReplay(cart.rules, replay).filter(({ passed }) => !passed),
        [],
      );
      // Only changed inputs are kept.
      assert.ok(replay.entries.every((entry) => !("changes" in entry) || entry.changes.length < 4));
    });

    /** Stops the rooms' clock, so that no countdown ends before it has been looked at. */
    function stopClock() {
      const [from, now] = [Date.now(), systemTime.now()];
      return { from, clock: mock.method(systemTime, "now", () => now) };
    }

    /** Checks that the room stands still for three seconds, and then plays on. */
    async function countsDown(
      { room, play, shared }: ReturnType<typeof controlsOf>,
      { from, clock }: ReturnType<typeof stopClock>,
    ) {
      const ends = room.state.openedAt + room.state.deadline;
      assert.ok(ends >= from + 2998 && ends <= Date.now() + 3002);
      const { tick, x } = shared;
      const { endsAt } = roomOf(room.roomId).driver.match.countdown;
      // With no time passing, the rate of patches would never allow another.
      let now = endsAt - 900;
      clock.mock.mockImplementation(() => (now = Math.min(now + 1, endsAt - 1)));
      await play(5, 1);
      assert.deepEqual([shared.tick, shared.x, room.state.awaited], [tick, x, ""]);
      clock.mock.mockImplementation(() => (now = Math.max(now + 1, endsAt)));
      await play(1);
      await play(2, 1);
      assert.deepEqual([shared.tick, shared.x], [tick + 2, x + 2]);
      assert.deepEqual([room.state.deadline, room.state.awaited], [0, "anyone"]);
    }

    it("counts down three seconds after a restart, from the very tick that it stopped at", async () => {
      const { id, guest, play } = await started();
      await play(22, 1);
      await server.stop();
      const stopped = stopClock();
      server = await testServer({ games: [cart], data, port: server.port });
      // A try may take a kept-alive connection to the server that has gone.
      const again = controlsOf((await until(() => guest.joinById(id).catch(() => undefined)))!);
      assert.deepEqual([again.shared.tick, again.shared.x], [22, 22]);
      await countsDown(again, stopped);
    });

    it("tells the players when commits fail, and counts down once they work again", async () => {
      const match = await started();
      await match.play(30, 1);
      const failing = mock.method(server.service.roomServices.journal, "append", () =>
        Promise.reject(new Error("disk full")),
      );
      const held = match.play(1, 1);
      await until(() => match.room.state.stalled);
      assert.equal(match.shared.tick, 30);
      const stopped = stopClock();
      failing.mock.restore();
      await held;
      await until(() => !match.room.state.stalled && match.room.state.deadline);
      assert.equal(match.shared.tick, 31);
      await countsDown(match, stopped);
    });
  });
});
