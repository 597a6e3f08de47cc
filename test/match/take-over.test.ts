import assert from "node:assert/strict";
import { defineGame, flowRules } from "../../rooms/index.ts";
import { isRated } from "../../match/roster.ts";
import { virtualServer } from "../support/virtual.ts";

/** Each of three says a word of their own, twice. */
const words = defineGame({
  name: "words",
  rules: flowRules({
    seats: 3,
    setup: () => ({ said: [] as string[] }),
    shared: (world) => world,
    own: (_world, seat) => ({ word: `word ${seat}` }),
    *round(world, match) {
      for (const seat of [...match.seats, ...match.seats]) {
        const loud = yield* match.ask(seat, "say", { choices: () => [true, false] });
        world.said.push(`${match.name(seat)} ${loud}`);
      }
      return { winners: [0] };
    },
  }),
  pace: "live",
  bot: { move: () => ({ answer: false }), paceMs: 1000 },
});

describe("a friend who finds no free seat", () => {
  async function withBots(settings = {}) {
    const server = virtualServer();
    const host = await server.guest("Host").create(words, settings);
    for (const level of ["easy", "hard"]) await host.request("addBot", { level });
    const match = () => server.matchOf(host.roomId);
    const seats = () => match().machine.state.seats.map(({ name, bot }) => bot ?? name);
    return { server, host, match, seats };
  }

  it("takes the newest bot's in a full lobby, which is rated once no bot is left", async () => {
    const { server, host, match, seats } = await withBots({ page: "loading" });
    await server.guest("Ann").joinById(host.roomId);
    assert.deepEqual([seats(), match().machine.state.phase], [["Host", "easy", "Ann"], "lobby"]);
    await server.guest("Ben").joinById(host.roomId);
    assert.ok(isRated(match()));
    await assert.rejects(server.guest("Cat").joinById(host.roomId), /The match is full/);
  });

  it("takes it in mid-turn, where the bot moves no more, and the match stays unrated", async () => {
    const { server, host, match, seats } = await withBots();
    await host.request("move", { move: { answer: true } });
    await server.until(() => match().machine.state.wait!.seats[0] === 2);
    await server.guest("Eye").joinById(host.roomId, { spectate: true });
    assert.deepEqual(seats(), ["Host", "easy", "hard"]);
    const ann = server.guest("Ann");
    await ann.joinById(host.roomId);
    await server.guest("Ben").joinById(host.roomId);
    await server.time.pass(5000);
    const said = () => (match().machine.state.world as any).said;
    const before = [...said()];
    assert.deepEqual([seats(), before.length], [["Host", "Ben", "Ann"], 2]);

    await server.restart();
    const back = await ann.joinById(host.roomId);
    assert.deepEqual(match().machine.view(2)!.own, { word: "word 2" });
    await back.request("move", { move: { answer: true } });
    assert.deepEqual([said().slice(0, -1), isRated(match())], [before, false]);
  });
});
