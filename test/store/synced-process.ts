// Writes to a store as the test of syncs tells it to, and prints a line at each point of interest.
import { statSync, writeSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { openStore } from "../../store/open.ts";
import { DATABASE_FILE, LOG_BYTES } from "../../store/sqlite/file.ts";
import { until } from "../support/until.ts";
import { creation, ending, moveAt } from "./writes.ts";

const LEAST_TICKS = 30;

const [data, script] = process.argv.slice(2);
const say = (word: string) => writeSync(1, `${word}\n`);
const store = await openStore({ data, ...(script === "unsafe" && { fsync: false }) });
const ids = Array.from({ length: 200 }, (_, n) => `m${n}`);
const tick = (id: string, n: number) => store.append({ ...moveAt(id, n), unsynced: true });
const attempt = (n: number) =>
  store.append(moveAt("a", n)).then(say, (error) => say(`${error.message} / ${store.trouble()}`));

const SCRIPTS = {
  async usual() {
    for (let n = 0; n < 6; n++) await attempt(n);
    await store.append({ ...ending("a", 6), unsynced: true }).then(say);
    await store.rename("ann", "Anna").then(() => say("committed"));
    say("crowd");
    await Promise.all(ids.map((id) => store.append(creation(id))));
    await Promise.all(ids.map((id) => store.append(moveAt(id, 0))));
    const began = performance.now();
    say("ticks");
    await tick("m0", 1);
    let [n, ticking] = [2, true];
    setTimeout(() => (ticking = false), 1000);
    await until(async () => (await tick("m0", n++), !ticking && n > LEAST_TICKS));
    // Node's pool has one thread here, so a sync that has been asked for comes before this.
    await stat(data);
    say("long");
    say(`${Math.ceil(performance.now() - began)} ms of ticks`);
    const entries = [{ type: "move" as const, seat: 0, move: "x".repeat(LOG_BYTES) }];
    await store.append({ ...creation("long"), entries });
    await until(async () => {
      await tick("m0", n++);
      return statSync(join(data, `${DATABASE_FILE}-wal`)).size <= LOG_BYTES;
    });
    await store.append(moveAt("m1", 1));
  },
  async slow() {
    let ticks = 0;
    let synced = false;
    const waiting = store.append(creation("b")).then(() => (synced = true));
    for (; ticks < 5; ticks++) await tick("a", ticks);
    say(`${ticks} ticks, synced: ${synced}`);
    await waiting;
  },
  async failing() {
    for (let n = 0; n < 4; n++) await attempt(n);
    await tick("a", 4).catch(() => say("no tick"));
    await until(() => store.trouble() === undefined);
    for (let n = 2; n < 5; n++) await attempt(n);
  },
  async waking() {
    await store.append({ ...moveAt("a", 0), time: { at: 0 }, sleep: { aloneSince: 0 } });
    await store.rename("ann", "Anna").catch(() => say("refused"));
    say(typeof (await store.wake("a")));
  },
  async creating() {
    await store.claim();
    await store.append(creation("b")).catch(() => say("refused"));
    for (const { record, epoch } of await store.claim()) say(`${record.id} ${epoch}`);
    say(`${(await store.claim()).length} more`);
  },
  async unsafe() {
    for (let n = 0; n < 6; n++) await attempt(n);
  },
};

await store.append(creation("a"));
say("begin");
await SCRIPTS[script]();
say("end");
await store.shutdown();
