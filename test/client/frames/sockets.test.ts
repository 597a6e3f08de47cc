import assert from "node:assert/strict";
import { connect, type LiveMatch } from "../../../client/index.ts";
import { nuggets } from "../../../games/nuggets/game.ts";
import { defineGame, tickRules, z } from "../../../rooms/index.ts";
import { roomOf } from "../../support/rooms.ts";
import { runCli, testServer, type TestServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

function run(runner, { dx, jump }) {
  runner.x += 5 * dx;
  if (jump) runner.jumps++;
}

const line = defineGame({
  name: "line",
  rules: tickRules({
    seats: () => ({ min: 1, max: 3 }),
    input: z.object({ dx: z.number().min(-1).max(1).default(0), jump: z.boolean().optional() }),
    setup: () => ({ runners: [] as { x: number; jumps: number }[] }),
    join: ({ runners }) => void runners.push({ x: 0, jumps: 0 }),
    shared: (world) => world,
    step({ runners }, inputs, { seats }) {
      for (const seat of seats) for (const input of inputs[seat] ?? []) run(runners[seat], input);
    },
    predict: ({ shared }, seat, input) => run(shared.runners[seat], input),
  }),
  smooth: ["shared.runners.*.x"],
});

const aiming = defineGame({
  name: "aiming",
  rules: tickRules({
    seats: () => ({ min: 1, max: 2 }),
    input: z.object({ aim: z.number().min(-1).max(1).optional() }),
    setup: () => ({ aim: "" }),
    shared: (world) => world,
    step(world, inputs) {
      for (const { aim } of inputs[0] ?? []) world.aim = String(aim);
    },
  }),
});

describe("frames over real sockets, with added latency", () => {
  const settings = { games: [line, aiming, nuggets], latency: 150, jitter: 20 };
  let server: TestServer;
  let data: string;
  const matches: LiveMatch<any>[] = [];
  beforeEach(async () => (server = await testServer({ ...settings, data: (data = tempFolder()) })));
  afterEach(() => {
    for (const match of matches.splice(0)) match.leave();
    return server.stop();
  });

  const guest = async () => connect({ url: server.url, token: (await server.issueGuest()).token });
  const drawn = (match, seat = 0) => match.frame().shared.runners[seat];
  async function started(game, options = {}) {
    const match = await (await guest()).create(game, { options });
    matches.push(match);
    await match.hosting!.start();
    await until(() => match.canMove);
    return match as LiveMatch<any>;
  }

  it("show inputs before the server has them, and let an optional field lapse", async () => {
    const match = await started(line);
    assert.ok((await match.ping())! >= 105);
    const inputs = [{ dx: 1, jump: true }, { dx: 9 }];
    const predicted: unknown[] = [];
    let last = 0;
    match.steer({ dx: 0 }, (idle, { serial, view }) => {
      if (inputs.length > 0) last = serial;
      predicted.push(structuredClone(view.shared.runners[0]));
      return inputs.shift() ?? idle;
    });
    match.frame(performance.now() + 110);
    assert.deepEqual(predicted.slice(1, 3), [
      { x: 5, jumps: 1 },
      { x: 10, jumps: 1 },
    ]);
    assert.deepEqual(drawn(match), { x: 10, jumps: 1 });
    assert.deepEqual(match.view!.shared.runners, [{ x: 0, jumps: 0 }]);
    await until(() => match.inputs!.confirmed >= last);
    assert.deepEqual(match.view!.shared.runners, [{ x: 10, jumps: 1 }]);
    assert.deepEqual(drawn(match), { x: 10, jumps: 1 });
  });

  it("leave out an optional axis that the player leaves out", async () => {
    const match = await started(aiming);
    for (const input of [{}, { aim: 1 }, {}]) {
      match.steer(input);
      await until(() => match.view!.shared.aim === String(input.aim), 10_000);
    }
  });

  it("go on steering through a change of server, and serve a latecomer and a spectator", async () => {
    const match = await started(line);
    // No frame is drawn yet, so the timer sends these.
    match.steer({ dx: 1 });
    await until(() => match.view!.shared.runners[0].x > 20);
    await server.stop();
    await until(() => match.link === "reconnecting");
    assert.equal(drawn(match).x, drawn(match).x);
    server = await testServer({ ...settings, data, port: server.port });
    await until(() => match.link === "online");
    const resumedAt = match.view!.shared.runners[0].x;
    const late = await (await guest()).join(line, match.id);
    const watcher = await (await guest()).join(line, match.id, { spectate: true });
    matches.push(late, watcher);
    await until(() => late.seat === 1 && late.canMove);
    late.steer({ dx: -1 });
    await until(() => drawn(late, 1).x < late.view!.shared.runners[1].x);
    await until(() => drawn(watcher).x > resumedAt + 30 && drawn(watcher, 1).x < -30);
    await until(() => drawn(watcher).x % 5 !== 0);

    for (const each of [match, late]) each.steer({});
    const { runners } = roomOf(match.id).driver.match.machine.state.world as any;
    const agrees = (each) =>
      [0, 1].every((seat) => Math.abs(drawn(each, seat).x - runners[seat].x) < 1e-6);
    await until(() => matches.every(agrees));
  });

  it("show a turn-based move from its call on, and exactly once", async () => {
    const match = await started(nuggets, { mapText: `${".".repeat(400)}\n` });
    const place = () => match.frame()!.own.places[0];
    const from = place();
    const [key, to] = from < 200 ? ["l", from + 3] : ["h", from - 3];
    const answers = [1, 2, 3].map(() => match.move({ key }));
    const seen = new Set([place()]);
    match.onChange(() => seen.add(place()));
    assert.equal(match.view!.own.places[0], from);
    await Promise.all(answers.map((answer) => answer.then(() => seen.add(place()))));
    assert.deepEqual([...seen], [to]);
    assert.throws(() => match.steer({}), /takes moves/);
  });

  it("are refused latency outside development", async () => {
    const run = await runCli(["serve", "--latency", "150"]);
    assert.match(run.stderr, /--latency and --jitter .* need --dev/);
  });
});
