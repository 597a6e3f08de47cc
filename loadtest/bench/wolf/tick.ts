// The CPU time of a Wolf tick with 250 enemies, against one with 25.
// Usage: npm run bench -- wolf-tick
import { localMatch } from "../../../rules/local-match.ts";
import { SHIPPED_MAPS } from "../../../games/wolf/rules/maps.ts";
import { wolf } from "../../../games/wolf/game.ts";
import type { Input } from "../../../games/wolf/rules/world.ts";
import { median } from "../rows.ts";

const TARGET = 15;
const SEATS = [0, 1, 2, 3];
const TICKS = 1800;
const LAPS = 5;

type Script = Record<number, Input>[];

function matchOn(map: string, enemies: number): ReturnType<typeof localMatch<typeof wolf.rules>> {
  return localMatch(wolf, { options: { map, enemies, practice: true }, seats: SEATS.length });
}

/** What four bots do in a minute. They hold their fire, so that the enemies stay as many. */
async function fleeing(map: string, enemies: number): Promise<Script> {
  const match = matchOn(map, enemies);
  const script: Script = [];
  while (script.length < TICKS) {
    const inputs: Script[number] = {};
    for (const seat of SEATS) inputs[seat] = { ...(await match.botMove(seat)), fire: false };
    match.step(inputs);
    script.push(inputs);
  }
  return script;
}

/** Players who stand still are mobbed, which is the most work for the spatial grid. */
function still(): Script {
  return Array.from({ length: TICKS }, () => ({}));
}

function microsecondsPerTick(map: string, enemies: number, script: Script): number {
  const match = matchOn(map, enemies);
  const before = process.cpuUsage();
  for (const inputs of script) match.step(inputs);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / script.length;
}

const rows: Record<string, object> = {};
let worst = 0;
for (const map of Object.keys(SHIPPED_MAPS)) {
  for (const [players, scriptOf] of Object.entries({ fleeing, still })) {
    const scripts = [await scriptOf(map, 25), await scriptOf(map, 250)];
    const laps = Array.from({ length: LAPS }, () => [
      microsecondsPerTick(map, 25, scripts[0]),
      microsecondsPerTick(map, 250, scripts[1]),
    ]);
    const ratio = median(laps.map(([few, many]) => many / few));
    worst = Math.max(worst, ratio);
    rows[`${map}, ${players}`] = {
      "µs with 25": Math.round(median(laps.map(([few]) => few))),
      "µs with 250": Math.round(median(laps.map(([, many]) => many))),
      ratio: Number(ratio.toFixed(1)),
    };
  }
}
console.table(rows);
console.log(`worst ratio ${worst.toFixed(1)} (target: at most ${TARGET})`);
if (worst > TARGET) process.exitCode = 1;
