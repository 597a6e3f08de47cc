import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { watchdog } from "../../../server/guard/watchdog.ts";
import { findProgram, needs } from "../../support/programs.ts";

const PROGRAM = fileURLToPath(new URL("../../fixtures/watched.ts", import.meta.url));
const TSX = ["--import", import.meta.resolve("tsx")];

describe("the watchdog", () => {
  // It rests on how Node serves ports, and on V8's inspector.
  for (const version of [20, 22, 24])
    describe(`on Node ${version}`, () => {
      needs(`node${version}`);

      for (const thread of ["main", "worker"]) {
        it(`stops every kind of hang in a ${thread} thread, and lets nothing run before the call's end`, async () => {
          const flags = [...TSX, PROGRAM, thread];
          const { stdout, stderr } = await promisify(execFile)(
            findProgram(`node${version}`)!,
            flags,
          );
          assert.equal(stderr, "");
          assert.deepEqual(stdout.trim().split("\n"), [
            "nothing: returned after []",
            "loop: cut off after []",
            "catching: cut off after []",
            "expression: cut off after []",
            "callback: cut off after []",
            "nothingAgain: returned after []",
          ]);
        });
      }
    });

  it("takes on none of its program's flags and preloads", async () => {
    const preload = `import { isMainThread } from "node:worker_threads";
      if (!isMainThread && process.argv[2]?.includes("watchdog-thread")) throw new Error("preloaded");`;
    const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(preload)}`;
    const program = `import ${JSON.stringify(PROGRAM)}`;
    const flags = [...TSX, "--input-type=module", "--eval", program];
    const env = { ...process.env, NODE_OPTIONS };
    const { stdout } = await promisify(execFile)(process.execPath, flags, { env });
    assert.match(stdout, /loop: cut off/);
  });

  it("makes calls that wait together one after the other, each with its own limit", async () => {
    const ends: string[] = [];
    const call = (name: string, limitMs: number, run: () => void) =>
      new Promise((resolve) =>
        watchdog()({
          begin: () => limitMs,
          run,
          end: (cut) => resolve(ends.push(`${name} ${cut}`)),
        }),
      );
    const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    await Promise.all([
      call("a", 60_000, () => {}),
      call("b", 1, block),
      call("c", 60_000, () => {}),
    ]);
    assert.deepEqual(ends, ["a false", "b true", "c false"]);
  });
});
