import assert from "node:assert/strict";
import { mock } from "node:test";
import { commitmentTo } from "../../../rules/fairness.ts";
import { digestOf } from "../../../rules/replay/file.ts";
import { useServer } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";

describe("the download of a replay", () => {
  const server = useServer();
  const header = { game: "race", version: 1, options: { z: 1, a: "é😀" }, secret: "s" };
  const result = { outcome: { winners: [0], reason: "goal" }, world: "w" };
  const urlOf = (id: string) => `${server.url}/api/matches/${id}/replay`;
  afterEach(() => mock.restoreAll());

  /** Stores a match in runs of these lengths, and gives its file as made in one piece. */
  async function store(id: string, runs: number[]) {
    const record = { id, createdAt: 1, header, creator: "", table: "", matchmakingKey: "" };
    const all: any[] = [];
    for (const [index, length] of runs.entries()) {
      const first = all.length;
      const entries = Array.from({ length }, (_, n) => ({
        type: "move",
        seat: 0,
        move: { z: first + n, 10: "\n", a: ["ß😀", '"},{"type":\\'] },
      }));
      all.push(...entries);
      await server.service.store.append({
        id,
        epoch: 1,
        first,
        entries,
        ...(index === 0 && { record: { ...record, ratable: false } }),
        roster: { phase: "playing", seats: [] },
        ...(index === runs.length - 1 && { ending: { result, rated: false, at: 2 } }),
      } as any);
    }
    const opening = { roomwright: 1, id, createdAt: 1, ...header, commitment: commitmentTo("s") };
    const closing = { type: "result", ...result, digest: digestOf(header, all) };
    return [opening, ...all, closing].map((line) => `${JSON.stringify(line)}\n`).join("");
  }

  /** Counts the pages that are read, and has each but a download's first wait for `gate`. */
  function watchPages(gate?: Promise<void>) {
    const { store } = server.service;
    const open = store.finishedPages.bind(store);
    const seen = { pages: 0 };
    mock.method(store, "finishedPages", async (id: string) => {
      const match = (await open(id))!;
      async function* pages() {
        for await (const page of match.pages) {
          seen.pages++;
          yield page;
          if (!match.short) await gate;
        }
      }
      return { ...match, pages: pages() };
    });
    return seen;
  }

  it("is the same file, byte for byte, however its journal falls into pages", async () => {
    for (const runs of [[1], [249, 1, 1], [250, 250], [3, 2000, 1, 1, 600], Array(300).fill(1)]) {
      const id = `runs-${runs.length}-${runs[0]}`;
      const expected = await store(id, runs);
      assert.equal(await (await fetch(urlOf(id))).text(), expected);
    }
  });

  it("reads no page for HEAD", async () => {
    await store("head", [300, 300]);
    const seen = watchPages();
    const { status, headers } = await fetch(urlOf("head"), { method: "HEAD" });
    assert.deepEqual([status, seen.pages], [200, 0]);
    assert.match(headers.get("content-disposition")!, /race-head\.jsonl/);
  });

  it("breaks off, and gives no shorter file, if the match is deleted on the way", async () => {
    await store("pruned", [300, 300, 300]);
    let release!: () => void;
    const seen = watchPages(new Promise((resolve) => (release = resolve)));
    const reading = fetch(urlOf("pruned")).then((response) => response.text());
    await until(() => seen.pages === 1);
    await server.service.store.close("pruned", 1);
    await server.service.store.forget(Date.now(), 100);
    release();
    await assert.rejects(reading);
    await until(() => server.logs.some((line) => line.includes("lacks entry 300")));
  });

  it("is refused quickly past 64 long ones at once, and then given again", async () => {
    const expected = await store("crowded", [250, 1]);
    let release!: () => void;
    watchPages(new Promise((resolve) => (release = resolve)));
    const downloads = Array.from({ length: 65 }, () => fetch(urlOf("crowded")));
    const refused = (response: Response) => (response.ok ? Promise.reject() : response.status);
    assert.equal(await Promise.any(downloads.map((each) => each.then(refused))), 503);
    release();
    const texts = await Promise.all(downloads.map(async (each) => (await each).text()));
    assert.equal(texts.filter((text) => text === expected).length, 64);
    assert.equal(await (await fetch(urlOf("crowded"))).text(), expected);
  });
});
