import assert from "node:assert/strict";
import { mock } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { batchesOf, type Committer } from "../../store/batches.ts";

describe("batches of writes", () => {
  afterEach(() => mock.reset());

  it("commit at once while the store is quiet, and gather while it is busy", async () => {
    let now = 0;
    mock.method(performance, "now", () => now);
    let ring!: () => void;
    mock.method(globalThis, "setTimeout", (callback: () => void) => (ring = callback));
    const commits: string[] = [];
    const commit: Committer["commit"] = (appends) => {
      commits.push(appends.map(({ write }) => write.id).join(""));
      return appends.map(() => "committed");
    };
    const batches = batchesOf({ commit } as Committer);
    const append = (id: string) => batches.append({ id, epoch: 1, first: 0, entries: [] });

    await append("a");
    await append("a");
    for (const id of "bcd") {
      void append(id);
      await nextTurn();
    }
    assert.deepEqual(commits, ["a", "a"]);
    ring();
    now = 5;
    await nextTurn();
    await append("e");
    assert.deepEqual(commits, ["a", "a", "bcd", "e"]);
  });
});
