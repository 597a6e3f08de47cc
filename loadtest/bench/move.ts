import { MOVES_A_MATCH, MOVES_IN_FLIGHT, openCubes, playCubes } from "./cubes.ts";
import { bothRigs, leaveAll, withRigs, type Rig } from "./rig.ts";
import { compare, interleave, type Bench } from "./rows.ts";

type MatchCost = Record<"moveUs" | "openUs" | "bytes", number>;

/** Opens matches and plays them to the end, so the result and the ratings count in a move's cost. */
export async function playWholeMatches(rig: Rig, count: number, game?: string): Promise<MatchCost> {
  const before = await rig.ask("cpuUs");
  const matches = await openCubes(rig, count, {}, game);
  const openUs = ((await rig.ask("cpuUs")) - before) / count;
  // The garbage of opening is no cost of a move.
  await rig.ask("memory");
  const { cpuUs, bytes } = await rig.measure(() => playCubes(matches, 0, MOVES_A_MATCH));
  await leaveAll(matches);
  await rig.ask("retire");
  const moves = count * MOVES_A_MATCH;
  return { moveUs: cpuUs / moves, openUs, bytes: bytes / moves / 2 };
}

export const move: Bench = (settings) =>
  withRigs(bothRigs(settings), async (rigs) => {
    const count = settings.short ? MOVES_IN_FLIGHT : 400;
    const trials = rigs.map((rig) => () => playWholeMatches(rig, count));
    const results = await interleave(trials, settings.laps, settings.short ? 0 : 1);
    const baseline = "bare";
    return [
      compare(results, "moveUs", {
        work: `A 4×4×4 move, ${count} matches, ${MOVES_IN_FLIGHT} moves in flight`,
        unit: "µs",
        baseline,
        target: 1.3,
      }),
      {
        work: "Its bytes for each client, with the reply and frame headers",
        unit: "B",
        measured: results[0].map(({ bytes }) => bytes),
        target: 25,
      },
      compare(results, "openUs", {
        work: "Opening a match for two new guests",
        unit: "µs",
        baseline,
        target: 1.3,
      }),
    ];
  });
