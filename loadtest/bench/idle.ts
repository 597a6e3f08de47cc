import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../server/limits.ts";
import { openCubes, playCubes } from "./cubes.ts";
import { bothRigs, Rig, withRigs, type Kind } from "./rig.ts";
import { compare, interleave, type Bench } from "./rows.ts";

/** One lap of the server's pings. */
const IDLE_MS = LIMITS.silentMs / 2;
/** Each lap needs new processes, since a heap that has grown does not shrink to what it was. */
const MAX_LAPS = 3;

/** A clock that is running, and does not run out. */
const LONG_CLOCK = { options: { turnSeconds: 3600 } };

/** The first matches of a process also compile its code, so those after them are counted. */
export const heap: Bench = (settings) =>
  withRigs(bothRigs(settings), async (rigs) => {
    const count = settings.short ? 20 : 400;
    const trials = rigs.map((rig) => async () => {
      const before = await rig.ask("memory");
      await playCubes(await openCubes(rig, count, LONG_CLOCK), 0, 2);
      return { kB: (1000 * ((await rig.ask("memory")).heapMB - before.heapMB)) / count };
    });
    const results = await interleave(trials, Math.min(MAX_LAPS, settings.laps), 2);
    const work = "What an idle two-player match adds to the heap";
    return [compare(results, "kB", { work, unit: "kB", baseline: "bare", target: 1.5 })];
  });

export const idle: Bench = async (settings) => {
  const count = settings.short ? 20 : 2000;

  const trial = (kind: Kind) => () =>
    withRigs([Rig.start(kind, settings)], async ([rig]) => {
      const empty = await rig.ask("memory");
      await playCubes(await openCubes(rig, count, LONG_CLOCK), 0, 2);
      const full = await rig.ask("memory");
      const waitMs = kind === "bare" || settings.short ? 1 : IDLE_MS;
      const { cpuUs, wallMs } = await rig.measure(() => sleep(waitMs));
      return {
        residentMB: full.residentMB,
        eachKB: (1000 * (full.residentMB - empty.residentMB)) / count,
        percent: cpuUs / wallMs / 10,
      };
    });

  const laps = Math.min(MAX_LAPS, settings.laps);
  const results = await interleave([trial("roomwright"), trial("bare")], laps, 0);
  const baseline = "bare";
  const work = `${count.toLocaleString("en-US")} idle two-player matches`;
  return [
    compare(results, "residentMB", {
      work: `${work}: resident memory`,
      unit: "MB",
      baseline,
      target: 1.25,
    }),
    compare(results, "eachKB", {
      work: "What each adds to it",
      unit: "kB",
      baseline,
      target: 1.25,
    }),
    {
      work: `${work}: processor`,
      unit: "% of a core",
      measured: results[0].map(({ percent }) => percent),
      target: 2,
    },
  ];
};
