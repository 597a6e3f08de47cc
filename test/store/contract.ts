import assert from "node:assert/strict";
import fc from "fast-check";
import { SNAPSHOT_FORMAT } from "../../rules/machine.ts";
import type { Write } from "../../match/stored.ts";
import { until } from "../support/until.ts";
import type { Claimed, Store, StoreSettings } from "../../store/store.ts";
import { keepsAllowances } from "./allowances.ts";
import { keepsArenas } from "./arenas.ts";
import { keepsBuilds } from "./builds.ts";
import { keepsTheOutbox } from "./outbox.ts";
import { keepsResults } from "./results.ts";
import { creation, ending, move, moveAt, playOn, roster } from "./writes.ts";

type Open = (settings?: StoreSettings) => Promise<Store>;

/** `fresh` makes an empty store's place, and gives a function that opens it. */
export function keepsTheStoreContract(fresh: () => Promise<Open>) {
  let open: Open;
  let store: Store;
  beforeEach(async () => {
    open = await fresh();
    store = await open();
  });
  afterEach(() => store?.shutdown());

  async function restart(settings?: StoreSettings) {
    await store.shutdown();
    store = await open(settings);
    return store.claim();
  }

  const play = (id: string, how = {}, record = {}) => playOn(store, id, how, record);
  const ids = (summaries: { id: string }[]) => summaries.map(({ id }) => id);

  describe("in its builds", () => keepsBuilds(() => store, restart));
  describe("in results", () => keepsResults(() => store));
  describe("in allowances", () => keepsAllowances(() => store, restart));
  describe("in arenas", () => keepsArenas(() => store, restart));
  describe("in its outbox", () => keepsTheOutbox(() => store, restart));

  it("gives an open match to the next process, under a higher epoch and with the same key", async () => {
    const { tokenKey } = store;
    await store.append(creation("a"));
    for (let n = 0; n < 3; n++) assert.equal(await store.append(moveAt("a", n)), "committed");
    assert.deepEqual(await store.claim(), []);
    assert.deepEqual(await restart(), [
      { record: creation("a").record, epoch: 2, entries: [move(0), move(1), move(2)] },
    ]);
    assert.deepEqual(await store.claim(), []);
    assert.deepEqual(store.tokenKey, tokenKey);
    assert.equal(await store.append(moveAt("a", 3, 1)), "fenced");
    assert.equal(await store.append(moveAt("a", 3, 2)), "committed");
  });

  it("keeps a player's name and generation of tokens, whatever their seats were called", async () => {
    await play("a");
    const { player, name } = (await store.summary("a"))!.seats[0];
    assert.deepEqual([await store.account(player), await store.nameOf(player)], [undefined, name]);
    await store.rename(player, "New");
    await play("b");
    await restart();
    const holder = { id: player, name, generation: 0 };
    for (let again = 0; again < 2; again++) {
      const revoked = { ...(await store.revoke(holder, "receipt")) };
      assert.deepEqual(revoked, { id: player, name: "New", generation: 1 });
    }
    assert.equal(await store.revoke(holder, "another"), undefined);
    assert.equal((await store.rename(player, "Newer")).generation, 1);
    assert.equal((await store.rankingsOf(player))[0].name, "Newer");
    assert.equal(await store.nameOf("nobody"), undefined);
  });

  it("recovers from the latest snapshot and the entries after it", async () => {
    const snapshot = { format: SNAPSHOT_FORMAT, entries: 2, state: '{"a":"\\u0000"}' };
    await store.append(creation("a"));
    await store.append({ ...moveAt("a", 0), snapshot: { ...snapshot, entries: 1 } });
    await store.append({ ...moveAt("a", 1), entries: [move(1), move(2)], snapshot });
    await store.append(moveAt("a", 3));
    const [match] = await restart();
    assert.deepEqual([match.snapshot, match.entries], [snapshot, [move(2), move(3)]]);
  });

  it("ignores a snapshot of another format, and gives the whole journal", async () => {
    const snapshot = { format: SNAPSHOT_FORMAT + 1, entries: 1, state: "unreadable" };
    await store.append(creation("a"));
    await store.append({ ...moveAt("a", 0), snapshot });
    await store.append(moveAt("a", 1));
    const [match] = await restart();
    assert.deepEqual([match.snapshot, match.entries], [undefined, [move(0), move(1)]]);
    assert.equal(await store.append(moveAt("a", 2, match.epoch)), "committed");
  });

  it("knows whether a finished match holds seat data", async () => {
    for (const [id, data] of Object.entries({ with: { deck: [] }, without: undefined })) {
      const entries = [{ type: "join" as const, player: "cat", name: '"data":', data }];
      for (const write of [creation(id), { ...moveAt(id, 0), entries }, ending(id, 1)]) {
        await store.append(write);
      }
      assert.equal(await (await store.finishedPages(id))!.holdsSeatData(), id === "with");
    }
  });

  it("knows which moves a finished match holds, whatever is in their ids", async () => {
    const ids = [10, 1e21, "10%", 'a"\\b', "é😀\n"];
    const entries = ids.map((id) => ({ type: "move" as const, seat: 1, move: { id: 1 }, id }));
    for (const write of [creation("a"), { ...moveAt("a", 0), entries }, ending("a", ids.length)]) {
      await store.append(write);
    }
    const { holdsMove } = (await store.finishedPages("a"))!;
    for (const id of ids)
      assert.deepEqual([await holdsMove(1, id), await holdsMove(0, id)], [true, false], `${id}`);
    for (const id of [1, "10", "%", "10_"]) assert.equal(await holdsMove(1, id), false, `${id}`);
  });

  it("counts each write once, however often it is repeated", async () => {
    for (const write of [creation("a"), moveAt("a", 0), moveAt("a", 1), ending("a", 2)]) {
      const verdicts = await Promise.all([store.append(write), store.append(write)]);
      assert.deepEqual([...verdicts, await store.append(write)], Array(3).fill("committed"));
    }
    assert.deepEqual((await store.finished("a"))!.entries, [move(0), move(1), move(2)]);
    assert.equal((await store.rankingsOf("ann"))[0].matches, 1);
  });

  it("lets no fenced or bad write fail another of the same commit", async () => {
    await Promise.all(["a", "b", "c", "d", "e"].map((id) => store.append(creation(id))));
    const answers = await Promise.allSettled([
      store.append(moveAt("a", 0)),
      store.append(moveAt("b", 0, 7)),
      store.append(moveAt("c", 5)),
      store.append({ ...moveAt("d", 0), entries: [{ type: "move", seat: 0, move: 1n }] }),
      store.append(ending("e", 0)),
      store.append(moveAt("unknown", 0)),
    ]);
    assert.deepEqual(
      answers.map((answer) => (answer.status === "fulfilled" ? answer.value : "error")),
      ["committed", "fenced", "error", "error", "committed", "fenced"],
    );
    const lengths = (await restart()).map((match) => `${match.record.id}${match.entries.length}`);
    assert.deepEqual(lengths.sort(), ["a1", "b0", "c0", "d0", "e1"]);
  });

  it("fences a second match that drew the same id", async () => {
    await store.append(creation("a"));
    assert.equal(await store.append(creation("a", ["cat", "dan"])), "fenced");
  });

  it("takes no entry after the last", async () => {
    await store.append(creation("a"));
    await store.append(ending("a", 0));
    await assert.rejects(store.append(moveAt("a", 1)), /is over/);
  });

  it("keeps a finished match open until its room closes it", async () => {
    await store.append(creation("a"));
    assert.equal(await store.finished("a"), undefined);
    await store.append(ending("a", 0));
    const [match] = await restart();
    assert.deepEqual(match.result, ending("a", 0).ending!.result);
    await store.close("a", 1);
    assert.equal((await store.summary("a"))!.open, true);
    await store.close("a", 2);
    assert.equal((await store.summary("a"))!.open, false);
    assert.deepEqual(await restart(), []);
  });

  it("lists a player's unfinished matches while seated or hosting", async () => {
    await store.append(creation("seated", ["ann", "bob"], { createdAt: 1 }));
    await store.append(creation("hosted", ["bob"], { creator: "ann", creatorWatches: true }));
    await play("over");
    assert.deepEqual(ids(await store.unfinishedOf("ann", 9)), ["hosted", "seated"]);
    const without = roster("playing", ["ann", "bob"]);
    without.seats[0].left = true;
    await store.append({ ...moveAt("seated", 0), roster: without });
    assert.deepEqual(ids(await store.unfinishedOf("ann", 9)), ["hosted"]);
  });

  it("pages through a history, without private matches or those that never started", async () => {
    await play("a", { at: 10 });
    await play("b", { at: 20 }, { private: true });
    await play("c", { at: 30 });
    await store.append({ ...creation("unstarted"), roster: roster("lobby", ["ann"]) });
    await store.append(ending("unstarted", 0, { rated: false }));
    const history = async (page: object) =>
      ids(await store.historyOf("ann", { withPrivate: true, limit: 9, ...page }));
    assert.deepEqual(await history({}), ["c", "b", "a"]);
    assert.deepEqual(await history({ withPrivate: false }), ["c", "a"]);
    assert.deepEqual(await history({ before: 30, limit: 1 }), ["b"]);
  });

  it("treats any text as a key that it does not have", async () => {
    await play("a");
    for (const key of ["a\0", "' OR 1=1 --", "$1", "\ud800"]) {
      assert.equal(await store.summary(key), undefined);
      assert.deepEqual(await store.rankingsOf(key), []);
    }
  });

  it("forgets old matches but not their ratings, nor any that is open", async () => {
    await play("old", { at: 10 });
    await play("new", { at: 30 });
    await store.append(creation("open"));
    await store.append(ending("open", 0, { at: 10 }));
    assert.equal(await store.forget(20, 100), 1);
    assert.equal(await store.finished("old"), undefined);
    const history = await store.historyOf("ann", { withPrivate: true, limit: 9 });
    assert.deepEqual(ids(history), ["new", "open"]);
    assert.equal((await store.rankingsOf("ann"))[0].matches, 3);
  });

  it("keeps bans and the notice, and leaves a banned player off the leaderboard", async () => {
    await play("a", { players: ["ann", "bob", "cat", "dan"] });
    await store.ban({ player: "ann", reason: "spam", at: 5 });
    await store.postNotice("Back at noon");
    await restart();
    assert.deepEqual(await store.bans(), [{ player: "ann", reason: "spam", at: 5 }]);
    assert.equal(await store.notice(), "Back at noon");
    assert.equal((await store.leaderboard("duel", "rating", 5)).length, 3);
    await store.unban("ann");
    assert.deepEqual(await store.bans(), []);
  });

  it("answers the writes that were pending at a shutdown", async () => {
    await store.append(creation("a"));
    const pending = store.append(moveAt("a", 0));
    assert.equal((await restart())[0].entries.length, 1);
    assert.equal(await pending, "committed");
  });

  describe("with time and sleep", () => {
    const time = { at: 5000, dueAt: 9000, awaited: [1] };
    const sleeping = (id: string, wakeAt?: number): Write => ({
      ...creation(id),
      time,
      sleep: { wakeAt, aloneSince: 4000, table: id === "a" ? "duel den" : undefined },
    });
    const awake = async (id: string) => (await store.wake(id)) as Claimed;

    /** Beats until so much of the store's time has passed for match "a". */
    async function serveUntilLeft(ms: number) {
      const msLeft = async () => (await store.turnsOf("ann")).get("a")!.msLeft!;
      // Between beats the time is an estimate, which a slow beat puts ahead of what is stored.
      do {
        await until(async () => (await store.beat(true), (await msLeft()) <= ms));
        await store.beat(false);
      } while ((await msLeft()) > ms);
      return msLeft();
    }

    it("hands a match on with the time that servers have served, and no more", async () => {
      await store.append(creation("a"));
      await store.append({ ...moveAt("a", 0), time });
      assert.deepEqual((await store.turnsOf("bob")).get("a"), { awaited: [1], msLeft: 4000 });
      const msLeft = await serveUntilLeft(3950);
      assert.equal((await restart())[0].at, 9000 - msLeft);
      assert.equal((await restart())[0].at, 9000 - msLeft);
    });

    it("takes a match's own time with a beat, but not that of a sleeper or of an earlier room", async () => {
      for (const id of ["a", "b"]) {
        await store.append(creation(id));
        await store.append({ ...moveAt(id, 0), time });
      }
      await store.append(sleeping("c"));
      const epochs = Object.entries({ a: 1, b: 0, c: 1 });
      await store.beat(
        false,
        epochs.map(([id, epoch]) => ({ id, epoch, at: 1000 })),
      );
      assert.equal((await store.turnsOf("ann")).get("a")!.msLeft, 8000);
      const claimed = [...(await restart()), await awake("c")];
      assert.deepEqual(
        Object.fromEntries(
          claimed.map(({ record, at, entries }) => [record.id, [at, entries.length]]),
        ),
        { a: [1000, 1], b: [5000, 1], c: [5000, 0] },
      );
    });

    it("keeps a sleeper's absences until the next write", async () => {
      const awaySince: [string, number][] = [["bob", 1000]];
      await store.append({ ...sleeping("a"), sleep: { aloneSince: 4000, awaySince } });
      const woken = await awake("a");
      assert.deepEqual(woken.awaySince, awaySince);
      await store.append(moveAt("a", 0, woken.epoch));
      assert.equal((await restart())[0].awaySince, undefined);
    });

    it("leaves a sleeping match to nobody until it is woken, once", async () => {
      await store.append(sleeping("a"));
      assert.equal(await store.append(moveAt("a", 0)), "fenced");
      assert.deepEqual(await restart(), []);
      assert.deepEqual(
        [await store.countAsleep(), await store.asleepAtTable("duel den")],
        [1, "a"],
      );
      assert.deepEqual(await store.asleep(9), [
        { id: "a", game: "duel", seats: ["ANN", "BOB"], wakesInMs: null },
      ]);
      const answers = await Promise.all([awake("a"), awake("a")]);
      const [woken] = answers.filter((answer) => answer.epoch);
      assert.deepEqual(
        [woken.at, woken.aloneSince, answers.includes("held" as never)],
        [5000, 4000, true],
      );
      assert.equal(await store.append(moveAt("a", 0, woken.epoch)), "committed");
      assert.equal(await store.asleepAtTable("duel den"), undefined);
      assert.equal(await store.wake("unknown"), "closed");
    });

    it("wakes a match when its time has come, and a crowd ahead of it", async () => {
      await Promise.all([sleeping("a", 5100), sleeping("b", 5500)].map(store.append));
      const due = async () => (await store.wakeDue(1000)).map(({ record }) => record.id);
      assert.deepEqual(await due(), []);
      await Promise.all(
        Array.from({ length: 100 }, (_, n) => store.append(sleeping(`m${n}`, 9000))),
      );
      assert.deepEqual(await due(), ["a"]);
      await serveUntilLeft(3500);
      assert.ok((await due()).includes("b"));
    });

    it("keeps chat and the id of a rematch, and deletes the chat with the match", async () => {
      const line = (number: number) => ({ number, player: "ann", name: "A", text: "\0 é", at: 1 });
      await store.append({ ...creation("a"), chat: { add: [line(0), line(1)], drop: [] } });
      await store.append(ending("a", 0));
      const late = {
        id: "a",
        epoch: 1,
        first: 1,
        entries: [],
        chat: { add: [line(2)], drop: [0] },
      };
      for (const write of [late, late]) assert.equal(await store.append(write), "committed");
      await store.append(creation("b", ["ann"], { rematchOf: "a" }));
      const match = (await restart()).find(({ record }) => record.id === "a")!;
      assert.deepEqual([match.chat, match.rematch], [[line(1), line(2)], "b"]);
      await store.close("a", match.epoch);
      assert.equal((await store.summary("a"))!.rematch, "b");
      await store.forget(Date.now(), 9);
      await store.append(creation("a"));
      assert.equal((await restart()).find(({ record }) => record.id === "a")!.chat, undefined);
    });

    it("keeps a match that is set aside, with its time stopped, for the next process or the operator", async () => {
      await store.claim();
      await store.append(creation("a"));
      await store.append({ ...creation("b"), time });
      await store.append({ ...moveAt("a", 0), time });
      await store.setAside("b", 1, "first cause");
      assert.deepEqual([await store.claim(), await store.wake("b")], [[], "set aside"]);
      await serveUntilLeft(3950);
      const b = (await restart()).find(({ record }) => record.id === "b")!;
      assert.deepEqual([b.at, b.wasSetAside], [5000, true]);
      await store.setAside("b", b.epoch, "second cause");
      const [{ id, reason, forMs }] = await store.setAsideMatches(9);
      assert.deepEqual([id, reason, forMs >= 50], ["b", "second cause", true]);

      assert.equal(await store.endSetAside("a", "stopped"), false);
      assert.equal(await store.endSetAside("b", "stopped"), true);
      const { open: isOpen, outcome } = (await store.summary("b"))!;
      assert.deepEqual(
        [isOpen, outcome!.reason, await store.setAsideMatches(9)],
        [false, "stopped", []],
      );
      assert.deepEqual(ids(await store.unfinishedOf("ann", 9)), ["a"]);
    });
  });

  it("holds exactly what was appended, through any mix of writes, repeats and restarts", async () => {
    const kinds = fc.constantFrom("plain", "plain", "tick", "roster", "repeat", "idle");
    const round = fc.record({ writes: fc.tuple(kinds, kinds, kinds), restart: fc.nat(9) });
    let run = 0;
    const property = fc.asyncProperty(fc.array(round, { size: "medium" }), async (rounds) => {
      const matches = [0, 1, 2].map((i) => ({ id: `${run}-${i}`, length: 0 }));
      let epoch = 1;
      run++;
      await Promise.all(matches.map(({ id }) => store.append(creation(id))));
      for (const each of rounds) {
        const writes = matches.map(async (match, i) => {
          const kind = each.writes[i];
          if (kind === "idle" || (kind === "repeat" && match.length === 0)) return;
          const write = moveAt(match.id, kind === "repeat" ? match.length - 1 : match.length++);
          if (kind === "tick") write.unsynced = true;
          if (kind === "roster") write.roster = roster("playing", ["ann", "bob"]);
          assert.equal(await store.append({ ...write, epoch }), "committed");
        });
        await Promise.all(writes);
        if (each.restart === 3) epoch = (await restart())[0].epoch;
      }
      for (const { id, length } of matches) {
        await store.append({ ...ending(id, length), epoch });
        await store.close(id, epoch);
        const expected = Array.from({ length: length + 1 }, (_, n) => move(n));
        assert.deepEqual((await store.finished(id))!.entries, expected);
      }
    });
    await fc.assert(property, { seed: 8, numRuns: 6 });
  });
}
