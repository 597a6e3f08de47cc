import { setTimeout as sleep } from "node:timers/promises";
import * as games from "../../games/index.ts";
import { figure } from "../../tools/report/figures.ts";
import { Swarm } from "../swarm.ts";
import { Rig, withRigs } from "./rig.ts";
import { compare, type Bench } from "./rows.ts";

const READINGS = 40;
const LEAVING_SECONDS = 10;
/** The rooms of finished matches close within this. */
const EMPTYING_SECONDS = 20;

/** Mixed games with players coming and going. The first quarter fills the server and warms it up. */
export const soak: Bench = (settings) =>
  withRigs([Rig.start("roomwright", settings)], async ([rig]) => {
    const [matches, seconds] = settings.short ? [5, 20] : [20, 1200];
    const names = Object.values(games).map(({ name }) => name);
    const plan = { url: `${rig.url}/`, games: names, churnSeconds: 30, rated: true };
    const before = await rig.ask("memory");
    const swarm = await Swarm.start({ ...plan, level: "easy" }, 1);
    const readings = [];
    try {
      while (readings.length < READINGS) {
        const { tally } = await swarm.run(seconds / READINGS, matches);
        for (const [cause, count] of tally.errors) console.error(`${count} × ${cause}`);
        const reading = await rig.ask("memory");
        readings.push(reading);
        const { heapMB, residentMB, timers } = reading;
        const memory = `heap ${figure(heapMB)} MB, resident ${figure(residentMB)} MB`;
        console.error(
          `${readings.length}/${READINGS}: ${memory}, ${timers} timers, ${swarm.total.errorCount} errors`,
        );
      }
      await swarm.run(LEAVING_SECONDS, 0);
      await swarm.finish();
    } finally {
      swarm.stop();
    }
    await sleep(1000 * EMPTYING_SECONDS);
    const after = await rig.ask("memory");

    const { counts, errorCount } = swarm.total;
    const quarters = [readings.slice(-READINGS / 4), readings.slice(READINGS / 4, READINGS / 2)];
    const flat = { baseline: "second quarter", target: 1.15 };
    const played = `${figure(counts.moves)} moves, ${figure(counts.joins)} joins, ${figure(counts.finished)} matches`;
    return [
      {
        work: `Errors in ${seconds} s of mixed games: ${played}`,
        unit: "",
        measured: [errorCount],
        target: 0,
      },
      compare(quarters, "heapMB", { work: "Heap in the last quarter", unit: "MB", ...flat }),
      compare(quarters, "timers", { work: "Timers in the last quarter", unit: "", ...flat }),
      compare([[after], [before]], "heapMB", {
        work: "Heap when all have gone",
        unit: "MB",
        baseline: "before",
      }),
      { work: "Timers left over", unit: "", measured: [after.timers - before.timers], target: 0 },
    ];
  });
