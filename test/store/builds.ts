import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import type { Store } from "../../store/store.ts";
import { creation } from "./writes.ts";

const LIBRARY = createHash("shake128", { outputLength: 100_000 }).digest("hex");

/** A build whose script has one changing line amid a large library. */
export function buildNamed(id: string, view = `games/${id}.js`, more = {}) {
  const script = `${LIBRARY.slice(0, 100_000)}é ${id}\n${LIBRARY.slice(100_000)}`;
  const files = new Map([
    [view, Buffer.from(`draw ${view}`)],
    ["games/all.wasm", Buffer.from([0, 255, 128])],
  ]);
  const browser = { entry: view, files };
  return {
    id,
    interface: 1,
    editions: ["duel 1"],
    upgrades: false,
    script,
    map: "{}",
    browser,
    ...more,
  };
}

export function keepsBuilds(store: () => Store, restart: () => Promise<unknown>) {
  const keep = (build, at = 1) => store().builds.keep(build, at);
  async function begin(id: string, build?: string) {
    const write = creation(id);
    write.record.header.build = build;
    await store().append(write);
  }
  async function left(ids: string) {
    const found = await Promise.all([...ids].map((id) => store().builds.find(id)));
    return found.map((build) => build?.id ?? "").join("");
  }

  it("numbers builds as it first sees them, and gives each back whole", async () => {
    const numbers = [];
    for (const id of "bab") numbers.push(await keep(buildNamed(id)));
    assert.deepEqual(numbers, [1, 2, 1]);
    const together = await Promise.all([..."cdc"].map((id) => keep(buildNamed(id))));
    assert.deepEqual([together[0] === together[2], together[0] + together[1]], [true, 7]);
    await restart();
    const { builds } = store();
    assert.deepEqual(await builds.serverPart("a"), { script: buildNamed("a").script, map: "{}" });
    assert.deepEqual(await builds.file("games/all.wasm"), Buffer.from([0, 255, 128]));
    assert.equal(await builds.file("script"), undefined);
    assert.deepEqual(await builds.having("duel 1", 2), ["b", "a"]);
    assert.deepEqual(await builds.having("el 1", 2), []);
  });

  it("knows the view that was deployed last, and keeps older ones until they are pruned", async () => {
    await begin("match", "a");
    for (const [at, view] of ["games/1.js", "games/2.js"].entries())
      await keep(buildNamed("a", view), at);
    const { builds } = store();
    assert.equal((await builds.find("a"))!.view, "games/2.js");
    assert.ok(await builds.file("games/1.js"));
    await builds.forget(9);
    assert.equal(await builds.file("games/1.js"), undefined);
    assert.ok((await builds.file("games/2.js")) && (await builds.file("games/all.wasm")));
  });

  it("prunes only builds that no match has, none can have moved onto, and no server offers", async () => {
    for (const id of "abcdef")
      await keep(buildNamed(id, undefined, { upgrades: "ad".includes(id) }));
    await begin("match", "b");
    await store().builds.touch(buildNamed("f"), 9);
    assert.equal(await store().builds.forget(9), 3);
    assert.equal(await left("abcdef"), "bdf");
    assert.equal((await store().builds.serverPart("b")).script, buildNamed("b").script);
  });

  it("keeps the first build of each version while a match names none, and binds a match once", async () => {
    await begin("old");
    for (const id of "abc")
      await keep(buildNamed(id, undefined, id === "c" ? { editions: ["duel 2"] } : {}));
    const { builds } = store();
    await builds.forget(9);
    assert.equal(await left("abc"), "ac");
    for (const id of "ac") await builds.bind("old", id);
    assert.equal(await builds.of("old"), "a");
    await builds.forget(9);
    assert.equal(await left("abc"), "a");
  });
}
