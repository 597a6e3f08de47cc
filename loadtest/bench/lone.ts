// What safety costs work that comes alone, and so shares neither the guard nor a commit.
import { setTimeout as sleep } from "node:timers/promises";
import type { Guard } from "../../match/services.ts";
import type { MatchRecord } from "../../match/stored.ts";
import { createGuard } from "../../server/guard/guard.ts";
import { Scheduler } from "../../rooms/scheduler.ts";
import { systemTime } from "../../rooms/system-time.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { entriesOf, type Step } from "../../rules/journal.ts";
import { openStore } from "../../store/open.ts";
import { DIVERS, PATCHES_PER_SECOND } from "./arena/reef.ts";
import { openCubes, SCRIPT } from "./cubes.ts";
import { bothRigs, dataFolder, leaveAll, Rig, withRigs } from "./rig.ts";
import { compare, interleave, median, type Bench, type Row, type Settings } from "./rows.ts";

type Cost = Record<"us" | "ms", number>;

/** More than the least time between a match's patches. */
const PAUSE_MS = 35;

/** Each lap's median on the wall clock. */
async function msOf<Item>(
  items: Item[],
  pauseMs: number,
  work: (item: Item, index: number) => Promise<unknown>,
): Promise<number> {
  const times: number[] = [];
  for (const [index, item] of items.entries()) {
    await sleep(pauseMs);
    const began = performance.now();
    await work(item, index);
    times.push(performance.now() - began);
  }
  return median(times);
}

/** The same with this process's processor time for each, pauses included. */
async function costHere<Item>(...[items, ...rest]: Parameters<typeof msOf<Item>>): Promise<Cost> {
  const before = process.cpuUsage();
  const ms = await msOf(items, ...rest);
  const { user, system } = process.cpuUsage(before);
  return { ms, us: (user + system) / items.length };
}

async function playAlone(rig: Rig): Promise<Cost> {
  const [rooms] = await openCubes(rig, 1);
  let ms = 0;
  const { cpuUs } = await rig.measure(async () => {
    ms = await msOf(SCRIPT, PAUSE_MS, (move, id) => rooms[id % 2].request("move", { move, id }));
  });
  await leaveAll([rooms]);
  return { ms, us: cpuUs / SCRIPT.length };
}

function moveRows(settings: Settings): Promise<Row[]> {
  const rigs = [...bothRigs(settings), Rig.start("roomwright", { ...settings, fsync: false })];
  return withRigs(rigs, async (started) => {
    const trials = started.map((rig) => () => playAlone(rig));
    const [ours, bare, unsynced] = await interleave(trials, settings.laps);
    return [
      compare([ours, bare], "us", {
        work: "A move in an idle server",
        unit: "µs",
        baseline: "bare",
      }),
      compare([ours, unsynced], "us", { work: "… and its sync", unit: "µs", baseline: "unsynced" }),
      compare([ours, unsynced], "ms", {
        work: "… until its answer, on the wall clock",
        unit: "ms",
        baseline: "unsynced",
      }),
    ];
  });
}

async function guardRow({ laps, short }: Settings): Promise<Row> {
  const unguarded: Guard = async (work) => work.run(() => true);
  const calls = new Array<undefined>(short ? 5 : 100).fill(undefined);
  const trials = [createGuard(new Scheduler(systemTime)), unguarded].map(
    (guard) => () => costHere(calls, 10, () => guard({ owner: "", match: "", run() {} })),
  );
  const [ours, theirs] = await interleave(trials, laps);
  const measured = ours.map(({ us }, lap) => us - theirs[lap].us);
  return { work: "… the guard's part of it", unit: "µs", measured };
}

async function tickRows({ laps, short, fsync }: Settings): Promise<Row[]> {
  const store = await openStore({ data: dataFolder(), fsync });
  const random = seededRandom("mice");
  const axis = (): number => (random.int(200_001) - 100_000) / 100_000;
  const tick = (): Step => ({
    type: "tick",
    inputs: Object.fromEntries(
      Array.from({ length: DIVERS }, (_, seat) => [seat, [{ dx: axis(), dy: axis(), lag: 2 }]]),
    ),
  });
  const record = {
    id: "reef",
    createdAt: 0,
    creator: "",
    ratable: false,
    header: { game: "reef" },
  } as MatchRecord;
  const match = { id: record.id, epoch: 1 };
  await store.append({ ...match, first: 0, entries: [], record });
  let first = 0;
  const lap = (writes: boolean) => () => {
    const patches = Array.from({ length: short ? 2 : 30 }, () => [tick(), tick()]);
    return costHere(patches, 1000 / PATCHES_PER_SECOND, async (steps) => {
      if (writes)
        await store.append({ ...match, first: first++, entries: entriesOf(steps), unsynced: true });
    });
  };
  const [ours, idle] = await interleave([lap(true), lap(false)], laps);
  await store.shutdown();
  // Not lap by lap: a collection of this process's garbage may fall into any lap.
  const more = (field: keyof Cost): number[] =>
    ours.map((cost) => cost[field] - median(idle.map((each) => each[field])));
  return [
    { work: "Storing the arena's ticks before a patch", unit: "µs", measured: more("us") },
    { work: "… by which the patch leaves later", unit: "ms", measured: more("ms") },
  ];
}

export const lone: Bench = async (settings) => [
  ...(await moveRows(settings)),
  await guardRow(settings),
  ...(await tickRows(settings)),
];
