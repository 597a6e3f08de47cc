import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "../../loadtest/faults/programs.ts";
import { openStore } from "../../store/open.ts";
import { needs } from "../support/programs.ts";
import { tempFolder } from "../support/temp-folder.ts";

interface Event {
  thread: string;
  /** "write", "sync" and "synced" are of the store's log. Anything else is a line that was printed. */
  what: string;
}

/** Runs a script of synced-process.ts under strace, and gives what it did from "begin" to "end". */
function traced(script: string, inject?: string) {
  const [data, trace] = [tempFolder(), join(tempFolder(), "trace")];
  const flags = ["-f", "--seccomp-bpf", "-y", "-o", trace];
  flags.push("-e", "trace=write,pwrite64,fsync,fdatasync");
  if (inject) flags.push("-e", `inject=fdatasync:${inject}`);
  const node = [process.execPath, "--import=tsx", "test/store/synced-process.ts", data, script];
  // strace counts calls by thread, so all of Node's syncs are given to one.
  const env = { ...process.env, UV_THREADPOOL_SIZE: "1" };
  const printed = execFileSync(program("strace"), [...flags, ...node], { env, encoding: "utf8" });
  const events: Event[] = [];
  const syncing = new Set<string>();
  for (const line of readFileSync(trace, "utf8").split("\n")) {
    const [, thread, call = ""] = /^(\d+) +(.*)/.exec(line) ?? [];
    const note = (what: string) => events.push({ thread, what });
    const said = /^write\(1<.*?>, "(\w+)\\n"/.exec(call);
    if (said) note(said[1]);
    if (/^pwrite64\(\d+<.*?-wal>/.test(call)) note("write");
    if (/^f(data)?sync\(/.test(call)) note(call.includes("-wal>") ? "sync" : "other sync");
    if (/^f(data)?sync\(.*-wal>/.test(call)) syncing.add(thread);
    if (call.endsWith(" = 0") && syncing.delete(thread)) note("synced");
  }
  const at = (what: string) => events.findIndex((event) => event.what === what);
  const between = (from: string, to: string) => events.slice(at(from), at(to) + 1);
  return { data, between, lines: printed.trim().split("\n").slice(1, -1) };
}

const syncsIn = (events: Event[]) => events.filter(({ what }) => what.endsWith("sync"));

describe("a SQLite store's syncs, as the system sees them", () => {
  needs("strace");

  describe("by default", () => {
    let between: ReturnType<typeof traced>["between"];
    let lines: string[];
    before(() => void ({ between, lines } = traced("usual")));

    it("come between the writing of each move, outcome or name and its answer", () => {
      const order = between("begin", "crowd").map(({ what }) => what);
      assert.match(order.join(" "), /^begin( (write )+sync synced committed){8} crowd$/);
    });

    it("are shared by matches that write together", () => {
      assert.equal(syncsIn(between("crowd", "ticks")).length, 2);
    });

    it("follow ticks within a second, and are far fewer", () => {
      const { length } = syncsIn(between("ticks", "long"));
      const ms = parseInt(lines.find((line) => line.endsWith("ms of ticks"))!);
      // One each half second, by a timer that may have been running already.
      assert.ok(length >= 1 && length <= Math.ceil(ms / 500) + 1, `${length} syncs in ${ms} ms`);
    });

    it("are never on the main thread, not even when the log is copied and begun anew", () => {
      const [main, ...events] = between("begin", "end");
      assert.ok(between("long", "end").some(({ what }) => what === "other sync"));
      assert.deepEqual(
        syncsIn(events).filter(({ thread }) => thread === main.thread),
        [],
      );
    });
  });

  it("hold up no tick on a slow disk", () => {
    assert.deepEqual(traced("slow", "delay_exit=1s:when=3").lines, ["5 ticks, synced: false"]);
  });

  it("acknowledge nothing after one has failed, until the log has been written anew", async () => {
    const { data, lines } = traced("failing", "error=EIO:when=5");
    const refusal = "disk I/O error: EIO: i/o error, fdatasync";
    const [done, refused] = ["committed", `${refusal} / ${refusal}`];
    assert.deepEqual(lines, [done, done, refused, refused, "no tick", done, done, done]);
    const store = await openStore({ data });
    assert.equal((await store.claim().finally(store.shutdown))[0].entries.length, 5);
  });

  it("strand no match that is woken just after one has failed", () => {
    assert.deepEqual(traced("waking", "error=EIO:when=4").lines, ["refused", "object"]);
  });

  it("strand no match whose creation was written, and could not be synced", () => {
    assert.deepEqual(traced("creating", "error=EIO:when=3").lines, ["refused", "b 2", "0 more"]);
  });

  it("are left out with fsync: false", () => {
    assert.deepEqual(syncsIn(traced("unsafe").between("begin", "end")), []);
  });
});
