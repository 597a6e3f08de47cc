import assert from "node:assert/strict";
import type { Write } from "../../match/stored.ts";
import { SNAPSHOT_FORMAT } from "../../rules/machine.ts";
import { prune } from "../../store/prune.ts";
import type { Claimed, Store, StoreSettings } from "../../store/store.ts";
import { arenaCreation, cutAt, ending, move, moveAt } from "./writes.ts";

type Restart = (settings?: StoreSettings) => Promise<Claimed[]>;

export function keepsArenas(store: () => Store, restart: Restart) {
  const scored = (id: string, first: number, scores: object, more: Partial<Write> = {}) => ({
    ...moveAt(id, first),
    scores: Object.entries(scores).map(([player, score]) => ({ player, name: player, score })),
    announcesScores: true,
    ...more,
  });
  const board = async () =>
    (await store().leaderboard("duel", "score", 9)).map((r) => [r.player, r.best, r.matches]);
  const calls = () => store().outbox.take("onScore", 1, 100, 9);
  beforeEach(() => store().append(arenaCreation("a")));

  it("gives back a cut journal as its snapshot and what followed, if anything did", async () => {
    for (let n = 0; n < 3; n++) await store().append(moveAt("a", n));
    const cut = cutAt("a", 3);
    for (let tries = 0; tries < 2; tries++) assert.equal(await store().append(cut), "committed");
    const [first] = await restart();
    assert.deepEqual([first.snapshot, first.entries], [cut.snapshot, []]);
    assert.deepEqual(await store().journalOf("a"), []);
    await store().append(moveAt("a", 4, first.epoch));
    const [second] = await restart();
    assert.deepEqual([second.snapshot, second.entries], [cut.snapshot, [move(4)]]);
  });

  it("gives back the only copy whatever its format", async () => {
    const snapshot = { format: SNAPSHOT_FORMAT - 1, entries: 1, state: "{}" };
    await store().append({ ...cutAt("a", 0), snapshot });
    assert.deepEqual((await restart())[0].snapshot, snapshot);
  });

  it("keeps a sleeping arena through pruning, and wakes it with its world", async () => {
    const write = { ...cutAt("a", 0), time: { at: 5 }, sleep: { aloneSince: 5, table: "duel k" } };
    await store().append(write);
    assert.equal(await prune(store(), -1), 0);
    assert.equal(await store().asleepAtTable("duel k"), "a");
    assert.deepEqual(((await store().wake("a")) as Claimed).snapshot, write.snapshot);
  });

  it("has no replay, rating or history of an arena, even once it is stopped", async () => {
    await store().append(cutAt("a", 0));
    assert.equal((await store().summary("a"))!.rated, false);
    await store().append(ending("a", 1));
    assert.equal(await store().finishedPages("a"), undefined);
    assert.deepEqual(await store().historyOf("ann", { withPrivate: true, limit: 9 }), []);
    assert.deepEqual(await store().rankingsOf("ann"), []);
    await store().close("a", 1);
    assert.deepEqual(await store().journalOf("a"), []);
  });

  it("charges its creator once, for the size at which it stays", async () => {
    const size = cutAt("a", 0).snapshot.state.length;
    const [{ epoch }] = await restart({ allowance: { storedBytesPerPlayer: size + 1 } });
    for (let n = 0; n < 3; n++) await store().append({ ...cutAt("a", n), epoch });
    assert.equal(await store().overAllowance({ id: "ann" }), undefined);
    await store().append(arenaCreation("b"));
    await store().append(cutAt("b", 0));
    assert.match((await store().overAllowance({ id: "ann" }))!, /all the storage/);
  });

  it("keeps each player's best score, counts a repeated write once, and rates nobody", async () => {
    const first = scored("a", 0, { ann: 30, bob: 50 });
    for (const write of [first, first, scored("a", 1, { ann: 70 }), scored("a", 2, { ann: 10 })]) {
      await store().append(write);
    }
    await restart();
    assert.deepEqual(await board(), [
      ["ann", 70, 3],
      ["bob", 50, 1],
    ]);
    assert.deepEqual(await store().leaderboard("duel", "rating", 9), []);
  });

  it("puts the lowest score first where that wins", async () => {
    await store().append(scored("a", 0, { ann: 30, bob: 20 }, { lowestWins: true }));
    assert.equal((await board())[0][0], "bob");
  });

  it("tells the application of each life until it has heard, beside a reminder", async () => {
    const first = scored("a", 0, { ann: 30 }, { reminders: [{ player: "ann" }] });
    for (const write of [first, first, scored("a", 1, { ann: 30 })]) await store().append(write);
    await restart();
    const taken = await calls();
    const events = taken.map(({ event }) => JSON.parse(event));
    assert.equal(new Set(events.map(({ life }) => life)).size, 2);
    for (const { life: _, ...event } of events) {
      const expected = { id: "a", game: "duel", player: "ann", name: "ann", score: 30 };
      assert.deepEqual(event, { ...expected, rated: true });
    }
    await store().outbox.settle(taken[0]);
    assert.deepEqual(
      [await store().outbox.size("onScore"), await store().outbox.size("onTurn")],
      [1, 1],
    );
  });

  it("keeps a private arena off the board, and a seeded one from the application too", async () => {
    const { header } = arenaCreation("a").record;
    await store().append(arenaCreation("private", { ratable: false }));
    await store().append(
      arenaCreation("seeded", { ratable: false, header: { ...header, seed: "x" } }),
    );
    for (const id of ["private", "seeded"]) await store().append(scored(id, 0, { ann: 9 }));
    assert.deepEqual(await board(), []);
    const told = (await calls()).map(({ event }) => JSON.parse(event));
    assert.deepEqual(
      told.map(({ id, rated }) => [id, rated]),
      [["private", false]],
    );
  });
}
