import type { Bot, BotTurn, Random } from "roomwright";
import { Chart } from "./rules/chart.ts";
import { DIRECTIONS, isSpot, neighbour, NOWHERE, pathOf, ROOM, sprintKey } from "./rules/grid.ts";
import { STEP_KEYS, UNKNOWN, type Cell, type MoveKey, type StepKey } from "./rules/grid.ts";
import type { NuggetsRules, Own, Shared } from "./rules/rules.ts";
import { allInSight, sees } from "./rules/sight.ts";

interface Mind {
  chart: Chart;
  /** Piles that were there when last in sight. */
  piles: Set<Cell>;
  /** Room spots on the chart that may hold gold: a sprint shows terrain, but not what lies on it. */
  unsearched: Set<Cell>;
}

/** Up to this many, tracing a line to each cell is quicker than looking all around. */
const FEW_CELLS = 400;

// Scratch space for a search, written before it is read.
const cameFrom = new Uint16Array(NOWHERE);
const queue = new Uint16Array(NOWHERE);

const minds = new WeakMap<object, Mind>();

/** Goes for the nearest gold that it has seen, and otherwise for the nearest unknown ground. */
export const bot: Bot<NuggetsRules> = {
  paceMs: { easy: 380, medium: 220, hard: 140 },

  move({ shared, own }, turn) {
    const { seat, level, random } = turn;
    const at = own.places[seat];
    const mind = observe(turn, shared, own);
    const { chart } = mind;
    const route = level === "easy" && random.int(5) === 0 ? [] : plan(mind, at, random);
    // Two bots that go the same way would swap places for ever, so sometimes one gives way.
    const blocked = route.length > 0 && own.places.includes(route[0]) && random.int(2) === 0;
    if (route.length === 0 || blocked) return { key: random.pick(STEP_KEYS) };

    const step = STEP_KEYS.find((key) => neighbour(chart, at, DIRECTIONS[key]) === route[0])!;
    return { key: level === "hard" ? fastest(chart, at, step, route) : step };
  },
};

function observe({ memory, seat }: BotTurn, shared: Shared, own: Own): Mind {
  const known = minds.get(memory);
  const mind = known ?? { chart: new Chart(shared), piles: new Set(), unsearched: new Set() };
  minds.set(memory, mind);
  const { chart, piles, unsearched } = mind;
  chart.update(own.seen, (cell) => known && chart.cells[cell] === ROOM && unsearched.add(cell));
  const at = own.places[seat];
  for (const cells of [piles, unsearched]) {
    const inSight = cells.size > FEW_CELLS ? allInSight(chart, at) : undefined;
    for (const cell of cells) {
      if (inSight ? inSight[cell] : sees(chart, at, cell)) cells.delete(cell);
    }
  }
  for (const cell of own.gold) piles.add(cell);
  return mind;
}

function plan({ chart, piles, unsearched }: Mind, at: Cell, random: Random): Cell[] {
  // Straight steps come first, which keeps routes straight. The rest of the order spreads bots out.
  const order = [STEP_KEYS.slice(0, 4), STEP_KEYS.slice(4)].flatMap((keys) => random.shuffle(keys));
  const bordersUnknown = (cell: Cell): boolean =>
    order.some((key) => chart.cells[neighbour(chart, cell, DIRECTIONS[key])] === UNKNOWN);

  const toGold = piles.size > 0 ? routeTo(chart, at, order, (cell) => piles.has(cell)) : [];
  if (toGold.length > 0) return toGold;
  // What is left was seen across a gap, with no known way there yet.
  const toNews = routeTo(chart, at, order, (cell) => unsearched.has(cell) || bordersUnknown(cell));
  if (toNews.length > 0) return toNews;
  // The whole map is charted and gold remains, so it was overlooked: search every room again.
  chart.cells.forEach((code, cell) => code === ROOM && unsearched.add(cell));
  return [];
}

/** A shortest route over charted spots to the nearest goal, without `from`. Empty if none. */
function routeTo(
  chart: Chart,
  from: Cell,
  order: StepKey[],
  isGoal: (cell: Cell) => boolean,
): Cell[] {
  const { cols, cells } = chart;
  const rights = order.map((key) => DIRECTIONS[key][0]);
  const strides = order.map((key, way) => DIRECTIONS[key][1] * cols + rights[way]);
  cameFrom.fill(NOWHERE, 0, cells.length);
  cameFrom[from] = queue[0] = from;
  for (let head = 0, tail = 1; head < tail; head++) {
    const cell = queue[head];
    if (cell !== from && isGoal(cell)) {
      const route: Cell[] = [];
      for (let spot = cell; spot !== from; spot = cameFrom[spot]) route.push(spot);
      return route.reverse();
    }
    const column = cell % cols;
    for (let way = 0; way < strides.length; way++) {
      const next = cell + strides[way];
      const inside = column + rights[way] >= 0 && column + rights[way] < cols;
      if (!inside || next < 0 || cameFrom[next] !== NOWHERE || !isSpot(chart, next)) continue;
      cameFrom[next] = cell;
      queue[tail++] = next;
    }
  }
  return [];
}

/** A sprint, if all that is known of it lies on the route. */
function fastest(chart: Chart, at: Cell, step: StepKey, route: Cell[]): MoveKey {
  const sprint = sprintKey(step);
  return pathOf(chart, at, sprint).every((cell, index) => cell === route[index]) ? sprint : step;
}
