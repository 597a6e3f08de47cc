// Downloads of the longest replays: how long they hold the server's thread, and what they keep.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { newId, newSecret } from "../../match/ids.ts";
import type { MatchRecord } from "../../match/stored.ts";
import { TICKS_PER_SECOND } from "../../rules/contract.ts";
import type { Entry, Header } from "../../rules/journal.ts";
import { createLog } from "../../server/log.ts";
import { startServer } from "../../server/server.ts";
import type { Store } from "../../store/store.ts";
import { dataFolder } from "./rig.ts";
import type { Bench, Row } from "./rows.ts";

const AT_ONCE = 4;
const HOLD_MS = 100;
const ENTRIES_PER_WRITE = 500;

/** In a process of its own, so that reading costs the server nothing. */
const DOWNLOADER = `await Promise.all(Array.from({ length: ${AT_ONCE} }, async () => {
  await fetch(process.argv[1], { method: "HEAD" });
  const response = await fetch(process.argv[1]);
  if (!response.ok) throw new Error(await response.text());
  for await (const _ of response.body);
}))`;

export const key = (n: number): Entry => ({
  type: "move",
  seat: n % 26,
  move: { key: "hjklyubn"[n % 8] },
  id: `0f3c9a7e${n.toString(36)}`,
  at: 10 * n,
});

/** Half a second in which each of four players changes their input on every tick. */
export const ticks = (n: number): Entry => ({
  type: "ticks",
  count: TICKS_PER_SECOND / 2,
  fields: ["forward", "strafe", "turn", "fire", "lag"],
  changes: Array.from({ length: 2 * TICKS_PER_SECOND }, (_, i) => [
    i >> 2,
    i % 4,
    [1, 0, Math.sin(n + i), i % 7 === 0, 3],
  ]),
});

export async function addMatch(
  store: Store,
  length: number,
  entryAt: typeof key,
  played: Partial<Header> = {},
): Promise<string> {
  const id = newId();
  const header = { game: "long", version: 1, options: {}, secret: newSecret(), ...played };
  const record = { id, createdAt: 0, header, creator: "", ratable: false } as MatchRecord;
  const write = { id, epoch: 1 };
  await store.append({ ...write, first: 0, entries: [], record });
  for (let first = 0; first < length; first += ENTRIES_PER_WRITE) {
    const count = Math.min(ENTRIES_PER_WRITE, length - first);
    const entries = Array.from({ length: count }, (_, n) => entryAt(first + n));
    await store.append({ ...write, first, entries });
  }
  await store.append({
    ...write,
    first: length,
    entries: [{ type: "halt", reason: "stopped" }],
    roster: { phase: "over", seats: [] },
    ending: { result: { outcome: { winners: [], reason: "" }, world: "" }, rated: false, at: 0 },
  });
  return id;
}

/** A hold counts only as far as the process was working, so that a busy machine changes little. */
async function download(url: string): Promise<{ holdMs: number; megabytes: number }> {
  const args = ["--input-type=module", "-e", DOWNLOADER, url];
  const downloading = promisify(execFile)(process.execPath, args);
  const before = process.memoryUsage.rss();
  let [peak, holdMs, at, cpu] = [before, 0, performance.now(), process.cpuUsage()];
  const sampler = setInterval(() => {
    const { user, system } = process.cpuUsage(cpu);
    holdMs = Math.max(holdMs, Math.min(performance.now() - at, (user + system) / 1000));
    peak = Math.max(peak, process.memoryUsage.rss());
    [at, cpu] = [performance.now(), process.cpuUsage()];
  }, 1);
  await downloading.finally(() => clearInterval(sampler));
  return { holdMs, megabytes: (peak - before) / 1e6 };
}

export const replays: Bench = async ({ laps, short }) => {
  const settings = { games: [], port: 0, host: "127.0.0.1", log: createLog("error") };
  const server = await startServer({ ...settings, data: dataFolder() });
  const rows: Row[] = [];
  try {
    for (const [name, length, entryAt] of [
      ["378,000 Nuggets keys", 378_000, key],
      ["an hour of Wolf", 7200, ticks],
    ] as const) {
      const id = await addMatch(server.service.store, short ? length / 100 : length, entryAt);
      const results = [];
      for (let lap = 0; lap < Math.min(2, laps); lap++) {
        results.push(await download(`${server.url}/api/matches/${id}/replay`));
      }
      const work = `${AT_ONCE} downloads at once of ${name}`;
      const holds = results.map(({ holdMs }) => holdMs);
      const growth = results.map(({ megabytes }) => megabytes);
      rows.push(
        { work: `${work}: the longest hold`, unit: "ms", measured: holds, target: HOLD_MS },
        { work: `${work}: more memory`, unit: "MB", measured: growth, target: 100 },
      );
    }
  } finally {
    await server.stop();
  }
  return rows;
};
