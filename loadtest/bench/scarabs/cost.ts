// What the example with a physics library costs a server, once the ball is in play.
import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import { TICKS_PER_SECOND } from "../../../examples/scarabs/court.ts";
import { TEAMS } from "../../../examples/scarabs/rules.ts";
import { readView } from "../../../schema/read.ts";
import { goInCircles } from "../blobs/cost.ts";
import { inFlight, Rig, sourceOf, withRigs } from "../rig.ts";
import { interleave, type Bench } from "../rows.ts";

const PLAYERS = 4;
const TICK_MS = 1000 / TICKS_PER_SECOND;
const POLL_MS = 50;

async function kickOff(rig: Rig): Promise<Room[]> {
  const rooms = await rig.match("scarabs", PLAYERS, { options: { minutes: 10 } });
  const phase = (): unknown =>
    (readView((rooms[0].state as { shared: object }).shared) as { phase?: string })?.phase;
  while (phase() === undefined) await sleep(POLL_MS);
  await rooms[0].request("move", { move: { team: TEAMS[0] } });
  while (phase() !== "play") await sleep(POLL_MS);
  return rooms;
}

export const scarabs: Bench = (settings) => {
  const gameFiles = [sourceOf("examples/scarabs/game.ts")];
  return withRigs([Rig.start("roomwright", settings, undefined, { gameFiles })], async ([rig]) => {
    const [count, seconds] = settings.short ? [1, 0.5] : [8, 1.5];
    const rooms = (await inFlight(count, count, () => kickOff(rig))).flat();
    async function trial(): Promise<Record<"us" | "kB", number>> {
      const { cpuUs, wallMs, bytes } = await rig.measure(() =>
        goInCircles(rooms, seconds, TICK_MS),
      );
      return { us: cpuUs / count / (wallMs / TICK_MS), kB: bytes / wallMs / rooms.length };
    }
    const [laps] = await interleave([trial], settings.laps);
    return [
      {
        work: `examples/scarabs, ${PLAYERS} players: a tick, patches included`,
        unit: "µs",
        measured: laps.map(({ us }) => us),
      },
      {
        work: "Its bytes a second for each client",
        unit: "kB",
        measured: laps.map(({ kB }) => kB),
      },
    ];
  });
};
