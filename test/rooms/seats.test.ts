import assert from "node:assert/strict";
import { commitmentTo } from "../../rules/fairness.ts";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import { roomOf, useServer } from "../support/rooms.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";

const names = (room) => [...room.state.seats].map(({ name }) => name);

describe("a seat", () => {
  const server = useServer();

  it("stays one player's through 20 refreshes, and the newest socket keeps it", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "race", 2);
    const tabs = [rooms[0]];
    for (let refresh = 0; refresh < 20; refresh++) {
      const old = tabs.at(-1)!;
      // The old socket closes before, during or never: a second tab.
      if (refresh % 3 === 0) await old.leave(false);
      const joining = guests[0].joinById(id);
      if (refresh % 3 === 1) void old.leave(false);
      tabs.push(await joining);
    }
    const newest = tabs.pop()!;
    await until(() => tabs.every(({ closed }) => closed !== undefined));
    assert.equal(tabs[2].closed, CLOSE_CODES.replaced);

    await newest.request("move", { move: { add: 1 } });
    await until(() => rooms[1].state.shared.total === 1);
    assert.deepEqual(names(rooms[1]), ["P0", "P1"]);
    assert.equal(rooms[1].state.seats[0].connected, true);
    assert.equal(roomOf(id).driver.match.visitors.length, 2);
  });

  it("has one controller after ten tabs open at once", async () => {
    const guest = await sdkGuest(server.url);
    const { roomId } = await guest.create("race");
    await Promise.allSettled(Array.from({ length: 10 }, () => guest.joinById(roomId)));
    const room = roomOf(roomId);
    await until(() => room.clients.length === 1);
    assert.deepEqual([room.driver.match.visitors.length, room.state.seats.length], [1, 1]);
    assert.equal(room.state.seats[0].connected, true);
  });

  it("shows whoever returns what a deadline and a bot did while nobody was connected", async () => {
    const guest = await sdkGuest(server.url);
    const room = await guest.create("race", { options: { ms: 20, goal: 1e6 } });
    await room.request("addBot", { level: "easy" });
    await room.leave();
    const { driver } = roomOf(room.roomId);
    const { machine } = driver.match;
    await until(() => driver.match.visitors.length === 0);
    const total = machine.state.turns + 6;
    await until(() => machine.state.turns > total);
    assert.ok((await guest.joinById(room.roomId)).state.shared.total >= total);
  });

  it("is refused to a stranger at a full match, who may watch but not move", async () => {
    const { id, rooms } = await startedMatch(server.url, "race", 2);
    const stranger = await sdkGuest(server.url);
    assert.equal(await refusalOf(stranger.joinById(id)), "The match is full.");
    const watcher = await stranger.joinById(id, { spectate: true });
    for (const type of ["move", "resign"]) {
      const refusal = await refusalOf(watcher.request(type, { move: { add: 1 } }));
      assert.equal(refusal, "You have no seat in this match.");
    }
    await rooms[0].request("move", { move: { add: 2 } });
    await until(() => watcher.state.shared.total === 2 && rooms[1].state.spectators === 1);
  });

  it("can be renamed, and given up", async () => {
    const { rooms } = await startedMatch(server.url, "race", 2);
    await rooms[1].request("rename", { name: " <b>Bo</b> " });
    await rooms[1].request("resign");
    assert.deepEqual(names(rooms[1]), ["P0", "<b>Bo</b>"]);
    const { winners, reason } = rooms[1].state.outcome.toJSON();
    assert.deepEqual([winners, reason], [[0], "resigned"]);
  });
});

describe("the lobby", () => {
  const server = useServer({ limits: { abandonMs: 300, keepMs: 300, emptyMs: 100 } });

  it("shows the commitment first, waits for a promised salt, and reveals the secret last", async () => {
    const [first, second] = await Promise.all([sdkGuest(server.url), sdkGuest(server.url)]);
    const room = await first.create("race");
    const { commitment } = room.state;
    const salter = await second.joinById(room.roomId, { salt: true });
    assert.equal(salter.state.phase, "lobby");
    await salter.request("salt", { salt: "pepper" });
    assert.deepEqual([salter.state.phase, salter.state.secret], ["playing", ""]);
    assert.match(await refusalOf(room.request("salt", { salt: "late" })), /shuffle is fixed/);
    await room.request("resign");
    assert.equal(commitmentTo(room.state.secret), commitment);
    const replay = await fetch(`${server.url}/api/matches/${room.roomId}/replay`);
    assert.match(await replay.text(), /"salt":"pepper"/);
  });

  it("ends a match as abandoned when nobody comes back, and then closes its room", async () => {
    const { id, rooms } = await startedMatch(server.url, "race", 2);
    await Promise.all(rooms.map((room) => room.leave()));
    await until(() => !roomOf(id));
    const { outcome, rated } = (await server.service.store.summary(id))!;
    assert.deepEqual([outcome!.reason, rated], ["abandoned", false]);
  });
});
