// What the example with 20 players costs a server and a client, without a schema and with one.
import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import { TICK_MS } from "../../../rules/contract.ts";
import { leaveAll, Rig, withRigs } from "../rig.ts";
import { compare, interleave, type Bench } from "../rows.ts";
import { BLOB_GAMES } from "./games.ts";

const PLAYERS = 20;

/** Everyone goes at full speed, in a wide circle of their own. */
export async function goInCircles(rooms: Room[], seconds: number, tickMs = TICK_MS): Promise<void> {
  const handles = rooms.map((room) => room.input<{ dx: number; dy: number }>());
  const began = performance.now();
  for (let tick = 0; tick < (1000 * seconds) / tickMs; tick++) {
    handles.forEach((handle, seat) => {
      const heading = seat + tick / 60;
      Object.assign(handle.data, { dx: Math.cos(heading), dy: Math.sin(heading) });
      handle.send();
    });
    await sleep(Math.max(0, began + (tick + 1) * tickMs - performance.now()));
  }
}

export const blobs: Bench = (settings) =>
  withRigs([Rig.start("roomwright", settings)], async ([rig]) => {
    const trials = BLOB_GAMES.map(({ name }) => async (lap: number) => {
      const rooms = await rig.match(name, PLAYERS, { seed: String(lap) });
      const cost = await rig.measure(() => goInCircles(rooms, settings.short ? 0.5 : 1.5));
      await Promise.all(rooms.map((room) => room.request("resign")));
      await leaveAll([rooms]);
      await rig.ask("retire");
      const ticks = cost.wallMs / TICK_MS;
      return { ms: cost.cpuUs / 1000 / ticks, kB: cost.bytes / cost.wallMs / PLAYERS };
    });
    const results = await interleave(trials, settings.laps, settings.short ? 0 : 1);
    const baseline = "declared schema";
    const work = `A tick of Blobs with ${PLAYERS} players and no schema, patches included`;
    return [
      compare(results, "ms", { work, unit: "ms", baseline }),
      compare(results, "kB", { work: "Its bytes a second for each client", unit: "kB", baseline }),
    ];
  });
