import assert from "node:assert/strict";
import { schema, t } from "@colyseus/schema";
import { throughJson } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { localMatch } from "../../rules/local-match.ts";
import { jumble } from "../support/games.ts";
import { roomOf, useServer } from "../support/rooms.ts";
import { sdkGuest, startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";
import { audience } from "./audience.ts";

function decoded({ state }, key: string) {
  return { shared: state.shared.toJSON(), own: state.own.get(key)?.toJSON() };
}

describe("a view with a schema", () => {
  const server = useServer();
  const complaints: unknown[] = [];
  const { warn, error } = console;
  beforeEach(() => void (console.warn = console.error = (...parts) => complaints.push(parts)));
  afterEach(() => {
    Object.assign(console, { warn, error });
    assert.deepEqual(complaints.splice(0), []);
  });

  /** Several moves share a patch while seats join, refresh and leave. Returns the patches checked. */
  async function jumbleMatch(seed: number) {
    const random = seededRandom("mirror", seed);
    const { id, guests, rooms } = await startedMatch(server.url, "jumble", 2, { seed: `${seed}` });
    const watcher = await sdkGuest(server.url);
    const { machine } = roomOf(id).driver.match;
    // The views at each patch, by the count of stirs left and of seats.
    const shown = new Map();
    const stamp = (shared, seats) => `${shared.stirs} ${seats.map(({ out }) => +!!out).join("")}`;
    const record = () => {
      const { seats, world } = machine.state;
      const viewers = [...seats.keys(), "spectator"];
      const views = viewers.map((viewer) => [viewer, throughJson(machine.view(viewer))]);
      shown.set(stamp(world, seats), Object.fromEntries(views));
    };
    const apply = machine.apply.bind(machine);
    machine.apply = (step) => [apply(step), record()][0];
    record();

    const seen: unknown[][] = [];
    const follow = (room, key) => {
      const look = () => {
        const expected = shown.get(stamp(room.state.shared, [...room.state.seats]))[key];
        seen.push([decoded(room, key), expected]);
        assert.deepEqual([...room.state.own.keys()], [key]);
      };
      room.onStateChange(look);
      look();
      return room;
    };
    rooms.forEach((room, seat) => follow(room, String(seat)));

    const stir = (room) => room.request("move", { move: { changes: 1 + random.int(20) } });
    for (let round = 0; round < 12; round++) {
      const moves = Array.from({ length: 1 + random.int(4) }, () => stir(random.pick(rooms)));
      if (round === 3) rooms.push(follow(await (await sdkGuest(server.url)).joinById(id), "2"));
      if (round === 5) follow(await watcher.joinById(id, { spectate: true }), "spectator");
      await Promise.all(moves);
      if (round === 7) {
        const move = stir(rooms[1]);
        rooms[0] = follow(await guests[0].joinById(id), "0");
        await move;
      }
      if (round === 9) await rooms.pop()!.request("resign");
    }
    for (const [actual, expected] of seen) assert.deepEqual(actual, expected, `seed ${seed}`);
    return seen.length;
  }

  it("gives every client an own map from the lobby on, and fills that same map", async () => {
    const player = await (await sdkGuest(server.url)).create("jumble");
    const other = await (await sdkGuest(server.url)).joinById(player.roomId);
    const maps = [player.state.own, other.state.own];
    const keys = () => maps.map((own) => [...own.keys()]);
    assert.deepEqual(keys(), [[], []]);
    await player.request("start");
    await until(() => player.state.started && other.state.started);
    assert.deepEqual(keys(), [["0"], ["1"]]);
  });

  it("keeps each client's decoded state equal to its view after every patch", async () => {
    const checked = await Promise.all(Array.from({ length: 30 }, (_, seed) => jumbleMatch(seed)));
    assert.ok(Math.min(...checked) > 30, String(checked));
  });

  it("gives a client whose socket is slow the same state as the others", async () => {
    const settings = { seed: "slow", options: { padding: 60_000 } };
    const { id, rooms } = await startedMatch(server.url, "jumble", 2, settings);
    const local = localMatch(jumble, { ...settings, seats: 2 });
    const sent = roomOf(id).driver.match.visitors[1].client.ref as any;
    const expected: unknown[] = [];
    const seen: unknown[] = [];
    rooms[1].onStateChange(() => seen.push(decoded(rooms[1], "1")));

    // A corked stream keeps what it is given, as one does whose peer has stopped reading.
    sent._socket.cork();
    for (let move = 0; move < 20; move++) {
      await rooms[0].request("move", { move: { changes: 20 } });
      local.move(0, { changes: 20 });
      expected.push(local.view(1));
    }
    assert.ok(sent.bufferedAmount > 1_000_000);
    sent._socket.uncork();
    await until(() => seen.length === expected.length);
    assert.deepEqual(seen, expected);
  });

  it("copies only declared fields, and names a value that would wrap", () => {
    const Row = schema({ cells: t.array("uint8") }, "Row");
    const room = audience({ shared: schema({ rows: t.array(Row) }, "Grid") });
    const client = room.join(0);
    room.show({ rows: [{ cells: [1], deck: [7] }], secret: 1 });
    assert.deepEqual(client.state.shared.toJSON(), { rows: [{ cells: [1] }] });
    assert.throws(() => room.show({ rows: [{ cells: [1, 300] }] }), {
      message: "shared.rows[0].cells[1] is 300, which does not fit its schema (uint8)",
    });
  });

  it("rounds a quantized field as the library does", () => {
    const Dial = schema({ turn: t.quantized({ min: 0, max: 1, bits: 8 }), next: t.uint8() });
    const room = audience({ shared: Dial });
    const client = room.join(0);
    for (const turn of [0.3, 0.7]) {
      room.show({ turn, next: 7 });
      const expected = { turn: new Dial({ turn }).turn, next: 7 };
      assert.deepEqual([client.view().shared, room.read(0).shared], [expected, expected]);
    }
  });

  it("gives a client whose eyes change the new view, and keeps a seat's beside the spectators'", () => {
    const room = audience();
    const client = room.join(0);
    const own = { 0: { a: [{}] }, 1: [[1], { b: 2 }], spectator: { c: { d: [] } } };
    const keys = ([0, 1, "spectator", 1] as const).map((eyes) => {
      client.become(eyes);
      room.show({}, own);
      assert.deepEqual(client.view().own, own[eyes]);
      return [...client.state.own.keys()].join();
    });
    assert.deepEqual(keys, ["0", "1", "1,spectator", "1"]);
  });

  it("tells a client alone whether it can undo, in two bytes", () => {
    const room = audience();
    const [mover, other] = [room.join(0), room.join(1)];
    room.show({});
    mover.become(0, { undo: "consent" });
    room.show({});
    assert.deepEqual([mover.state.undo, mover.frames[1].length], [2, 3]);
    assert.deepEqual([other.state.undo, other.frames.length], [0, 1]);
  });

  it("compares all of an `appendOnly` array that an undo or a new life may rewrite", () => {
    const List = schema({ list: t.array("uint8") }, "List");
    const rewritten = (traits: object) => {
      const room = audience({ shared: List, own: List, appendOnly: ["list"] }, traits);
      const { view } = room.join(0);
      for (const list of [[1], [2, 3]]) room.show({ list }, { 0: { list } });
      return [view().shared.list.join(), view().own.list.join()];
    };
    assert.deepEqual(rewritten({}), ["1,3", "1,3"]);
    assert.deepEqual(rewritten({ undo: true }), ["2,3", "2,3"]);
    assert.deepEqual(rewritten({ arena: true }), ["1,3", "2,3"]);
  });

  it("shows a seat's next player no trace of the last one's view", () => {
    const framesAfter = (x: number) => {
      const room = audience();
      room.envelope.seats = [{ player: "ann" } as any];
      const first = room.join(0);
      room.show({}, { 0: { x } });
      first.leave();
      room.envelope.seats = [{ player: "bob" } as any];
      const { frames } = room.join(0);
      room.show({}, { 0: { x: 1000 } });
      return frames;
    };
    assert.deepEqual(framesAfter(990), framesAfter(1010));
  });
});
