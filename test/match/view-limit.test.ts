import assert from "node:assert/strict";
import { defineGame, turnRules, z } from "../../rooms/index.ts";
import { virtualServer } from "../support/virtual.ts";

const wall = defineGame({
  name: "wall",
  rules: turnRules({
    seats: 2,
    move: z.int().min(0),
    setup: () => ({ lines: [] as string[] }),
    shared: (world) => world,
    play: (world, _seat, length) => void world.lines.push("x".repeat(length)),
    next: () => ({ wait: "anyone" }),
  }),
});

describe("a move that would take a view past its limit", () => {
  it("is refused alone, among others of the same batch, and the match goes on", async () => {
    const server = virtualServer();
    const { id, rooms } = await server.startedMatch(wall, 2);
    for (let count = 0; count < 4; count++) await rooms[0].request("move", { move: 60_000 });
    const asked = [1, 60_000, 2].map((move, index) => rooms[index % 2].ask("move", { move }));
    const replies = await server.settled(Promise.all(asked));
    assert.deepEqual(
      replies.map((reply) => reply!.refusal?.code),
      [undefined, "tooLarge", undefined],
    );
    assert.deepEqual(rooms[1].view.shared.lines.slice(4), ["x", "xx"]);
    assert.deepEqual([rooms[1].state.phase, server.errors], ["playing", []]);
    assert.equal(server.entriesOf(id).filter(({ type }) => type === "move").length, 6);
  });
});
