import type { Room } from "@colyseus/sdk";
import { MOVES_A_MATCH, openCubes, playCubes } from "./cubes.ts";
import { Rig, withRigs } from "./rig.ts";
import { compare, interleave, type Bench } from "./rows.ts";

const MOVES_A_LAP = 3;
/** Clocks that run, and do not run out while the other server has its turn. */
const OPTIONS = { turnSeconds: 3600 };

/** Both servers take the same number of moves in a lap, and neither ends a match. */
export const scale: Bench = (settings) =>
  withRigs([Rig.start("roomwright", settings), Rig.start("roomwright", settings)], async (rigs) => {
    const [crowded, usual] = rigs;
    const few = settings.short ? 5 : 400;
    const moves = 10 * few * MOVES_A_LAP;
    const timed = async (rig: Rig, matches: Room[][], first: number): Promise<{ us: number }> => {
      const end = first + moves / matches.length;
      return { us: (await rig.measure(() => playCubes(matches, first, end))).cpuUs / moves };
    };

    const many = await openCubes(crowded, 10 * few, { options: OPTIONS });
    const trials = [
      (lap: number) => timed(crowded, many, lap * MOVES_A_LAP),
      async () => {
        const matches = await openCubes(usual, few, { options: OPTIONS });
        const cost = await timed(usual, matches, 0);
        await Promise.all(matches.map(([host]) => host.request("resign")));
        await usual.ask("retire");
        return cost;
      },
    ];
    const warmUps = settings.short ? 0 : 1;
    const laps = Math.min(settings.laps, Math.ceil(MOVES_A_MATCH / MOVES_A_LAP) - 2);
    const work = `A move among ${many.length.toLocaleString("en-US")} matches`;
    const results = await interleave(trials, laps, warmUps);
    return [compare(results, "us", { work, unit: "µs", baseline: `among ${few}`, target: 1.5 })];
  });
