import { MOVES_IN_FLIGHT } from "./cubes.ts";
import { playWholeMatches } from "./move.ts";
import { Rig, withRigs } from "./rig.ts";
import { compare, interleave, type Bench } from "./rows.ts";

/** The same matches on one server, with tic-tac-toe's schema and without. */
export const schemaless: Bench = (settings) =>
  withRigs([Rig.start("roomwright", settings)], async ([rig]) => {
    const count = settings.short ? MOVES_IN_FLIGHT : 200;
    const trials = ["tictactoe-json", "tictactoe"].map(
      (game) => () => playWholeMatches(rig, count, game),
    );
    const results = await interleave(trials, settings.laps, settings.short ? 0 : 1);
    const baseline = "declared schema";
    return [
      compare(results, "moveUs", { work: "A 4×4×4 move without a schema", unit: "µs", baseline }),
      compare(results, "bytes", { work: "Its bytes for each client", unit: "B", baseline }),
    ];
  });
