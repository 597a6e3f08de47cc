import { MAX_PLAYERS } from "../../../games/nuggets/rules/map.ts";
import { DRAWN_MAPS } from "../../../games/nuggets/rules/maps.ts";
import { pressKeys, walker, type NuggetsRoom } from "./walkers.ts";
import { bothRigs, leaveAll, withRigs } from "../rig.ts";
import { compare, interleave, type Bench } from "../rows.ts";

export const nuggets: Bench = (settings) =>
  withRigs(bothRigs(settings), async (rigs) => {
    // Short, since so many players soon find all the gold.
    const ms = settings.short ? 200 : 3000;
    const trials = rigs.map((rig) => async (lap: number) => {
      const seed = String(lap);
      const options = { mapText: DRAWN_MAPS.mine };
      const rooms = await rig.match("nuggets", MAX_PLAYERS, { options, seed });
      // The answer comes after the patch that starts the match.
      if (rig.kind === "roomwright") await Promise.all(rooms.map((room) => room.request("hello")));
      const walkers = rooms.map((room, seat) => walker(room as NuggetsRoom, seat, seed));
      let keys = 0;
      const { cpuUs, bytes } = await rig.measure(async () => (keys = await pressKeys(walkers, ms)));
      await leaveAll([rooms]);
      return { us: cpuUs / keys, bytes: bytes / keys };
    });
    const results = await interleave(trials, settings.laps, settings.short ? 0 : 3);
    const work = `A Nuggets key, ${MAX_PLAYERS} players pressing ten a second`;
    const baseline = "bare, patching after every key";
    return [
      compare(results, "us", { work, unit: "µs", baseline, target: 0.5 }),
      compare(results, "bytes", { work: "Its bytes for all clients", unit: "B", baseline: "bare" }),
    ];
  });
