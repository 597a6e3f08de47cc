import assert from "node:assert/strict";
import { endsAt, timeToStore } from "../../match/deadline.ts";
import { timeOf } from "../../match/match.ts";
import { sleep } from "../../match/services.ts";
import { banksAt } from "../../rules/waits/clock.ts";
import { scripted } from "../support/scripted.ts";
import { virtualServer } from "../support/virtual.ts";

/** Seats "a" and "b" are people, and the third is a bot if one is given. */
async function running(options, { bot, commitMs = 0, outage, absent }: any = {}) {
  const server = virtualServer({ think: () => sleep(server.time, 1000).then(() => "move") });
  const people = ["a", "b", ...(bot ? [] : ["c"])];
  const guests = people.map((name) => server.guest(name));
  const steps: any[] = guests.map(({ id, name }) => ({ type: "join", player: id, name }));
  if (bot) steps.push({ type: "join", player: "c", name: "c", bot: "easy" });
  steps.push({ type: "start" });
  const id = await server.create({ game: { ...scripted, bot }, options, steps });
  const lines = {};
  for (const { name, joinById } of guests) if (name !== absent) lines[name] = await joinById(id);
  Object.assign(server.health, { commitMs, outage });
  const match = () => server.matchOf(id);
  const move = (player, move) => void lines[player].ask("move", { move });
  return { ...server, match, move, world: () => match().machine.state.world as any };
}

describe("a match's waits", () => {
  const night = (wait, ms = 5000) => ({ waits: [{ wait, ms, secret: true }, { wait: [2] }] });

  it("keep a secret deadline where it is, however slowly a move is stored", async () => {
    const { time, match, move } = await running(night([0]), { commitMs: 800 });
    const ends = endsAt(match());
    move("a", "move");
    await time.pass(500);
    assert.equal(timeToStore(match(), time.now()), undefined);
    await time.pass(1500);
    assert.equal(endsAt(match()), ends);
  });

  it("excuse a secret deadline in an outage alike, whoever is awaited", async () => {
    for (const wait of [[0], [1]]) {
      const { time, world } = await running(night(wait), { outage: "redis", absent: "a" });
      await time.pass(6000);
      assert.equal(world().step, 0);
    }
  });

  it("give a bot the same pace after a secret wait, whether or not it was awaited in it", async () => {
    const bot = { searches: true, move: () => "move" };
    const logs = [];
    for (const wait of [[0], [2]]) {
      const { time, world } = await running(night(wait, 600), { bot });
      await time.pass(7000);
      logs.push(world().log);
    }
    assert.equal(logs[0].length, 1);
    assert.deepEqual(logs[1], logs[0]);
  });

  it("let a searching bot move in time amid a stream of anytime moves", async () => {
    const bot = { searches: true, move: () => "move" };
    const { time, move, world } = await running(
      { waits: [{ wait: [2], ms: 5000 }, { wait: [0] }] },
      { bot },
    );
    for (let count = 0; count < 20; count++) {
      move("a", "whisper");
      await time.pass(300);
    }
    assert.match(
      world().log.find((line) => line.startsWith("2")),
      /^2 move/,
    );
  });

  it("go on with the same banks after a crash, and end when one is empty", async () => {
    const options = {
      clock: { bankMs: 10_000, incrementMs: 1000 },
      waits: [{ wait: [0] }, { wait: [1] }],
    };
    const { time, match, move, restart, world } = await running(options);
    await time.pass(4000 - time.now());
    move("a", "move");
    await time.pass(3000);
    await restart(60_000);
    assert.deepEqual(banksAt(match().machine.state, timeOf(match())), [7000, 7000, 10_000]);
    await time.pass(6990);
    assert.equal(world().log.length, 1);
    await time.pass(20);
    assert.match(world().log[1], /^1 late at 1400\d$/);
  });
});
