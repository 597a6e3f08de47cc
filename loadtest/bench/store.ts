// What an append and a start cost the SQLite store, and whether finished matches add to either.
// Usage: tsx loadtest/bench/store.ts [--short]

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Write } from "../../rooms/store.ts";
import type { Entry } from "../../rules/journal.ts";
import { openStore } from "../../server/store/open.ts";
import type { Store } from "../../server/store/store.ts";

const short = process.argv.includes("--short");
const FINISHED = short ? [1000, 10_000] : [10_000, 100_000];
const COMMITS = short ? 2000 : 20_000;
const ROOMS = 25;
const MOVES_A_MATCH = 40;

function moveOf(n: number): Entry {
  return { type: "move", seat: n % 2, move: { x: n % 4, y: 1, z: 2 }, id: n, at: n * 900 };
}

function rosterOf(id: string, phase: "playing" | "over"): Write["roster"] {
  const players = [`${id}-first`, `${id}-second`];
  return {
    phase,
    seats: players.map((player) => ({ player, name: "A", bot: false, left: false })),
  };
}

async function create(store: Store): Promise<string> {
  const id = crypto.randomUUID().slice(0, 13);
  const header = { game: "bench", version: 1, options: {}, secret: "0".repeat(64) };
  const record = { id, createdAt: Date.now(), header, creator: "", creatorWatches: false };
  await store.append({
    id,
    epoch: 1,
    first: 0,
    entries: [],
    record: {
      ...record,
      private: false,
      table: "",
      matchmakingKey: "",
      ratable: true,
      starts: "full",
    },
    roster: rosterOf(id, "playing"),
  });
  return id;
}

async function finish(store: Store): Promise<void> {
  const id = await create(store);
  const result = { outcome: { winners: [0], reason: "line" }, world: "" };
  await store.append({
    id,
    epoch: 1,
    first: 0,
    entries: Array.from({ length: MOVES_A_MATCH }, (_, n) => moveOf(n)),
    roster: rosterOf(id, "over"),
    ending: { result, rated: true, at: Date.now() },
  });
  await store.close(id, 1);
}

async function cpuMicroseconds(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

const data = mkdtempSync(join(tmpdir(), "roomwright-bench-"));
let store = await openStore({ data });
let made = 0;
const rows = [];
for (const finished of FINISHED) {
  const toMake = finished - made;
  const making = await cpuMicroseconds(async () => {
    for (; made < finished; made += ROOMS) {
      await Promise.all(Array.from({ length: ROOMS }, () => finish(store)));
    }
  });
  await store.shutdown();
  const start = await cpuMicroseconds(async () => (store = await openStore({ data })).claim());
  const ids = await Promise.all(Array.from({ length: ROOMS }, () => create(store)));
  const appending = await cpuMicroseconds(async () => {
    for (let first = 0; first < COMMITS; first++) {
      await Promise.all(
        ids.map((id) => store.append({ id, epoch: 1, first, entries: [moveOf(first)] })),
      );
    }
  });
  for (const id of ids) {
    const ending = {
      result: { outcome: { winners: [], reason: "" }, world: "" },
      rated: false,
      at: 0,
    };
    await store.append({
      id,
      epoch: 1,
      first: COMMITS,
      entries: [],
      roster: rosterOf(id, "over"),
      ending,
    });
    await store.close(id, 1);
  }
  rows.push({
    "finished matches": finished,
    "append, µs": Number((appending / COMMITS / ROOMS).toFixed(2)),
    "create, rate and close, µs": Math.round(making / toMake),
    "start, µs": start,
  });
}
console.table(rows);
await store.shutdown();
rmSync(data, { recursive: true });
