import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import { wolf as game } from "../../../games/wolf/game.ts";
import { TICKS_PER_SECOND } from "../../../rules/contract.ts";
import { seededRandom } from "../../../rules/index.ts";
import type { Input, Shared } from "../../../games/wolf/rules/world.ts";
import type { WolfSettings } from "../bare/wolf.ts";
import { bothRigs, inFlight, leaveAll, withRigs } from "../rig.ts";
import { compare, interleave, type Bench } from "../rows.ts";

const PLAYERS = 4;
const ENEMIES = 100;

/** Everyone runs about and turns the mouse at every tick. Nobody shoots, so the enemies stay 100. */
async function runAbout(rooms: Room[], seconds: number): Promise<void> {
  const random = seededRandom("inputs");
  const handles = rooms.map((room) => room.input<Input>());
  const began = performance.now();
  for (let tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
    for (const handle of handles) {
      const { data } = handle;
      if (tick % 10 === 0) Object.assign(data, { forward: 1, strafe: random.int(3) - 1 });
      data.turn = random.int(41) - 15;
      handle.send();
    }
    await sleep(Math.max(0, began + ((tick + 1) * 1000) / TICKS_PER_SECOND - performance.now()));
  }
}

function ticksOf(matches: Room[][]): number {
  const states = matches.map(([room]) => room.state as Shared & { shared?: Shared });
  return states.reduce((sum, state) => sum + (state.shared ?? state).tick, 0);
}

export const wolf: Bench = (settings) =>
  withRigs(bothRigs(settings), async (rigs) => {
    const [count, seconds] = settings.short ? [1, 0.5] : [30, 4];
    const trials = rigs.map((rig) => async () => {
      const matches = await inFlight(count, count, (seed) =>
        rig.match(game.name, PLAYERS, {
          options: { enemies: ENEMIES, practice: true },
          seed: String(seed),
          patchesPerSecond: game.patchesPerSecond!,
        } satisfies WolfSettings),
      );
      const rooms = matches.flat();
      const before = ticksOf(matches);
      const { cpuUs, bytes } = await rig.measure(() => runAbout(rooms, seconds));
      // By the matches' own clocks, since a starved server skips ticks.
      const playedMs = (1000 * (ticksOf(matches) - before)) / TICKS_PER_SECOND;
      if (rig.kind === "roomwright") await Promise.all(rooms.map((room) => room.request("resign")));
      await leaveAll(matches);
      await rig.ask("retire");
      return { ms: cpuUs / playedMs, kB: bytes / playedMs / PLAYERS };
    });
    const results = await interleave(trials, settings.laps, settings.short ? 0 : 2);
    const work = `A second of Wolf, ${PLAYERS} players and ${ENEMIES} enemies`;
    return [
      compare(results, "ms", { work, unit: "ms", baseline: "bare", target: 1.5 }),
      compare(results, "kB", { work: "Its bytes for each client", unit: "kB", baseline: "bare" }),
    ];
  });
