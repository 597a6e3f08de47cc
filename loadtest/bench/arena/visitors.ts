// Whether an arena stays as small and as quick to recover, however many have passed through it.
import { runArena, type ArenaStage } from "../../simulation/arena.ts";
import type { Row, Settings } from "../rows.ts";

const FIGURES: [keyof ArenaStage, work: string, unit: string, target: number][] = [
  ["heapBytes", "the heap", "B", 1.05],
  ["storedBytes", "the most of its journal and snapshot", "B", 1.2],
  ["joinBytes", "a newcomer's state", "B", 1.2],
  ["recoveryMs", "reading and rebuilding it", "ms", 1.5],
];

export async function arena({ short }: Settings): Promise<Row[]> {
  const rows: Row[] = [];
  for (const days of [0, 7]) {
    const { stages } = await runArena({ visitors: short ? 400 : 10_000, days });
    const [first, last] = [stages[0], stages.at(-1)!];
    const how = days > 0 ? `in ${days} days` : "in one room";
    for (const [figure, work, unit, target] of FIGURES) {
      rows.push({
        work: `An arena after ${last.visitors} visitors ${how}: ${work}`,
        unit,
        measured: [last[figure]],
        baseline: { name: `after ${first.visitors}`, measured: [first[figure]] },
        target,
      });
    }
  }
  return rows;
}
