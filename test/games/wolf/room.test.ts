import assert from "node:assert/strict";
import { mock } from "node:test";
import { openInputStream } from "../../../client/net/colyseus/input-stream.ts";
import { Driver } from "../../../match/driver.ts";
import { inputShapeOf } from "../../../rules/real-time/inputs.ts";
import { wolf } from "../../../games/wolf/game.ts";
import { turnBetween } from "../../../games/wolf/rules/angles.ts";
import { distanceBetween } from "../../../games/wolf/rules/geometry.ts";
import { readEnemies } from "../../../games/wolf/rules/sightings.ts";
import { PLAYER_SPEED } from "../../../games/wolf/rules/tuning.ts";
import type { Shared } from "../../../games/wolf/rules/world.ts";
import { holdCountdown } from "../../support/countdown.ts";
import { refusalOf, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { spawnServer, testServer, type TestServer } from "../../support/server.ts";
import { useHandTicks } from "../../support/ticks.ts";
import { until } from "../../support/until.ts";

/** Those of 200 ms. */
const BANKED_INPUTS = 6;

describe("a Wolf room", () => {
  const step = useHandTicks();
  let server: TestServer;
  afterEach(() => mock.reset());
  afterEach(() => server.stop());

  /** Plays two seconds, sending so many copies of an input each tick. */
  async function run(copies: number, input: object) {
    const options = { mapText: "0 900 900", practice: true };
    const { id, rooms } = await startedMatch(server.url, "wolf", 1, { options, seed: "1" });
    const [room] = rooms;
    const stream = openInputStream(room, inputShapeOf(wolf.rules));
    const me = room.state.shared.players.get("0");
    const from = me.toJSON();
    const shots = new Set();
    for (let tick = 0; tick < 72; tick++) {
      // It idles at first, to fill its bank.
      for (let copy = 0; copy < copies && tick >= 12; copy++) stream.send(input);
      await new Promise((resolve) => room.ping(resolve));
      await step(id);
      if (tick % 12 === 11) await room.request("rename", { name: `At ${tick}` });
      shots.add(me.shot.firedAt);
    }
    const turned = turnBetween(from.angle, me.angle);
    return { moved: distanceBetween(from, me), turned, shots: shots.size - 1 };
  }

  it("lets no client outrun or outshoot an honest one", async () => {
    server = await testServer({ games: [wolf] });
    const honest = await run(1, { forward: 1, fire: true });
    assert.ok(Math.abs(honest.moved - 60 * PLAYER_SPEED) < 1 && honest.shots > 0);
    assert.deepEqual(await run(1, { forward: 1e9, fire: true }), honest);
    const tripled = await run(3, { forward: 1, fire: true });
    assert.ok(tripled.moved < honest.moved + BANKED_INPUTS * PLAYER_SPEED + 1);
    assert.ok(tripled.shots <= honest.shots);
    assert.ok((await run(1, { forward: 9, strafe: 9 })).moved < honest.moved + 1);
    assert.deepEqual(await run(1, { turn: -128 }), await run(1, { turn: -127 }));
  });

  it("sends the walls once, to a latecomer too, and refuses a bad map with its line", async () => {
    server = await testServer({ games: [wolf] });
    const options = { mapText: "1 300 300\n10 20 30 40" };
    const { id } = await startedMatch(server.url, "wolf", 1, { options });
    const guest = await sdkGuest(server.url);
    const late = await guest.joinById(id);
    await until(() => late.state.shared.players.size === 2);
    const maps = late.messages.filter(({ type }) => type === "fixed");
    assert.deepEqual(
      maps.map(({ body }) => body.walls),
      [[[10, 20, 30, 40]]],
    );
    const bad = { options: { mapText: "1 300 300\n10 20 wall 40" } };
    assert.match(await refusalOf(guest.create("wolf", bad)), /map:2: "wall" is not a number/);
  });

  it("loses no tick that was shown to SIGKILL, and keeps the seat and the world", async () => {
    const child = await spawnServer();
    const options = { enemies: 20, practice: true };
    const { id, guests, rooms } = await startedMatch(child.url, "wolf", 1, { options });
    const stream = openInputStream(rooms[0], inputShapeOf(wolf.rules));
    const seen = new Map<number, Shared>();
    rooms[0].onStateChange(({ shared }) => {
      seen.set(shared.tick, shared.toJSON());
      stream.send({ forward: 1, turn: 40 });
    });
    await until(() => rooms[0].state.shared.tick > 55);
    await child.stop("SIGKILL");
    await until(() => rooms[0].closed);

    const { send } = Driver.prototype;
    mock.method(Driver.prototype, "send", function (this: Driver, event) {
      if (event.type === "open") holdCountdown(this.match);
      send.call(this, event);
    });
    server = await testServer({ games: [wolf], data: child.data, port: child.port });
    const { state } = (await until(() => guests[0].joinById(id).catch(() => undefined)))!;
    const lost = Math.max(...seen.keys()) - state.shared.tick;
    assert.ok(lost <= 0, `${lost} ticks were lost`);
    assert.deepEqual([state.seats.length, state.phase], [1, "playing"]);
    assert.ok(state.deadline > 0);
    // The client was sent only some of the ticks.
    const gapTo = (tick: number) => Math.abs(tick - state.shared.tick);
    const [nearest] = [...seen.keys()].sort((a, b) => gapTo(a) - gapTo(b));
    const enemies = readEnemies(state.shared.toJSON());
    readEnemies(seen.get(nearest)!).forEach((enemy, index) => {
      assert.ok(distanceBetween(enemy, enemies[index]) <= 3 * gapTo(nearest));
    });
  });
});
