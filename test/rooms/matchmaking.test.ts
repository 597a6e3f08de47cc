import assert from "node:assert/strict";
import { useServer } from "../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";

describe("matchmaking", () => {
  const server = useServer();
  const quick = async (settings) => (await sdkGuest(server.url)).joinOrCreate("race", settings);
  const listed = async () =>
    (await (await fetch(`${server.url}/api/matches`)).json()).map(({ id }) => id);

  it("pairs twenty players who all ask at once, with nobody refused", async () => {
    const rooms = await Promise.all(
      Array.from({ length: 20 }, () => quick({ options: { goal: 11 } })),
    );
    await until(() => rooms.every((room) => room.state.phase === "playing"));
    assert.equal(new Set(rooms.map(({ roomId }) => roomId)).size, 10);
  });

  it("keeps apart tables, options and those who name no table", async () => {
    const kinds = [{ table: "Kitchen" }, { table: "attic" }, {}, { options: { goal: 5 } }];
    const ids = [];
    for (const settings of kinds) ids.push((await quick(settings)).roomId);
    assert.equal(new Set(ids).size, kinds.length);
    assert.equal((await quick({ options: { goal: 10 } })).roomId, ids[2]);
    assert.equal((await quick({ table: " kitchen" })).roomId, ids[0]);
  });

  it("joins those at one table in any case, and with a seed only if both chose it", async () => {
    const idOf = async (table, seed?) => (await quick({ table, seed })).roomId;
    assert.equal(await idOf("Straße"), await idOf("STRASSE"));
    const seeded = await idOf("den", "1");
    assert.notEqual(await idOf("den"), seeded);
    assert.notEqual(await idOf("den", "2"), seeded);
    assert.equal(await idOf("den", "1"), seeded);
  });

  it("seats those at a named table by the first comer's options", async () => {
    const first = await quick({ table: "porch", options: { goal: 4 } });
    assert.notEqual((await quick({ table: "porch", private: true })).roomId, first.roomId);
    const second = await quick({ table: "porch", options: { goal: 9 } });
    await until(() => second.state.phase === "playing");
    assert.deepEqual([second.roomId, JSON.parse(second.state.options).goal], [first.roomId, 4]);
  });

  it("takes a player back to their match at a table, and its rematch, and nobody else", async () => {
    const [ann, ben] = [await sdkGuest(server.url), await sdkGuest(server.url)];
    const atTable = (guest, table = "study") => guest.joinOrCreate("race", { table });
    const { roomId } = await atTable(ann);
    const other = await atTable(ben);
    await until(() => other.state.phase === "playing");
    const back = await atTable(ann, "STUDY");
    assert.equal(back.roomId, roomId);
    assert.notEqual((await atTable(ann, "cellar")).roomId, roomId);
    const lobby = (await quick({ table: "study" })).roomId;
    assert.notEqual(lobby, roomId);

    await back.request("resign");
    await other.request("rematch");
    const { id } = await back.request("rematch");
    const next = await atTable(ben);
    assert.equal(next.roomId, id);
    await next.request("resign");
    assert.equal((await atTable(ben)).roomId, lobby);
  });

  it("neither lists a private or seeded match nor sends strangers to it", async () => {
    const options = { goal: 12 };
    const create = async (settings) =>
      (await sdkGuest(server.url)).create("race", { options, ...settings });
    const hidden = [await create({ private: true }), await create({ seed: "7" })];
    const open = await quick({ options });
    const ids = await until(async () => {
      const now = await listed();
      return now.includes(open.roomId) && now;
    });
    assert.ok(hidden.every(({ roomId }) => !ids.includes(roomId)));
    const friend = await (await sdkGuest(server.url)).joinById(hidden[1].roomId);
    const { phase, seeded, rated } = friend.state;
    assert.deepEqual([phase, seeded, friend.state.private, rated], ["playing", true, true, false]);
  });

  it("takes neither an id nor a creator from a client's settings", async () => {
    const { id } = await startedMatch(server.url, "race", 2);
    const guest = await sdkGuest(server.url);
    const room = await guest.create("race", { id, roomId: id, creator: "other", key: "x" });
    assert.notEqual(room.roomId, id);
    assert.deepEqual([room.state.phase, room.state.host], ["lobby", guest.id]);
  });

  it("names what is wrong with settings, options or a token", async () => {
    const guest = await sdkGuest(server.url);
    for (const [settings, cause] of [
      [{ options: { goal: -1 } }, /^Bad options: goal: Too small/],
      [{ options: { gaol: 1 } }, /no option "gaol"/],
      [{ options: [] }, /^Bad options: expected an object/],
      [{ seed: 7 }, /^Bad settings: seed: .*expected string/],
      [{ table: "x".repeat(256) }, /^Bad settings: table: it can have at most 255 bytes/],
      [{ table: "a\u001b[2J" }, /control characters/],
    ]) {
      assert.match(await refusalOf(guest.create("race", settings)), cause);
    }
    assert.match(await refusalOf(guest.create("chess")), /"chess" not defined/);
    const [header, , signature] = guest.token.split(".");
    const claims = Buffer.from('{"sub":"other","name":"O"}').toString("base64url");
    guest.sdk.auth.token = [header, claims, signature].join(".");
    assert.equal(await refusalOf(guest.create("race")), "That token was not made by this server.");
    guest.sdk.auth.token = "";
    assert.match(await refusalOf(guest.create("race")), /^A token is needed/);
  });
});

describe("a rematch", () => {
  const server = useServer();

  it("needs both players, passes the first move on, and has a new secret", async () => {
    const { guests, rooms } = await startedMatch(server.url, "race", 2, { options: { goal: 2 } });
    assert.equal(await refusalOf(rooms[0].request("rematch")), "The match is not over.");
    await rooms[0].request("move", { move: { add: 2 } });
    await rooms[0].request("rematch");
    assert.deepEqual([rooms[0].state.rematch, rooms[0].state.seats[0].wantsRematch], ["", true]);
    const { id } = await rooms[1].request("rematch");
    await until(() => rooms[0].state.rematch === id);

    const first = await guests[0].joinById(id);
    assert.equal(first.state.phase, "lobby");
    const { state } = await guests[1].joinById(id);
    assert.equal(state.phase, "playing");
    assert.deepEqual(
      [...state.seats].map(({ name }) => name),
      ["P1", "P0"],
    );
    assert.equal(state.options, rooms[0].state.options);
    assert.notEqual(state.commitment, rooms[0].state.commitment);
  });

  it("is agreed by a bot at once, and made only once", async () => {
    const guest = await sdkGuest(server.url);
    const room = await guest.create("race");
    await room.request("addBot", {});
    await room.request("resign");
    const [one, two] = await Promise.all([room.request("rematch"), room.request("rematch")]);
    assert.equal(one.id, two.id);
    const next = await guest.joinById(one.id);
    await until(() => next.state.shared.total === 1);
  });
});
