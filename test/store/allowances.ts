import assert from "node:assert/strict";
import { mock } from "node:test";
import type { Store, StoreSettings } from "../../store/store.ts";
import { creation, ending, moveAt } from "./writes.ts";

const DAY_MS = 86_400_000;

export function keepsAllowances(
  store: () => Store,
  restart: (settings?: StoreSettings) => Promise<unknown>,
) {
  let date: number;
  beforeEach(() => {
    date = 20_000 * DAY_MS;
    mock.method(Date, "now", () => date);
  });
  afterEach(() => mock.reset());

  function create(id: string, player: string, address?: string, record = {}) {
    const write = { ...creation(id, [player], { createdAt: date, ...record }), address };
    return store().append(write);
  }

  /** Stores some 4,000 bytes: a quarter each as options, chat and two kinds of write. */
  async function spend(id: string, player: string, address?: string, record = {}) {
    const text = "é".repeat(500);
    const header = { game: "duel", version: 1, options: { text }, secret: "" };
    assert.equal(await create(id, player, address, { header, ...record }), "committed");
    const entries = [{ type: "move" as const, seat: 0, move: text }];
    const chat = { add: [{ number: 0, player, name: "", text, at: 1 }], drop: [] };
    await store().append({ ...moveAt(id, 0), entries, chat });
    await store().append({ ...moveAt(id, 1), entries });
    await store().append(ending(id, 2, { players: [player], at: date }));
  }

  it("creates no more of 250 matches at once than the player may have", async () => {
    await restart({ allowance: { matchesPerPlayer: 100 } });
    const ids = Array.from({ length: 250 }, (_, n) => `m${n}`);
    const unseated = (id: string) => creation(id, [], { creator: "ann" });
    const verdicts = await Promise.all(ids.map((id) => store().append(unseated(id))));
    assert.equal(verdicts.filter((verdict) => verdict === "committed").length, 100);
    assert.equal(await store().summary("m249"), undefined);
    assert.match((await store().overAllowance({ id: "ann" }))!, /You have 100 unfinished/);
    assert.equal(await store().append(unseated("m0")), "committed");
    await store().append({ ...moveAt("m0", 0), roster: unseated("m0").roster });
    assert.equal(await store().append(unseated("m249")), "committed");
    assert.equal(await create("opened", "ann", undefined, { creator: "" }), "committed");
  });

  it("creates nothing more that day for a player who has stored too much, and deletes nothing", async () => {
    await restart({ allowance: { storedBytesPerPlayer: 8000 } });
    await spend("a", "ann");
    await spend("b", "ann");
    await store().forgetSpending();
    assert.match((await store().overAllowance({ id: "ann" }))!, /^Your matches .* tomorrow/);
    assert.deepEqual([await create("c", "ann"), await create("d", "bob")], ["fenced", "committed"]);
    assert.equal((await store().finished("a"))!.entries.length, 3);
    date += DAY_MS;
    assert.equal(await create("c", "ann"), "committed");
    await store().forgetSpending();
    date -= DAY_MS;
    assert.equal(await store().overAllowance({ id: "ann" }), undefined);
  });

  it("adds up what all guests at an address have stored, rematches included", async () => {
    await restart({ allowance: { storedBytesPerAddress: 8000 } });
    await spend("a", "ann", "192.0.2.1");
    await spend("b", "ann", undefined, { rematchOf: "a" });
    const refusal = await store().overAllowance({ id: "bob", address: "192.0.2.1" });
    assert.match(refusal!, /^Matches from your address/);
    assert.equal(await create("c", "bob", "192.0.2.1"), "fenced");
    assert.equal(await create("d", "bob", "192.0.2.2"), "committed");
  });
}
