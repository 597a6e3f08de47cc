// The guard cannot stop code that runs the process out of memory or calls `process.exit`, and nothing
// runs after that. So a thread watches which match's code is running, and tells the store beforehand.
import { Worker } from "node:worker_threads";
import type { Log } from "../../match/services.ts";
import type { StorePlace } from "../../store/kills.ts";
import { siblingModule, threadEntry } from "../package.ts";

const MAX_ID_BYTES = 128;
/** How long a process that a game is ending waits for the store to be told. */
const LAST_WORD_MS = 3000;

/** A thread that has seen no call for a while rests until the next. */
export const MODES = { watching: 0, resting: 1, ending: 2 };

/** What the two threads share. */
export interface Watch {
  place: StorePlace;
  /** The number of the call that is under way, or 0, and the length of its match's id. */
  call: Int32Array;
  id: Uint8Array;
  /** One of `MODES`. */
  mode: Int32Array;
  /** It becomes 1 when the thread has told the store all that it will. */
  blamed: Int32Array;
}

export interface Witness {
  /** Says which match's code is beginning, or that none is running. It only writes to memory. */
  running(match: string | undefined): void;
  stop(): void;
}

export function startWitness({ data, database }: StorePlace, log: Log): Witness {
  const [call, mode, blamed] = [8, 4, 4].map((size) => new Int32Array(new SharedArrayBuffer(size)));
  const id = Buffer.from(new SharedArrayBuffer(MAX_ID_BYTES));
  const { filename, argv } = threadEntry(siblingModule("./witness-thread", import.meta.url));
  const workerData: Watch = { place: { data, database }, call, id, mode, blamed };
  const thread = new Worker(filename, { argv, workerData });
  thread.on("error", (error) => log.warn({ err: error }, "cannot watch the games' use of memory"));
  thread.unref();

  /** The thread ends by itself, since one that is cut off in native code can take the process along. */
  function stop(): void {
    process.off("exit", stop);
    Atomics.store(mode, 0, MODES.ending);
    Atomics.notify(mode, 0);
    if (call[0] !== 0) Atomics.wait(blamed, 0, 0, LAST_WORD_MS);
  }
  process.on("exit", stop);

  let calls = 0;
  return {
    running(match) {
      Atomics.store(call, 0, 0);
      if (match === undefined) return;
      call[1] = id.write(match);
      Atomics.store(call, 0, (calls = (calls % 0x7fff_ffff) + 1));
      const before = Atomics.compareExchange(mode, 0, MODES.resting, MODES.watching);
      if (before === MODES.resting) Atomics.notify(mode, 0);
    },
    stop,
  };
}
