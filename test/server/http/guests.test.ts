import assert from "node:assert/strict";
import { REFUSALS } from "../../../rules/text/refusals.ts";
import { CLOSE_CODES } from "../../../schema/protocol.ts";
import { playOn } from "../../store/writes.ts";
import { roomOf, useServer } from "../../support/rooms.ts";
import { refusalOf, sdkAs, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";

describe("a guest", () => {
  const server = useServer({ limits: { sleepMs: 20 } });
  async function api(method: string, path: string, token?: string, body?: object) {
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    const url = `${server.url}/api/${path}`;
    return (await fetch(url, { method, headers, body: body && JSON.stringify(body) })).json();
  }

  it("has one name: in a running match, under an old token, and on the leaderboard", async () => {
    const { guests, rooms } = await startedMatch(server.url, "race", 2);
    const [ann] = guests;
    await api("PATCH", "me", ann.token, { name: "Ann" });
    await until(() => rooms[1].state.seats[0].name === "Ann");
    await playOn(server.service.store, "rated", { players: [ann.id, "b", "c", "d"] });
    await api("PATCH", "me", ann.token, { name: "Anna" });
    assert.equal((await api("GET", "me", ann.token)).name, "Anna");
    assert.equal((await api("GET", `players/${ann.id}`)).name, "Anna");
    assert.equal((await server.service.store.leaderboard("duel", "rating", 1))[0].name, "Anna");
    assert.equal((await ann.create("race")).state.seats[0].name, "Anna");
  });

  it("chats under a new name at once, as a spectator too", async () => {
    const { id, rooms } = await startedMatch(server.url, "race", 2);
    const watcher = await sdkGuest(server.url, "Old");
    const room = await watcher.joinById(id, { spectate: true });
    await api("PATCH", "me", watcher.token, { name: "New" });
    await room.request("chat", { text: "Hi" });
    const line = await until(() => rooms[0].messages.find(({ type }) => type === "chat"));
    assert.equal(line.body.name, "New");
  });

  it("can revoke every earlier token, which closes their sockets and keeps the seat", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "race", 2);
    const renamed = await api("PATCH", "me", guests[0].token, { name: "Eve" });
    const fresh = await api("POST", "me/revoke", guests[0].token);
    await until(() => rooms[0].closed === CLOSE_CODES.signedOut);
    assert.equal(await refusalOf(guests[0].joinById(id)), REFUSALS.signedOut.message);
    assert.equal((await api("POST", "me/revoke", renamed.token)).reason, "signedOut");
    const again = await api("PATCH", "me", fresh.token, { name: "Eva" });
    const room = await sdkAs(server.url, again).joinById(id);
    await room.request("move", { move: { add: 1 } });
    assert.equal(room.state.seats[0].name, "Eva");
  });

  it("who has signed out other devices is renamed in play, in a sleeping match and in a rematch", async () => {
    const first = await sdkGuest(server.url, "Ann");
    const ann = sdkAs(server.url, await api("POST", "me/revoke", first.token));
    const bob = await sdkGuest(server.url);
    async function duel() {
      const own = await ann.create("race");
      const other = await bob.joinById(own.roomId);
      await until(() => own.state.phase === "playing");
      return [own, other];
    }
    const [playing, sleeping, finished] = [await duel(), await duel(), await duel()];
    await Promise.all(sleeping.map((room) => room.leave()));
    await until(() => !roomOf(sleeping[0].roomId));
    await finished[0].request("resign");

    for (const name of ["Anna", "Anne"]) {
      await api("PATCH", "me", ann.token, { name });
      await until(() => playing[1].state.seats[0].name === name);
      await playing[0].request("hello");
    }
    assert.equal((await ann.joinById(sleeping[0].roomId)).state.seats[0].name, "Anne");
    await Promise.all(finished.map((room) => room.request("rematch")));
    const { state } = await bob.joinById(await until(() => finished[1].state.rematch));
    assert.equal(state.seats.find(({ player }) => player === ann.id).name, "Anne");
    assert.equal(playing[0].closed, undefined);
  });

  it("gets a revocation's lost reply again by its key, which a thief of the token lacks", async () => {
    const { token } = await sdkGuest(server.url);
    const key = "a secret of the owner's";
    const revoke = (used: string, body?: object) => api("POST", "me/revoke", used, body);
    const replies = await Promise.all([revoke(token, { key }), revoke(token, { key })]);
    const fresh = await revoke(token, { key });
    assert.deepEqual(replies, [fresh, fresh]);
    assert.equal((await api("GET", "me", fresh.token)).id, fresh.id);
    for (const body of [undefined, { key: "a guess of the thief's" }]) {
      assert.equal((await revoke(token, body)).reason, "signedOut");
    }
    assert.equal((await revoke(token, { key: "short" })).code, 400);
    assert.equal((await revoke("forged", { key })).code, 401);
    await revoke(fresh.token, { key });
    assert.equal((await revoke(token, { key })).reason, "signedOut");
  });

  it("has a page from their first seat on, without their private matches", async () => {
    const { guests, rooms } = await startedMatch(server.url, "race", 2, { private: true });
    const { id } = guests[1];
    const bare = { id, name: "P1", standings: [], history: [], older: false };
    assert.deepEqual(await api("GET", `players/${id}`), bare);
    await rooms[0].request("resign");
    assert.deepEqual(await api("GET", `players/${id}`), bare);
  });

  it("needs a name that shows, which may hold joiners", async () => {
    for (const name of ["\u200b", "\u3164\u3164", "\u2800 \u200d", "\ufe0f\u0301", "\u{e0041}"]) {
      const { error } = await api("POST", "guests", undefined, { name });
      assert.equal(error, "Enter a name that others can see.");
    }
    for (const name of ["علی\u200cرضا", "👩\u200d🚀", "क्\u200dष", "한"]) {
      assert.equal((await api("POST", "guests", undefined, { name })).name, name);
    }
  });
});
