import assert from "node:assert/strict";
import type { Reminder } from "../../match/stored.ts";
import type { StoredHook } from "../../store/outbox.ts";
import type { Store } from "../../store/store.ts";
import { creation, ending, moveAt, playOn } from "./writes.ts";

export function keepsTheOutbox(store: () => Store, restart: () => Promise<unknown>) {
  const take = (hook: StoredHook = "onTurn", now = 1) => store().outbox.take(hook, now, 100, 9);
  const events = async (hook?: StoredHook, now?: number) =>
    (await take(hook, now)).map(({ event }) => JSON.parse(event));
  const remind = (first: number, ...reminders: Reminder[]) =>
    store().append({ ...moveAt("a", first), reminders });
  beforeEach(() => store().append(creation("a")));

  it("keeps a reminder through a restart, and gives it again until it is heard", async () => {
    await remind(0, { player: "bob", deadline: 77 });
    await restart();
    const [call] = await take();
    assert.deepEqual(JSON.parse(call.event), { id: "a", player: "bob", deadline: 77 });
    assert.deepEqual([await take(), await take("onMatchEnd", 999)], [[], []]);
    await store().outbox.postpone(call, 50);
    const [again] = await take("onTurn", 50);
    assert.deepEqual([again.attempts, await store().outbox.size("onTurn")], [2, 1]);
    await store().outbox.settle(again);
    await store().outbox.postpone(call, 0);
    await store().outbox.release("onTurn");
    assert.deepEqual([await take("onTurn", 999), await store().outbox.size("onTurn")], [[], 0]);
  });

  it("brings back no reminder for a repeated write, with entries or without", async () => {
    const moved = { ...moveAt("a", 0), reminders: [{ player: "bob" }] };
    const lookedAway = { ...moveAt("a", 1), entries: [], reminders: [{ player: "ann" }] };
    for (const write of [moved, lookedAway]) {
      await store().append(write);
      await store().outbox.settle((await take())[0]);
      await store().append(write);
      assert.deepEqual(await take("onTurn", 999), []);
    }
  });

  it("replaces a reminder by the player's next, even while the first is being heard", async () => {
    await remind(0, { player: "bob" });
    const [first] = await take();
    await remind(1, { player: "bob" });
    await store().outbox.settle(first);
    assert.equal((await take()).length, 1);
    await remind(2, { player: "bob", deadline: 5 });
    assert.deepEqual(await events("onTurn", 999), [{ id: "a", player: "bob", deadline: 5 }]);
  });

  it("drops a reminder when its turn is over, and all when the match is", async () => {
    await remind(0, { player: "ann" }, { player: "bob" });
    await remind(1, { player: "ann", over: true });
    assert.deepEqual(await events(), [{ id: "a", player: "bob" }]);
    await store().append({ ...ending("a", 2), reminders: [{ player: "ann" }] });
    assert.equal(await store().outbox.size("onTurn"), 0);
  });

  it("announces each end but that of a practice, and says whether it was rated", async () => {
    await playOn(store(), "rated", { announced: true });
    await playOn(store(), "friendly", { announced: true, rated: false });
    await playOn(store(), "practice", { announced: true, rated: false, practice: true });
    await store().setAside("a", 1, "no rules");
    await store().endSetAside("a", "stopped", true);
    const ends = (await events("onMatchEnd")).map(({ id, rated }) => `${id} ${rated}`);
    assert.deepEqual(ends.sort(), ["a false", "friendly false", "rated true"]);
  });
}
