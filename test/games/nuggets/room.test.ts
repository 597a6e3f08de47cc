import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { matchMaker } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { nuggets } from "../../../games/nuggets/game.ts";
import { seededRandom } from "../../../rules/index.ts";
import { NOWHERE, pathOf, STEP_KEYS } from "../../../games/nuggets/rules/grid.ts";
import { groundOf } from "../../../games/nuggets/rules/world.ts";
import { localMatch } from "../../../rules/testing.ts";
import { refusalOf, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { testServer, type TestServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

const TWO_ROOMS = `
+--------+        +-+-+|+-+-+
|........|  ###   |.........|
|..+.....#### #####.........|
|........|        |.........|
+--------+        +-+-+|+-+-+
`;
const SECRET_WALL = "+-+-+|+-+-+";

const press = (room, key) => room.request("move", { move: { key } });
const machineOf = (id) => (matchMaker.getLocalRoomById(id) as any).driver.match.machine;
/** Once this resolves, every frame sent before it has arrived. */
const drained = (rooms) => Promise.all(rooms.map((room) => room.request("hello")));

describe("a Nuggets room", () => {
  let server: TestServer;
  before(async () => {
    const maps = tempFolder();
    writeFileSync(join(maps, "Cellar.TXT"), Buffer.from("\ufeff.....\r\n.....\r\n", "utf16le"));
    writeFileSync(join(maps, "._Cellar.txt"), "\0");
    writeFileSync(join(maps, "notes.txt"), "...\nto do");
    server = await testServer({ games: [nuggets], maps });
  });
  after(() => server.stop());

  it("sends the same bytes whatever the terrain, gold and players that a client has not seen", async () => {
    const options = { map: "secret-name", mapText: TWO_ROOMS };
    const seed = Array.from({ length: 50 }, (_, index) => String(index)).find((seed) => {
      const { players, cols } = localMatch(nuggets, { options, seed, seats: 2 }).world;
      return players[0].at % cols < 9 && players[1].at % cols > 18;
    });
    const [watcher, other] = [await sdkGuest(server.url), await sdkGuest(server.url)];

    async function bytesFor(variant: number) {
      const first = await watcher.create("nuggets", { options, seed });
      const hidden = await other.joinById(first.roomId);
      await first.request("start");
      const { world } = machineOf(first.roomId).state;
      const untouched = structuredClone(world);
      if (variant > 0) nuggets.rules.scramble!(world, 0, seededRandom(variant));
      if (variant > 0) assert.notDeepEqual(world.piles, untouched.piles);
      // Only the pickups of the watcher's own room stay as they were, since scores are public.
      world.piles.forEach((pile, index) => (pile.nuggets = untouched.piles[index].nuggets));

      const room = await watcher.joinById(first.roomId);
      const random = seededRandom("steps", variant);
      for (let step = 0; step < 4 + 3 * variant; step++) {
        const quiet = STEP_KEYS.filter((key) => {
          const [to] = pathOf(groundOf(world), world.players[1].at, key);
          return world.terrain[to] === "." && world.piles.every(({ at }) => at !== to);
        });
        if (quiet.length > 0) await press(hidden, random.pick(quiet));
      }
      assert.deepEqual([...room.state.own.keys()], ["0"]);
      assert.equal(room.state.own.get("0").places[1], NOWHERE);
      const text = Buffer.concat([...first.frames, ...room.frames]).toString("latin1");
      for (const secret of [SECRET_WALL, "secret-name", "####"])
        assert.ok(!text.includes(secret), secret);
      assert.ok(text.includes("+--------+"), "what it has seen is there to be found");

      await press(room, "k");
      const opened = Buffer.from(Float64Array.of(room.state.openedAt).buffer).toString("hex");
      const commitment = Buffer.from(room.state.commitment).toString("hex");
      // The first frame is the handshake, with the socket's own token.
      const frames = room.frames
        .map((frame) => frame.toString("hex"))
        .filter((hex) => !hex.startsWith("0a"));
      return frames.map((hex) => hex.replace(opened, "").replace(commitment, ""));
    }

    const plain = await bytesFor(0);
    assert.ok(plain.length >= 2);
    assert.deepEqual(await bytesFor(1), plain);
    assert.deepEqual(await bytesFor(2), plain);
  });

  it("costs at most 150 bytes a key over 26 clients, even with a patch for every key", async () => {
    const { rooms } = await startedMatch(server.url, "nuggets", 26, {
      options: { map: "mine" },
      seed: "1",
    });
    await drained(rooms);
    for (const room of rooms) room.frames.length = 0;
    const random = seededRandom(1);
    for (const room of [...rooms, ...rooms]) await press(room, random.pick(STEP_KEYS));
    await until(() =>
      rooms.every(({ state }) => state.shared.unclaimed === rooms[25].state.shared.unclaimed),
    );
    const bytes = Buffer.concat(rooms.flatMap((room) => room.frames)).length;
    assert.ok(bytes / 52 <= 150, `${bytes / 52} bytes a key`);
    for (const { state } of rooms)
      assert.equal(
        state.shared.purses.reduce((a, b) => a + b, state.shared.unclaimed),
        250,
      );
  });

  it("gives eight views of a state ten times the encoder's buffer, with no warning", async () => {
    const complaints: unknown[] = [];
    const { warn, error } = console;
    console.warn = console.error = (...parts) => void complaints.push(parts);
    server.logs.length = 0;
    try {
      const mapText =
        `${".".repeat(120)}+${".".repeat(134)}\n` + `${".".repeat(255)}\n`.repeat(254);
      const { id, guests, rooms } = await startedMatch(server.url, "nuggets", 7, {
        options: { mapText },
        seed: "1",
      });
      rooms.push(await (await sdkGuest(server.url)).joinById(id, { spectate: true }));
      // Those who were there got it all in one patch. These two take it as a full state.
      for (const seat of [0, 1]) rooms[seat] = await guests[seat].joinById(id);
      await Promise.all(rooms.slice(0, 7).map((room) => press(room, "n")));
      await drained(rooms);

      let size = 0;
      for (const [seat, room] of rooms.entries()) {
        const viewer = seat < 7 ? seat : "spectator";
        const { shared, own } = machineOf(id).view(viewer);
        assert.deepEqual(
          [room.state.shared.toJSON(), room.state.own.toJSON()],
          [shared, { [viewer]: own }],
        );
        size += own.seen.join("").length;
      }
      assert.ok(size > 10 * Encoder.BUFFER_SIZE, `${size} bytes`);
      assert.deepEqual(
        [...rooms[7].state.own.get("spectator").seen],
        [`0${mapText.replaceAll("\n", "")}`],
      );
      assert.deepEqual(
        [complaints, server.logs.filter((line) => JSON.parse(line).level >= 40)],
        [[], []],
      );
    } finally {
      Object.assign(console, { warn, error });
    }
  });

  it("admits no spectator to a rated match until it is over", async () => {
    const { id, rooms } = await startedMatch(server.url, "nuggets", 2);
    const spectator = await sdkGuest(server.url);
    assert.match(await refusalOf(spectator.joinById(id, { spectate: true })), /once it is over/);
    for (const room of rooms) await press(room, "Q");
    assert.ok((await spectator.joinById(id, { spectate: true })).state.own.has("spectator"));
  });

  it("offers the maps of a folder, and names the fault in one that is no map", async () => {
    const { maps } = server.service.catalog.get("nuggets")!.info;
    assert.deepEqual(maps.slice(-2), ["catacombs", "Cellar"]);
    const { rooms } = await startedMatch(server.url, "nuggets", 1, { options: { map: "Cellar" } });
    assert.deepEqual([rooms[0].state.shared.rows, rooms[0].state.shared.cols], [2, 5]);
    const creating = (await sdkGuest(server.url)).create("nuggets", { options: { map: "notes" } });
    assert.match(await refusalOf(creating), /notes:2:1: "t" is not a map character/);
  });

  it("refuses a pasted map with its line and column", async () => {
    const creating = (await sdkGuest(server.url)).create("nuggets", {
      options: { mapText: "...\n.x." },
    });
    assert.match(await refusalOf(creating), /map:2:2: "x" is not a map character/);
  });
});
