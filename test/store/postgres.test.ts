import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startRelay } from "../../loadtest/faults/relay.ts";
import { ask, startPostgres, type PostgresService } from "../../loadtest/faults/services.ts";
import { SNAPSHOT_FORMAT } from "../../rules/machine.ts";
import { moveToPostgres } from "../../store/postgres/move.ts";
import { openStore } from "../../store/open.ts";
import type { Store, StoreSettings } from "../../store/store.ts";
import { needs } from "../support/programs.ts";
import { until } from "../support/until.ts";
import { keepsTheStoreContract } from "./contract.ts";
import { buildNamed } from "./builds.ts";
import { arenaCreation, creation, cutAt, ending, move, moveAt } from "./writes.ts";

describe("the PostgreSQL store", () => {
  needs("postgres", "initdb");
  let postgres: PostgresService;
  before(async () => void (postgres = await startPostgres()));
  after(() => postgres?.remove());

  describe("keeps the contract:", () => {
    keepsTheStoreContract(async () => {
      const database = await postgres.createDatabase();
      return (settings) => openStore({ database, ...settings });
    });
  });

  describe("among processes", () => {
    let database: string;
    let stores: Store[];
    const setDefault = (setting: string) =>
      ask(database, `ALTER DATABASE ${new URL(database).pathname.slice(1)} SET ${setting}`);
    beforeEach(async () => {
      database = await postgres.createDatabase();
      stores = [];
    });
    afterEach(() => Promise.all(stores.map((store) => store.shutdown())));

    async function open(settings: StoreSettings = {}) {
      const store = await openStore({ database, ...settings });
      stores.push(store);
      return store;
    }

    async function openThroughRelay() {
      const relay = await startRelay(postgres.port);
      after(relay.close);
      const url = database.replace(`:${postgres.port}/`, `:${relay.port}/`);
      return { relay, store: await open({ database: url }) };
    }

    it("gives those that start together one key, and leaves a living owner its matches", async () => {
      const [first, second] = await Promise.all([open(), open()]);
      assert.deepEqual(first.tokenKey, second.tokenKey);
      await first.append(creation("a"));
      assert.deepEqual(await second.claim(), []);
    });

    for (const isolation of ["repeatable read", "serializable"]) {
      it(`starts, claims, beats and rates together where the default is ${isolation}`, async () => {
        await setDefault(`default_transaction_isolation = '${isolation}'`);
        const all = await Promise.all([open(), open(), open()]);
        const ids = Array.from({ length: 30 }, (_, i) => `m${i}`);
        await Promise.all(ids.map((id, i) => all[i % 3].append(creation(id))));
        await Promise.all(ids.map((id, i) => all[i % 3].append(moveAt(id, 0))));
        await Promise.all(ids.map((id, i) => all[i % 3].append(ending(id, 1))));
        assert.equal((await all[0].rankingsOf("ann"))[0].matches, 30);
        for (let round = 0; round < 8; round++) {
          await ask(database, `UPDATE open_matches SET owner = 'gone'`);
          await Promise.all(all.map((store) => store.beat(true)));
          const claims = await Promise.all(all.map((store) => store.claim()));
          assert.equal(claims.flat().length, ids.length);
        }
      });
    }

    for (const [usual, synced] of [
      ["off", "on"],
      ["remote_apply", "remote_apply"],
    ]) {
      it(`waits for the disk for all but ticks, where synchronous_commit is ${usual}`, async () => {
        await setDefault(`synchronous_commit = ${usual}`);
        const store = await open();
        // A deferred trigger runs as the transaction commits.
        await ask(
          database,
          `CREATE TABLE seen (first INT, setting TEXT);
           CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             INSERT INTO seen VALUES (NEW.first, current_setting('synchronous_commit'));
             RETURN NULL; END $$;
           CREATE CONSTRAINT TRIGGER see AFTER INSERT ON journal INITIALLY DEFERRED
             FOR EACH ROW EXECUTE FUNCTION see()`,
        );
        const snapshot = { format: SNAPSHOT_FORMAT, entries: 1, state: "{}" };
        await store.append({ ...creation("a"), entries: [move(0)] });
        await store.append({ ...moveAt("a", 1), unsynced: true });
        await store.append(moveAt("a", 2));
        await store.append({ ...moveAt("a", 3), unsynced: true, snapshot });
        await store.append({ ...ending("a", 4), unsynced: true });
        const seen = await ask(database, `SELECT setting FROM seen ORDER BY first`);
        assert.deepEqual(
          seen.map(({ setting }: any) => setting),
          [synced, "off", synced, "off", synced],
        );
      });
    }

    it("takes a match up again if a crash of PostgreSQL has lost its last ticks", async () => {
      const store = await open();
      await store.append({ ...creation("a"), entries: [move(0)] });
      await store.append({ ...moveAt("a", 1), unsynced: true });
      await ask(
        database,
        `DELETE FROM journal WHERE first = 1; UPDATE open_matches SET length = 1`,
      );
      assert.equal(await store.append({ ...moveAt("a", 2), unsynced: true }), "fenced");
      assert.deepEqual(await store.claim(), [
        { record: creation("a").record, epoch: 2, entries: [move(0)] },
      ]);
    });

    it("lets no more matches be created at once than a player may have", async () => {
      const allowance = { matchesPerPlayer: 10 };
      const all = [await open({ allowance }), await open({ allowance }), await open({ allowance })];
      const ids = Array.from({ length: 24 }, (_, i) => `m${i}`);
      const verdicts = await Promise.all(ids.map((id, i) => all[i % 3].append(creation(id))));
      assert.equal(verdicts.filter((verdict) => verdict === "committed").length, 10);
    });

    it("fences an owner whose lease has lapsed, in every kind of write", async () => {
      const [stale, heir] = [await open({ owner: "stale" }), await open()];
      await stale.append(creation("a"));
      do await ask(database, `UPDATE leases SET expires = now() WHERE owner = 'stale'`);
      while ((await heir.claim()).length === 0);
      assert.equal(await stale.append(moveAt("a", 0)), "fenced");
      assert.equal(await stale.append(ending("a", 0)), "fenced");
      assert.equal(await stale.append(creation("a")), "fenced");
      assert.equal(await heir.append({ ...ending("a", 0), epoch: 2 }), "committed");
      assert.equal((await heir.rankingsOf("ann"))[0].matches, 1);
    });

    it("takes over early only from a suspect that has missed a renewal, and tells it", async () => {
      const lost: string[] = [];
      let suspects = ["slow"];
      const slow = await open({ owner: "slow", onLost: (id) => lost.push(id) });
      const heir = await open({ suspects: () => suspects });
      await slow.append(creation("a"));
      const claimAt = async (left: string) => {
        await ask(database, `UPDATE leases SET expires = now() + '${left}' WHERE owner = 'slow'`);
        return (await heir.claim()).length;
      };
      assert.equal(await claimAt("1 hour"), 0);
      suspects = [];
      assert.equal(await claimAt("2.6 seconds"), 0);
      suspects = ["slow"];
      while ((await claimAt("2.6 seconds")) === 0);
      await until(() => lost.includes("a"));
    });

    it("gives each ownerless match to exactly one claimer, and some to each", async () => {
      const [gone, ...heirs] = [await open(), await open(), await open()];
      await Promise.all(Array.from({ length: 120 }, (_, i) => gone.append(creation(`m${i}`))));
      await gone.shutdown();
      const claims = await Promise.all(heirs.map((heir) => heir.claim()));
      assert.ok(claims.every((claim) => claim.length >= 50));
      const ids = [...claims.flat(), ...(await heirs[0].claim())].map((match) => match.record.id);
      assert.deepEqual([ids.length, new Set(ids).size], [120, 120]);
    });

    it("takes nothing from a process that claimed a moment earlier", async () => {
      const heirs = [await open(), await open(), await open()];
      const ids = Array.from({ length: 40 }, (_, i) => `m${i}`);
      await Promise.all(ids.map((id) => heirs[0].append(creation(id))));
      for (let round = 0; round < 12; round++) {
        await ask(database, `UPDATE open_matches SET owner = 'gone'`);
        const claims = await Promise.all(heirs.map((heir) => heir.claim()));
        assert.equal(claims.flat().length, ids.length);
      }
    });

    it("stops a dead owner's matches at its last beat, while the clock runs on for the others", async () => {
      const [gone, heir] = [await open(), await open()];
      const time = { at: 0, dueAt: 60_000 };
      await gone.append({ ...creation("a"), time });
      await heir.append({ ...creation("b"), time });
      await gone.beat(false);
      await until(async () => {
        await heir.beat(true);
        return (await heir.turnsOf("ann")).get("b")!.msLeft! < 59_900;
      });
      await gone.shutdown();
      assert.equal((await heir.claim())[0].at, 0);
    });

    it("takes no time from a match that is claimed by a process whose clock is behind", async () => {
      const [gone, behind] = [await open(), await open()];
      await gone.beat(true);
      await ask(database, `UPDATE clock SET ms = ms + 60000`);
      await gone.beat(true);
      await gone.append({ ...creation("a"), time: { at: 0, dueAt: 30_000 } });
      await gone.shutdown();
      await behind.claim();
      const heir = await open();
      assert.ok((await heir.turnsOf("ann")).get("a")!.msLeft! > 25_000);
    });

    it("gives each sleeping match to one of those that wake it at once", async () => {
      const wakers = [await open(), await open(), await open()];
      const ids = Array.from({ length: 40 }, (_, i) => `m${i}`);
      const asleep = { time: { at: 0 }, sleep: { wakeAt: 0, aloneSince: 0 } };
      await Promise.all(ids.map((id) => wakers[0].append({ ...creation(id), ...asleep })));
      const taken = await Promise.all([
        ...wakers.map((waker) => waker.wakeDue(10)),
        ...wakers.flatMap((waker) => ids.map((id) => waker.wake(id))),
      ]);
      const woken = taken
        .flat()
        .flatMap((match) => (typeof match === "string" ? [] : match.record.id));
      assert.deepEqual(woken.sort(), ids.sort());
    });

    it("leaves a damaged or unplayable match to the others, and tries it no more itself", async () => {
      const gone = await open();
      for (const id of "ab") await gone.append({ ...creation(id), entries: [move(0)] });
      await gone.shutdown();
      await ask(database, `UPDATE journal SET first = 1 WHERE match_id = 'a'`);
      const damage: string[] = [];
      const first = await open({ onDamage: (id, reason) => damage.push(`${id}: ${reason}`) });
      const [b] = await first.claim();
      await first.setAside("b", b.epoch, "no rules");
      assert.deepEqual([await first.claim(), damage], [[], ["a: the journal lacks entry 0"]]);
      assert.deepEqual((await (await open()).claim())[0].entries, [move(0)]);
    });

    it("takes up a match that it had set aside, once another has played it on and gone", async () => {
      const [first, second] = [await open(), await open()];
      await first.append(creation("a"));
      await first.setAside("a", 1, "no such game");
      await second.claim();
      await second.reinstate("a");
      await second.shutdown();
      assert.equal((await first.claim()).length, 1);
    });

    it("takes up a match whose creation arrives long after it was given up", async () => {
      const { relay, store } = await openThroughRelay();
      void relay.breakAt("COMMIT", "before");
      await assert.rejects(store.append(creation("a")));
      assert.deepEqual(await store.claim(), []);
      await (await open()).append(creation("a"));
      const [owner] = await ask<{ owner: string }>(
        database,
        `SELECT owner FROM leases WHERE owner NOT IN (SELECT owner FROM open_matches)`,
      );
      await ask(database, `UPDATE open_matches SET owner = $1`, [owner.owner]);
      assert.equal((await store.claim()).length, 1);
    });

    it("takes up a match that was stored though its creation failed", async () => {
      const { relay, store } = await openThroughRelay();
      void relay.breakAt("COMMIT", "after");
      await assert.rejects(store.append(creation("a")));
      assert.deepEqual(await store.claim(), [
        { record: creation("a").record, epoch: 2, entries: [] },
      ]);
    });

    it("loses no rating change when two processes rate the same players at once", async () => {
      const pair = [await open(), await open()];
      const matches = Array.from({ length: 40 }, async (_, i) => {
        const players = i % 4 < 2 ? ["ann", "bob"] : ["bob", "ann"];
        await pair[i % 2].append(creation(`m${i}`, players));
        await pair[i % 2].append(ending(`m${i}`, 0, { players }));
        const { seats } = (await pair[0].summary(`m${i}`))!;
        return seats.find((seat) => seat.player === "ann")!.ratingChange!;
      });
      const total = (await Promise.all(matches)).reduce((sum, change) => sum + change);
      const [{ rating, matches: count }] = await pair[0].rankingsOf("ann");
      assert.deepEqual([rating, count], [1000 + total, 40]);
    });

    for (const when of ["before", "after"] as const) {
      it(`counts a write once when the connection breaks just ${when} its commit`, async () => {
        const { relay, store } = await openThroughRelay();
        const writes = [
          [creation("a"), "COMMIT"],
          [moveAt("a", 0), '"epoch":1,"first":0'],
          [ending("a", 1), "COMMIT"],
        ] as const;
        for (const [write, text] of writes) {
          void relay.breakAt(text, when);
          await assert.rejects(store.append(write), { name: "Outage" });
          assert.equal(await store.append(write), "committed");
        }
        assert.deepEqual((await store.finished("a"))!.entries, [move(0), move(1)]);
        assert.equal((await store.rankingsOf("ann"))[0].matches, 1);
      });
    }

    it("claims again what it had claimed when the connection broke", async () => {
      const gone = await open();
      await gone.append(creation("a"));
      await gone.shutdown();
      const { relay, store } = await openThroughRelay();
      void relay.breakAt("WITH refused", "after");
      await assert.rejects(store.claim(), { name: "Outage" });
      assert.equal((await store.claim()).length, 1);
      assert.deepEqual(await store.claim(), []);
    });

    it("refuses a store from a newer release", async () => {
      await (await open()).shutdown();
      await ask(database, `UPDATE settings SET value = '99' WHERE name = 'version'`);
      await assert.rejects(open(), /^Refusal: postgres:.* newer Roomwright \(store version 99/);
      assert.deepEqual(await ask(database, `SELECT * FROM leases`), []);
    });

    it("says which database cannot be used, without its password", async () => {
      const url = `${database.replace("@", ":hunter2@")}_missing`;
      await assert.rejects(open({ database: url }), (error: Error) => {
        assert.match(
          error.message,
          /^The database postgres:.*_missing cannot be used: .*not exist/,
        );
        return !error.message.includes("hunter2");
      });
      await assert.rejects(open({ database: "localhost" }), /--database must be a URL/);
    });

    it("takes over a whole SQLite store, but not while either is in use, nor twice", async () => {
      const data = mkdtempSync(join(tmpdir(), "roomwright-"));
      after(() => rmSync(data, { recursive: true }));
      const sqlite = await openStore({ data });
      for (let i = 0; i < 250; i++) {
        await sqlite.append(creation(`m${i}`));
        await sqlite.append(ending(`m${i}`, 0, { at: i }));
        await sqlite.close(`m${i}`, 1);
      }
      const snapshot = { format: SNAPSHOT_FORMAT, entries: 1, state: "{}" };
      await sqlite.append(creation("live"));
      await sqlite.append({ ...moveAt("live", 0), snapshot });
      await sqlite.append(moveAt("live", 1));
      await sqlite.append(arenaCreation("pond"));
      await sqlite.append(cutAt("pond", 0));
      await sqlite.ban({ player: "eve", reason: "spam", at: 1 });
      await sqlite.builds.keep(buildNamed("a"), 1);
      const contents = async (store: Store) => [
        await store.builds.find("a"),
        await store.builds.serverPart("a"),
        await store.builds.file("games/all.wasm"),
        store.tokenKey,
        await store.historyOf("ann", { withPrivate: true, limit: 999 }),
        await store.unfinishedOf("ann", 9),
        await store.finished("m249"),
        await store.rankingsOf("ann"),
        await store.bans(),
      ];
      const before = await contents(sqlite);
      await assert.rejects(moveToPostgres(data, database), /Another Roomwright server/);
      await sqlite.shutdown();
      const early = await open();
      await assert.rejects(moveToPostgres(data, database), /A server is running/);
      await early.shutdown();

      assert.equal(await moveToPostgres(data, database), 252);
      await assert.rejects(moveToPostgres(data, database), /already has matches/);
      const moved = await open();
      assert.deepEqual(await contents(moved), before);
      assert.deepEqual(
        (await moved.claim()).sort((a, b) => a.record.id.localeCompare(b.record.id)),
        [
          { record: creation("live").record, epoch: 2, snapshot, entries: [move(1)] },
          {
            record: arenaCreation("pond").record,
            epoch: 2,
            snapshot: cutAt("pond", 0).snapshot,
            entries: [],
          },
        ],
      );
    });
  });
});
