import assert from "node:assert/strict";
import { Protocol } from "@colyseus/sdk";
import { seededRandom } from "../../rules/fairness.ts";
import { checkReplay } from "../../rules/replay/check.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { race } from "../support/games.ts";
import { useServer } from "../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";

describe("game code that throws", () => {
  const server = useServer();

  async function assertAborted(room, fault: string) {
    await until(() => room.state.phase === "over");
    const { winners, reason } = room.state.outcome.toJSON();
    assert.deepEqual([winners, reason, room.state.rated], [[], "aborted", false]);
    const line = server.logs.find((each) => each.includes(room.roomId) && each.includes("planted"));
    assert.match(line!, new RegExp(`planted in ${fault}`));
    const file = await (await fetch(`${server.url}/api/matches/${room.roomId}/replay`)).text();
    const findings = checkReplay(race.rules, parseReplayFile(file));
    assert.deepEqual(
      findings.filter(({ passed }) => !passed),
      [],
    );
  }

  for (const [fault, total] of [
    ["setup"],
    ["play", 1],
    ["next", 1],
    ["refuse", 2],
    ["shared", 1],
  ]) {
    it(`in ${fault}() ends that match alone, and its players see why`, async () => {
      const other = await startedMatch(server.url, "race", 2);
      const { rooms } = await startedMatch(server.url, "race", 2, { options: { fault } });
      for (const seat of [0, 1, 0]) {
        await rooms[seat].request("move", { move: { add: 1 } }).catch(() => {});
      }
      for (const room of rooms) await assertAborted(room, fault);
      assert.equal(rooms[0].state.shared.total, total);
      await other.rooms[0].request("move", { move: { add: 1 } });
    });
  }

  it("in a deadline ends the match with the world from before it", async () => {
    const { rooms } = await startedMatch(server.url, "race", 2, {
      options: { fault: "timeout", ms: 10 },
    });
    await assertAborted(rooms[0], "timeout");
    assert.equal(rooms[0].state.shared.total, 1);
  });

  it("in a bot ends the match", async () => {
    const room = await (await sdkGuest(server.url)).create("race", { options: { fault: "bot" } });
    await room.request("addBot", {});
    await room.request("move", { move: { add: 2 } });
    await assertAborted(room, "bot");
  });

  it("in a rated match changes no rating", async () => {
    const { guests, rooms } = await startedMatch(server.url, "race", 2);
    assert.equal(rooms[0].state.rated, true);
    const { play } = race.rules;
    race.rules.play = () => assert.fail("planted in play");
    try {
      await rooms[0].request("move", { move: { add: 1 } });
      await assertAborted(rooms[0], "play");
    } finally {
      race.rules.play = play;
    }
    for (const { id } of guests) assert.deepEqual(await server.service.store.rankingsOf(id), []);
  });
});

describe("a malformed frame", () => {
  const server = useServer();
  const { ROOM_DATA, ROOM_REQUEST, ROOM_INPUT_RELIABLE, ROOM_INPUT_UNRELIABLE } = Protocol;
  const move = [0xa4, ...Buffer.from("move")];

  for (const [what, frame] of Object.entries({
    empty: [],
    "of an unknown kind": [0x1f, 1, 2],
    "cut off in its type": [ROOM_DATA, 0xa9, 0x6d],
    "whose type is not text": [ROOM_REQUEST, 1, 0xa2, 0xbf, 0xbf],
    "cut off in its body": [ROOM_DATA, ...move, 0x82, 0xa4, 0x6d],
    "that claims four billion items": [ROOM_DATA, ...move, 0xdd, 255, 255, 255, 255],
    "of inputs in a turn-based game": [ROOM_INPUT_UNRELIABLE, 255, 255, 255, 255],
    "over 4,096 bytes": [ROOM_DATA, ...move, ...Buffer.alloc(5000)],
    "of JSON text": '{"type":"move"',
  })) {
    it(`${what} closes its socket, and the seat and the match carry on`, async () => {
      const { id, guests, rooms } = await startedMatch(server.url, "race", 2);
      rooms[0].connection.send(typeof frame === "string" ? frame : Uint8Array.from(frame));
      await until(() => rooms[0].closed);
      await (await guests[0].joinById(id)).request("move", { move: { add: 2 } });
      await until(() => rooms[1].state.shared.total === 2);
    });
  }

  it("of seeded random bytes never changes or ends a match", async () => {
    const random = seededRandom("frames");
    const { id, guests, rooms } = await startedMatch(server.url, "race", 2);
    for (let batch = 0; batch < 25; batch++) {
      const room = await guests[0].joinById(id);
      for (let count = 0; count < 4; count++) {
        const noise = Array.from({ length: random.int(24) }, () => random.int(256));
        const start = random.pick([
          [ROOM_REQUEST, 1, ...move],
          [ROOM_REQUEST],
          [ROOM_INPUT_RELIABLE],
        ]);
        room.connection.send(Uint8Array.from([...start, ...noise]));
      }
      await room.request("hello").catch(() => {});
    }
    assert.equal(
      await refusalOf(rooms[1].request("move", { move: { add: 1 } })),
      "It is not your turn.",
    );
    assert.deepEqual([rooms[1].state.phase, rooms[1].state.shared.total], ["playing", 0]);
  });

  it("is not what a request of an unknown type is: that is refused", async () => {
    const { rooms } = await startedMatch(server.url, "race", 2);
    for (const type of ["dance", "constructor", "__proto__"]) {
      assert.match(await refusalOf(rooms[0].request(type, {})), new RegExp(type));
    }
    await rooms[0].request("move", { move: { add: 1 } });
  });
});
