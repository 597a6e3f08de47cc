import assert from "node:assert/strict";
import { schema, t } from "@colyseus/schema";
import { z } from "zod";
import { defineGame } from "../../match/game.ts";
import { turnRules } from "../../rules/contract.ts";
import { checkReplay } from "../../rules/replay/check.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { holdCommits, roomOf } from "../support/rooms.ts";
import { refusalOf, sdkAs, startedMatch } from "../support/sdk.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

function loop() {
  const node = { type: "loop", next: {} };
  node.next = node;
  return node;
}

const ACTS = {
  nothing() {},
  emitLoop: (_world, match) => match.emit(loop()),
  emitHuge: (_world, match) => match.emit({ type: "huge", size: 1n << 80n }),
  emitPile: (world, match) => match.emit({ type: "pile", pile: world.pile }),
  pileUp: (world) => world.pile.push("secret"),
  keepSet: (world) => (world.kept = new Set([1, 2])),
  keepLoop: (world) => (world.kept = loop()),
  countKept: (world) => (world.note = String(world.kept.size ?? world.kept.next.type)),
  showHuge: (world) => (world.note = "huge"),
  cutEmoji: (world) => (world.marks[(world.note = "a🙂".slice(0, 2))] = 1),
  scoreNaN: (world) => (world.end = "score"),
  winByName: (world) => (world.end = "name"),
  giveNumber: (world) => (world.end = "reason"),
};

const OUTCOMES = {
  score: { winners: [0], scores: { 0: NaN } },
  name: { winners: ["0"] },
  reason: { winners: [0], reason: 7 },
};

/** Each move names something careless for the rules to do. */
const careless = defineGame({
  name: "careless",
  rules: turnRules({
    seats: 1,
    move: z.object({ act: z.string(), extra: z.unknown().optional(), tree: z.json().optional() }),
    setup: () => ({ note: "", marks: {}, pile: [], moves: 0, end: "" }),
    shared: ({ note, marks, moves }) => ({ note: note === "huge" ? 1n : note, marks, moves }),
    refuse: () => null,
    play(world, _seat, { act }, match) {
      world.moves++;
      ACTS[act](world, match);
    },
    next: ({ end }) => OUTCOMES[end] ?? { wait: "anyone" },
  }),
  schema: {
    shared: schema({ note: t.string(), marks: t.map("uint8"), moves: t.uint32() }, "Careless"),
  },
});

describe("data that JSON or the wire cannot carry", () => {
  const data = tempFolder();
  let server: TestServer;
  const start = async () => (server = await testServer({ games: [careless], data }));
  before(() => start());
  after(() => server.stop());

  async function begin() {
    const { id, guests, rooms } = await startedMatch(server.url, "careless", 1);
    const act = (name: string, more = {}) =>
      rooms[0].request("move", { move: { act: name, ...more } });
    return { id, guest: guests[0], room: rooms[0], act };
  }

  async function assertReplays(id: string) {
    const file = await (await fetch(`${server.url}/api/matches/${id}/replay`)).text();
    const findings = checkReplay(careless.rules, parseReplayFile(file));
    assert.deepEqual(
      findings.filter(({ passed }) => !passed),
      [],
    );
  }

  it("in a move is refused, and the match goes on", async () => {
    const { id, room, act } = await begin();
    const tree = Array.from({ length: 400 }).reduce((inner) => [inner], 0);
    for (const [more, cause] of [
      [{ extra: 1n << 60n }, /extra is a bigint/],
      [{ extra: [NaN] }, /extra\[0\] is NaN/],
      [{ extra: new Date(0) }, /extra is an instance of Date/],
      [{ tree }, /nested too deeply/],
    ]) {
      assert.match(await refusalOf(act("nothing", more)), cause);
    }
    await act("nothing", { extra: JSON.parse('{"__proto__":"\\u0000","a":1e308,"b":"\\ud800"}') });
    assert.equal(room.state.shared.moves, 1);
    await room.request("resign");
    await assertReplays(id);
  });

  for (const name of ["emitLoop", "emitHuge", "showHuge", "scoreNaN", "winByName", "giveNumber"]) {
    it(`from the rules (${name}) aborts the match, and leaves a replay that checks`, async () => {
      const { id, room, act } = await begin();
      await act(name);
      await until(() => room.state.phase === "over", 10_000);
      assert.equal(room.state.outcome.reason, "aborted");
      await assertReplays(id);
    });
  }

  it("is not what an event turns into: it is sent as it was when emitted", async () => {
    const { id, room, act } = await begin();
    const gate = holdCommits(server);
    const moves = [act("nothing"), act("emitPile"), act("pileUp")];
    await until(() => roomOf(id).driver.match.visitors[0].waiting === 3);
    gate.release();
    await Promise.all(moves);
    assert.deepEqual(room.messages[0].body, { type: "pile", pile: [] });
  });

  it("in a view's text, as half an emoji, garbles nothing around it", async () => {
    const { room, act } = await begin();
    await act("cutEmoji");
    await act("nothing");
    const note = "a\ufffd";
    assert.deepEqual(room.state.shared.toJSON(), { note, marks: { [note]: 1 }, moves: 2 });
  });

  it("in the world is kept out of snapshots, so the match recovers as it was", async () => {
    const matches = [await begin(), await begin()];
    for (const [index, { act }] of matches.entries()) {
      await act(["keepSet", "keepLoop"][index]);
      for (let batch = 0; batch < 2; batch++) {
        await Promise.all(Array.from({ length: 160 }, () => act("nothing")));
      }
    }
    await server.stop();
    await start();
    for (const [index, { id, guest }] of matches.entries()) {
      const room = await sdkAs(server.url, guest).joinById(id);
      await room.request("move", { move: { act: "countKept" } });
      assert.equal(room.state.shared.note, ["2", "loop"][index]);
    }
  });
});
