import assert from "node:assert/strict";
import { connect, newGuest } from "../../client/net/connection.ts";
import { defineGame, schema, t, tickRules, turnRules, z } from "../../rooms/index.ts";
import { roomOf, useServer } from "../support/rooms.ts";
import { startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";

const go = defineGame({
  name: "go",
  rules: turnRules({
    seats: 2,
    move: z.object({ x: z.int(), y: z.int() }),
    setup: () => ({
      rows: Array.from({ length: 20 }, () => Array<number | null>(20).fill(null)),
      turn: 0,
    }),
    shared: (world) => world,
    own: ({ rows }, seat) => (seat === 0 ? { corner: [[rows[0][0]]] } : null),
    play(world, seat, { x, y }) {
      world.rows[y][x] = seat;
      world.turn = 1 - seat;
    },
    next: ({ turn }) => ({ wait: [turn], ms: 60_000 }),
  }),
});

const drift = defineGame({
  name: "drift",
  rules: tickRules({
    seats: 1,
    input: z.object({
      dx: z.number().min(-1).max(1).default(0),
      gear: z.int().min(0).max(300).default(0),
      horn: z.boolean().default(false),
      lamp: z.enum(["off", "on"]).default("off"),
    }),
    setup: () => ({ last: null as object | null }),
    shared: (world) => world,
    step(world, inputs) {
      for (const { lag: _, ...input } of inputs[0] ?? []) world.last = input;
    },
  }),
});

const count = turnRules({
  seats: 1,
  move: z.object({ add: z.int() }),
  setup: () => ({ total: 0 }),
  shared: ({ total }) => ({ total }),
  play: (world, _seat, { add }) => void (world.total += add),
  next: ({ total }) => (total >= 250 ? { winners: [0] } : { wait: [0] }),
});
const narrow = defineGame({
  name: "narrow",
  rules: count,
  schema: { shared: schema({ total: t.uint8() }) },
});
const ratio = defineGame({
  name: "ratio",
  rules: { ...count, shared: ({ total }) => ({ parts: [1 / (total - 1)] }) },
});

describe("views in a room", () => {
  const server = useServer({ games: [go, drift, narrow, ratio] });
  const connection = async () => connect({ url: server.url, ...(await newGuest(server.url)) });
  const loggedFor = (id: string) =>
    server.logs.filter((line) => line.includes(id) && line.includes('"level":50')).join();

  it("travel without a schema, to players and to the operator", async () => {
    const first = await (await connection()).create(go);
    const second = await (await connection()).join(go, first.id);
    await until(() => first.canMove);
    await first.move({ x: 0, y: 0 });
    const { machine } = roomOf(first.id).driver.match;
    await until(() => second.canMove && !first.canMove);
    assert.deepEqual([first.view, second.view], [machine.view(0), machine.view(1)]);
    assert.deepEqual([first.view!.own, second.view!.own], [{ corner: [[0]] }, null]);
    assert.deepEqual((roomOf(first.id).inspect().state as any).shared, first.view!.shared);
    for (const match of [first, second]) match.leave();
  });

  it("cost at most 60 bytes for a move on a board of 400, with its reply", async () => {
    const { rooms } = await startedMatch(server.url, "go", 2);
    rooms[0].frames.length = 0;
    await rooms[0].request("move", { move: { x: 17, y: 18 }, id: 1 });
    await until(() => rooms[0].state.awaited === "1");
    const bytes = Buffer.concat(rooms[0].frames).length;
    assert.ok(bytes <= 60, `${bytes} bytes`);
  });

  it("follow inputs whose schema comes from their zod shape", async () => {
    const match = await (await connection()).create(drift);
    await until(() => match.canMove);
    match.steer({ dx: 0.1, gear: 70_000, horn: true, lamp: "on" });
    await until(() => match.view!.shared.last);
    assert.deepEqual(match.view!.shared.last, { dx: 0.1, gear: 300, horn: true, lamp: "on" });
    match.leave();
  });

  it("refuse an input that is not flat when the game is defined", () => {
    const input = z.object({ aim: z.array(z.number()) });
    assert.throws(() => defineGame({ name: "deep", rules: { ...drift.rules, input } as any }), {
      message: 'defineGame("deep"): input.aim must be a number, a boolean or a string',
    });
  });

  it("end their match alone when one is not JSON", async () => {
    const other = await startedMatch(server.url, "ratio", 1);
    const { id, rooms } = await startedMatch(server.url, "ratio", 1);
    await rooms[0].request("move", { move: { add: 1 } });
    await until(() => rooms[0].state.outcome.reason === "aborted");
    assert.match(loggedFor(id), /shared\.parts\[0\] is Infinity/);
    await other.rooms[0].request("move", { move: { add: 2 } });
    assert.equal(other.rooms[0].state.phase, "playing");
  });

  it("abort their match if one fails on the last move, and store no result that nobody saw", async () => {
    const { id, rooms } = await startedMatch(server.url, "narrow", 1);
    await assert.rejects(rooms[0].request("move", { move: { add: 300 } }));
    await until(() => rooms[0].state.phase === "over");
    assert.match(loggedFor(id), /shared\.total is 300, which does not fit/);
    const { outcome } = await (await fetch(`${server.url}/api/matches/${id}`)).json();
    assert.deepEqual([outcome.reason, rooms[0].state.outcome.reason], ["aborted", "aborted"]);
    const replay = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    assert.equal(
      JSON.parse(replay.trim().split("\n").at(-1)!).shared.total,
      rooms[0].state.shared.total,
    );
  });

  it("end their match alone when the encoder throws", async () => {
    const other = await startedMatch(server.url, "narrow", 1);
    const { id, rooms } = await startedMatch(server.url, "narrow", 1);
    roomOf(id).venue.shown.serializer.applyPatches = () => assert.fail("planted in the encoder");
    void rooms[0].request("move", { move: { add: 1 } }).catch(() => {});
    await until(() => rooms[0].closed);
    assert.match(loggedFor(id), /planted in the encoder/);
    const { outcome } = await (await fetch(`${server.url}/api/matches/${id}`)).json();
    assert.equal(outcome.reason, "aborted");
    await other.rooms[0].request("move", { move: { add: 2 } });
    assert.equal(other.rooms[0].state.shared.total, 2);
  });
});
