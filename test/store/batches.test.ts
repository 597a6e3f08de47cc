import assert from "node:assert/strict";
import { batchesOf, type Committer } from "../../store/batches.ts";
import { until } from "../support/until.ts";
import { ending, moveAt } from "./writes.ts";

describe("batches of writes", () => {
  it("commit those of one turn of the event loop together, and wait for no more", async () => {
    const commits: string[] = [];
    const commit: Committer["commit"] = async (appends) => {
      commits.push(appends.map(({ write }) => write.id).join(""));
      return appends.map(() => "committed");
    };
    const batches = batchesOf({ commit } as Committer);
    const append = (id: string) => batches.append({ id, epoch: 1, first: 0, entries: [] });

    await append("a");
    await append("a");
    await Promise.all(["b", "c", "d"].map(append));
    assert.deepEqual(commits, ["a", "a", "bcd"]);
  });

  it("gather behind a sync, which holds up no other match's ticks and no match's order", async () => {
    const commits: string[] = [];
    const syncs: (() => void)[] = [];
    const commit: Committer["commit"] = async (appends, synced) => {
      commits.push(`${synced ? "sync" : "write"} ${appends.map(({ write }) => write.id).join("")}`);
      if (synced) await new Promise<void>((resolve) => syncs.push(resolve));
      return appends.map(() => "committed");
    };
    const batches = batchesOf({ commit } as Committer);
    const tick = (id: string) => batches.append({ ...moveAt(id, 0), unsynced: true });

    void batches.append(moveAt("a", 0));
    await until(() => syncs.length === 1);
    void batches.append(moveAt("b", 0));
    await Promise.all([tick("x"), tick("y")]);
    void batches.append({ ...ending("x", 1), unsynced: true });
    const behindItsOwn = tick("a");
    await tick("y");
    assert.deepEqual(commits, ["sync a", "write xy", "write y"]);
    syncs[0]();
    await behindItsOwn;
    await until(() => syncs.length === 2);
    assert.deepEqual(commits.slice(3).sort(), ["sync bx", "write a"]);
  });
});
