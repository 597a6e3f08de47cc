import assert from "node:assert/strict";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { defineGame, tickRules, z } from "../../../rooms/index.ts";
import { race } from "../../support/games.ts";
import { useServer } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";

const dial = defineGame({
  name: "dial",
  rules: tickRules({
    seats: 1,
    input: z.object({
      turn: z.number().min(-1).max(1).default(0),
      press: z.boolean(),
      hand: z.enum(["left", "right"]),
    }),
    setup: () => ({ last: { turn: 0, press: false } }),
    shared: (world) => world,
    step(world, inputs) {
      for (const { turn, press } of inputs[0] ?? []) world.last = { turn, press };
    },
  }),
});

describe("a client that has only a game's name", () => {
  const server = useServer({ games: [race, dial] });
  const person = async () => connect({ url: server.url, ...(await newGuest(server.url)) });
  const open: { leave(): void }[] = [];
  afterEach(() => open.splice(0).forEach((match) => match.leave()));

  it("knows when it can move and how, and hears the rules' refusals", async () => {
    const first = await (await person()).create("race", { options: { goal: 4 } });
    const second = await (await person()).join("race", first.id);
    open.push(first, second);
    await until(() => first.canMove && second.view);
    const all = [{ add: 1 }, { add: 2 }, { add: 3 }];
    assert.deepEqual([first.moves(), second.canMove, second.moves()], [all, false, []]);
    assert.equal(await first.move({ add: 7 }), "Add 1, 2 or 3.");
    assert.equal(await first.move({ add: 3 }), undefined);
    assert.deepEqual([first.view!.shared.total, first.canMove, first.moves()], [3, false, []]);
    await until(() => second.canMove);
    await second.move(second.moves()[0]);
    assert.deepEqual([second.outcome!.winners, second.canMove], [[1], false]);
  });

  it("steers, with its inputs filled in and brought into range", async () => {
    const match = await (await person()).create("dial");
    open.push(match);
    await until(() => match.canMove);
    assert.throws(() => match.steer({ turn: 1 }), /lacks its hand/);
    match.steer({ turn: 9, press: true, hand: "left" });
    await until(() => match.view!.shared.last.press);
    assert.deepEqual(match.frame()!.shared.last, { turn: 1, press: true });
    match.steer({ hand: "right" });
    await until(() => match.view!.shared.last.turn === 0);
  });
});
