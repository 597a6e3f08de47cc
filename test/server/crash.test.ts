import assert from "node:assert/strict";
import { connect, newGuest } from "../../client/net/connection.ts";
import { jumble, race } from "../support/games.ts";
import { holdCommits } from "../support/rooms.ts";
import { sdkGuest, startedMatch } from "../support/sdk.ts";
import { spawnServer, testServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const GAMES = new URL("../support/games.ts", import.meta.url).pathname;
const flags = ["--no-rate-limits", "--game", GAMES];
const GOAL = 1_000_000;

async function journaledMoves(url: string, id: string) {
  const text = await (await fetch(`${url}/api/matches/${id}/replay`)).text();
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  return lines.filter(({ type }) => type === "move");
}

/** Plays until the server goes, and notes what was acknowledged, shown and left in doubt. */
async function busyMatch(url: string) {
  const match = await startedMatch(url, "race", 2, { options: { goal: GOAL } });
  const told = { ...match, acknowledged: 0, shown: 0, play };
  for (const room of match.rooms) {
    room.onStateChange(({ shared }) => (told.shown = Math.max(told.shown, shared.total)));
  }
  async function play() {
    for (; ; told.acknowledged++) {
      const id = told.acknowledged;
      await match.rooms[id % 2].request("move", { move: { add: 1 }, id });
    }
  }
  return told;
}

describe("a server that stops", () => {
  for (const [signal, count] of [
    ["SIGKILL", 60],
    ["SIGTERM", 10],
  ] as const) {
    it(`by ${signal}, amid ${count} busy matches, keeps each told move once and resumes all`, async () => {
      const first = await spawnServer({ flags });
      const matches = await Promise.all(Array.from({ length: count }, () => busyMatch(first.url)));
      const playing = Promise.allSettled(matches.map(({ play }) => play()));
      await until(() => matches.every(({ acknowledged }) => acknowledged >= 10));
      assert.equal(await first.stop(signal), signal === "SIGTERM" ? 0 : null);
      await playing;

      const second = await first.again();
      await Promise.all(
        matches.map(async ({ id, guests, acknowledged, shown }) => {
          const rooms = await Promise.all(guests.map((guest) => guest.joinById(id)));
          assert.ok(rooms[0].state.shared.total >= Math.max(acknowledged, shown));
          // The last that counted and the one in doubt are sent again, and then a new one.
          for (const move of [acknowledged - 1, acknowledged, acknowledged + 1]) {
            await rooms[move % 2].request("move", { move: { add: 1 }, id: move });
          }
          await rooms[0].request("resign");
          const ids = (await journaledMoves(second.url, id)).map((move) => move.id);
          assert.deepEqual(ids, [...Array(acknowledged + 2).keys()]);
        }),
      );
      await second.stop();
    });
  }

  it("while the store is slow keeps every acknowledged move", async () => {
    const settings = { games: [race], data: tempFolder() };
    const first = await testServer(settings);
    const { id, rooms } = await startedMatch(first.url, "race", 2);
    const gate = holdCommits(first);
    const move = rooms[0].request("move", { move: { add: 3 } });
    await until(() => gate.held > 0);
    const stopping = first.stop();
    await rooms[1].request("hello");
    gate.release();
    await Promise.all([move, stopping]);

    const second = await testServer(settings);
    try {
      const watcher = await (await sdkGuest(second.url)).joinById(id, { spectate: true });
      assert.equal(watcher.state.shared.total, 3);
    } finally {
      await second.stop();
    }
  });

  it("is found again by the client library, whose unanswered moves count once", async () => {
    const first = await spawnServer({ flags });
    const connection = connect({ url: first.url, token: (await newGuest(first.url)).token });
    const [match, lobby] = [await connection.create(jumble), await connection.create(race)];
    await match.hosting!.start();
    await until(() => match.canMove);
    // Past a snapshot, so that recovery starts from one.
    for (let batch = 0; batch < 7; batch++) {
      await Promise.all(Array.from({ length: 50 }, () => match.move({ changes: 5 })));
    }
    const moves = Array.from({ length: 40 }, () => match.move({ changes: 5 }));
    await first.stop("SIGKILL");
    await until(() => match.link === "reconnecting");
    moves.push(match.move({ changes: 5 }));

    const second = await first.again();
    assert.deepEqual(new Set(await Promise.all(moves)), new Set([undefined]));
    assert.equal(match.view!.shared.stirs, GOAL - 391);
    await until(() => lobby.link === "online");
    assert.deepEqual([lobby.phase, lobby.seat], ["lobby", 0]);
    for (const each of [match, lobby]) each.leave();
    await second.stop();
  });
});
