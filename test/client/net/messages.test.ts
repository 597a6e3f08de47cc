import assert from "node:assert/strict";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { defineGame, turnRules, z } from "../../../rooms/index.ts";
import { roomOf, useServer } from "../../support/rooms.ts";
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

describe("what a client is sent beside its patches", () => {
  const server = useServer({ games: [atlas], limits: { backlogBytes: 10_000 } });
  const open: any[] = [];
  afterEach(() => open.splice(0).forEach((match) => match.leave()));

  const person = async () =>
    connect({ url: server.url, token: (await newGuest(server.url)).token });
  const clientOf = ({ id }): any => roomOf(id).driver.match.visitors[0].client;

  async function begin(game) {
    const match: any = await (await person()).create(game);
    open.push(match);
    await until(() => match.canMove);
    return match;
  }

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
