import assert from "node:assert/strict";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { defineGame, turnRules, z } from "../../../rooms/index.ts";
import { roomOf, useServer } from "../../support/rooms.ts";
import { startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";

function counting(name: string, rules: object) {
  return defineGame({
    name,
    rules: turnRules({
      seats: 1,
      move: z.string(),
      setup: () => ({ count: 0 }),
      shared: (world) => ({ ...world }),
      play: (world) => void world.count++,
      next: () => ({ wait: "anyone" }),
      ...rules,
    }),
  });
}

const atlas = counting("atlas", {
  fixed: () => "x".repeat(50_000),
  play(world, _seat, _move, match) {
    world.count++;
    match.emit({ type: "page", text: "x".repeat(50_000) });
  },
});

const cards = counting("cards", {
  seats: () => ({ min: 1, max: 2 }),
  setup: () => ({ count: 0, up: [0, 0] }),
  shared: ({ count }) => ({ count }),
  own: ({ up }, seat) => ({ up: up[seat] }),
  join(world, seat, match) {
    world.up[seat] = 1;
    match.show("deal");
    world.up[seat] = 0;
  },
  play(world, seat, move, match) {
    if (move !== "peek") return void world.count++;
    world.up[seat] = 7;
    match.show("peek");
    world.up[seat] = 0;
  },
});

const WORDS = Object.fromEntries(Array.from({ length: 0x10000 }, (_, index) => [`w${index}`, 1]));

const lexicon = counting("lexicon", {
  fixed: () => ({ lists: [WORDS] }),
  shared: ({ count }) => (count === 1 ? WORDS : {}),
  play(world, _seat, _move, match) {
    world.count = 1;
    match.show("words");
    world.count = 2;
    match.emit({ type: "words", words: WORDS });
  },
});

describe("what a client is sent beside its patches", () => {
  const server = useServer({ games: [atlas, cards, lexicon], limits: { backlogBytes: 10_000 } });
  const open: any[] = [];
  afterEach(() => open.splice(0).forEach((match) => match.leave()));

  const person = async () =>
    connect({ url: server.url, token: (await newGuest(server.url)).token });
  const clientOf = ({ id }): any => roomOf(id).driver.match.visitors[0].client;

  async function begin(game) {
    const match: any = await (await person()).create(game);
    open.push(match);
    if (game === cards) await match.hosting.start();
    await until(() => match.canMove);
    return match;
  }

  function labelsOf(match) {
    const labels: unknown[] = [];
    match.onStep(({ label }) => void labels.push(label));
    return labels;
  }

  it("has steps that play at once, though they end in the same view", async () => {
    const match = await begin(cards);
    const labels = labelsOf(match);
    await match.move("peek");
    assert.deepEqual(labels, ["peek", undefined]);
  });

  it("has an empty patch only for the socket that got steps", async () => {
    const { rooms } = await startedMatch(server.url, "cards", 2);
    for (const room of rooms) await room.request("hello");
    for (const room of rooms) room.frames.length = 0;
    for (const room of rooms) await room.request("move", { move: "peek" });
    for (const room of rooms) await room.request("hello");
    const emptyPatches = rooms.map(({ frames }) => frames.filter(({ length }) => length === 1));
    assert.deepEqual([emptyPatches[0].length, emptyPatches[1].length], [1, 1]);
  });

  it("has no steps from before a late joiner's greeting", async () => {
    const late = await (await person()).join(cards, (await begin(cards)).id);
    open.push(late);
    const labels = labelsOf(late);
    await late.move("count");
    assert.deepEqual(labels, [undefined]);
  });

  it("may have an object of more than 65,535 keys", async () => {
    const match = await begin(lexicon);
    const got = [match.view.fixed.lists[0]];
    match.onStep(({ label, to }) => void (label && got.push(to.shared)));
    match.onEvent(({ words }) => got.push(words));
    await match.move("look");
    assert.deepEqual(
      got.map((words) => Object.keys(words).length),
      [0x10000, 0x10000, 0x10000],
    );
  });

  it("may be larger than the backlog that a socket is allowed", async () => {
    const match = await begin(atlas);
    const client = clientOf(match);
    assert.equal(await match.move("turn"), undefined);
    assert.equal(match.view.fixed.length, 50_000);
    assert.ok(clientOf(match) === client);
  });

  it("is no backlog while one large part is on a slow link, but is once more piles up", async () => {
    const client = clientOf(await begin(atlas));
    // Nothing leaves a corked stream.
    client.ref._socket.cork();
    const isOpenAfter = async (bytes: number) => {
      client.send("event", "x".repeat(bytes));
      await new Promise(setImmediate);
      return client.ref.readyState === client.ref.OPEN;
    };
    for (const bytes of [100_000, 6000, 6000]) assert.ok(await isOpenAfter(bytes));
    assert.equal(await isOpenAfter(1), false);
  });
});
