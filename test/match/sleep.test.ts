import assert from "node:assert/strict";
import { race } from "../support/games.ts";
import { virtualServer } from "../support/virtual.ts";

describe("a match that sleeps", () => {
  /** Its players leave at once. Resolves when it has ended, which it does not before it has slept. */
  async function deserted(game, options = {}) {
    const { startedMatch, until, writes, store, entriesOf } = virtualServer();
    const { id, rooms } = await startedMatch(game, 2, { options });
    for (const room of rooms) await room.leave();
    await until(() => writes.at(-1)!.ending);
    assert.ok(writes.some(({ sleep }) => sleep));
    return { reason: (await store.summary(id))!.outcome!.reason, entries: entriesOf(id) };
  }

  it("is abandoned if it has no deadline, or once deadline after deadline has passed", async () => {
    const [untimed, timed] = [
      await deserted(race),
      await deserted(race, { ms: 600_000, goal: 99 }),
    ];
    for (const { reason } of [untimed, timed]) assert.equal(reason, "abandoned");
    assert.ok(timed.entries.filter(({ type }) => type === "timeout").length >= 4);
  });

  it("keeps for days the invitation to a game that cannot be set up without its seats' data", async () => {
    const { guest, time, until, rooms } = virtualServer();
    const setup = (options, match) =>
      race.rules.setup({ ...options, ...match.seatData(0).deck }, match);
    const host = await guest().create(
      { ...race, rules: { ...race.rules, setup } },
      { private: true },
    );
    await host.leave();
    await until(() => rooms.size === 0);
    await time.passUntil(() => false, 6 * 86_400_000);
    assert.equal((await guest().joinById(host.roomId, { spectate: true })).state.phase, "lobby");
  });

  it("puts out a player who stays away", async () => {
    assert.equal((await deserted({ ...race, awayMs: 300_000 })).reason, "away");
  });

  it("puts out nobody for the time in which its process stood still", async () => {
    const { startedMatch, time, until, matchOf } = virtualServer();
    const { id, rooms } = await startedMatch({ ...race, awayMs: 5000 }, 2);
    const { state } = matchOf(id).machine;
    await rooms[1].leave();
    time.block(20_000);
    const resumed = time.now();
    await until(() => state.seats[1].out);
    assert.ok(time.now() - resumed >= 5000);
  });

  it("lets a bot that is awaited move first", async () => {
    const { guest, until, rooms, turnsOf } = virtualServer();
    const ann = guest();
    const room = await ann.create({ ...race, bot: { ...race.bot!, paceMs: 60_000 } });
    await room.request("addBot");
    await room.request("move", { move: { add: 2 } });
    await room.leave();
    await until(() => rooms.size === 0);
    assert.deepEqual(turnsOf(ann.id).get(room.roomId)!.awaited, [0]);
    assert.equal((await ann.joinById(room.roomId)).state.shared.total, 3);
  });
});
