import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../server/limits.ts";
import { openCubes, playCubes } from "./cubes.ts";
import { Rig, withRigs, type Kind } from "./rig.ts";
import { compare, interleave, type Bench } from "./rows.ts";

/** One lap of the server's pings. */
const IDLE_MS = LIMITS.silentMs / 2;
/** Each lap needs new processes, since a heap that has grown does not shrink to what it was. */
const MAX_LAPS = 3;

export const idle: Bench = async (settings) => {
  const count = settings.short ? 20 : 2000;

  const trial = (kind: Kind) => () =>
    withRigs([Rig.start(kind, settings)], async ([rig]) => {
      const empty = await rig.ask("memory");
      // A clock that is running, and does not run out.
      await playCubes(await openCubes(rig, count, { turnSeconds: 3600 }), 0, 2);
      const full = await rig.ask("memory");
      const waitMs = kind === "bare" || settings.short ? 1 : IDLE_MS;
      const { cpuUs, wallMs } = await rig.measure(() => sleep(waitMs));
      return {
        residentMB: full.residentMB,
        eachKB: (1000 * (full.residentMB - empty.residentMB)) / count,
        heapKB: (1000 * (full.heapMB - empty.heapMB)) / count,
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
    compare(results, "heapKB", {
      work: "What each adds to the heap",
      unit: "kB",
      baseline,
      target: 1.4,
    }),
    {
      work: `${work}: processor`,
      unit: "% of a core",
      measured: results[0].map(({ percent }) => percent),
      target: 2,
    },
  ];
};
