import assert from "node:assert/strict";
import { defineGame, tickRules, z } from "../../../rooms/index.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { ReplayPlayer } from "../../../rules/replay/player.ts";
import { virtualServer } from "../../support/virtual.ts";

const BARE = {
  seats: 1,
  input: z.object({}),
  setup: () => ({ ticks: 0, now: 0, marks: [] as string[] }),
  shared: (world) => world,
  step: (world, _inputs, { now }) => void Object.assign(world, { ticks: world.ticks + 1, now }),
};
const COMMANDS = {
  move: z.string(),
  moves: () => ["a", "b", "c"],
  refuse: ({ shared }, _seat, mark) => (shared.ticks > 4 && mark === "c" ? "Too late." : undefined),
  play: (world, _seat, mark) => void world.marks.push(`${mark}${world.ticks}`),
};
const rulesWith = (more: object): any => tickRules({ ...BARE, ...more } as any);

describe("commands", () => {
  it("count between the ticks where they were given, in a replay too, and take no time", () => {
    const rules = rulesWith({ ...COMMANDS, ticksPerSecond: 50 });
    const match: any = localMatch({ rules });
    for (const marks of ["", "ab", "", "c", ""]) {
      for (const mark of marks) assert.equal(match.move(0, mark), undefined);
      match.step();
    }
    assert.equal(match.move(0, "c"), "Too late.");
    for (const bad of ["d", 7]) assert.equal(typeof match.move(0, bad), "string");
    assert.deepEqual(match.world, { ticks: 5, now: 100, marks: ["a1", "b1", "c3"] });

    const player = new ReplayPlayer(rules, match.journal);
    let playedMs = 0;
    for (; player.position < player.length; player.step()) playedMs += player.delayMs;
    assert.deepEqual([player.state.world, playedMs], [match.world, 100]);
  });

  it("are refused by a game that has none", () => {
    assert.equal(typeof localMatch({ rules: rulesWith({}) }).move(0, "a"), "string");
  });
});

describe("ticksPerSecond", () => {
  for (const ticksPerSecond of [10, 120]) {
    it(`is how often a match steps, at ${ticksPerSecond}`, async () => {
      const server = virtualServer();
      const game = defineGame({ name: "clock", rules: rulesWith({ ticksPerSecond }) });
      const { id } = await server.startedMatch(game, 1);
      const world = await server.until(() => server.matchOf(id).machine.state.world as any);
      await server.until(() => world.ticks > 0);
      const [began, first] = [server.time.now(), world.ticks];
      await server.until(() => world.ticks >= first + 3 * ticksPerSecond);
      assert.ok(Math.abs(server.time.now() - began - 3000) < 10, `${server.time.now() - began}`);
    });
  }
});

describe("the ticks between two patches", () => {
  it("are played together, each with the inputs of its own moment, but not past a command", async () => {
    const server = virtualServer();
    const rules = rulesWith({
      ...COMMANDS,
      ticksPerSecond: 50,
      input: z.object({ at: z.number() }),
      step: (world, inputs) => void (world.ticks++, world.marks.push(inputs[0][0].at)),
    });
    const game = defineGame({ name: "clock", rules, patchesPerSecond: 10 });
    const { id, rooms } = await server.startedMatch(game, 1);
    server.rooms.get(id)!.venue.gather = () => ({ 0: [{ at: server.time.now(), lag: 0 }] });
    const world = await server.until(() => server.matchOf(id).machine.state.world as any);
    await server.until(() => world.ticks > 0);
    assert.equal(world.ticks, 5);
    const [first] = world.marks;
    await server.time.pass(50);
    await rooms[0].request("move", { move: "a" });
    const moments = world.marks.map((mark) => (mark === "a7" ? mark : mark - first));
    assert.deepEqual(moments, [0, 20, 40, 60, 80, 100, 120, "a7", 140]);
  });
});

describe("tickRules", () => {
  it("names each mistake", () => {
    const { move, play, refuse } = COMMANDS;
    for (const [more, message] of [
      ...[9, 121, 29.5].map((rate) => [{ ticksPerSecond: rate }, /whole number from 10 to 120/]),
      ...[{ move }, { play }, { refuse }].map((part) => [part, /both move and play/]),
      [{ arena: true }, /needs join/],
      [{ predict: "all" }, /as a function, or "step"/],
    ] as [object, RegExp][]) {
      assert.throws(() => rulesWith(more), message);
    }
    const ending = rulesWith({ arena: true, join() {}, step: () => ({ winners: [] }) });
    assert.throws(() => localMatch({ rules: ending }).step(), /an arena never ends/);
  });
});
