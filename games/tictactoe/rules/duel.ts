import type { Seat } from "roomwright";
import { ForcingSearch } from "./forcing.ts";
import type { Position } from "./position.ts";

export interface DuelBudget {
  nodes: number;
  /** The most threats in a sequence that is looked for. */
  depth: number;
  /** The most quiet moves in a plan: each threatens a forced win, until one has no defence. */
  planDepth: number;
}

interface Duel extends DuelBudget {
  position: Position;
  search: ForcingSearch;
  /** The empty cells, most promising first. */
  ranked: number[];
}

/** The seat whose move is weighed, and the other. */
type Sides = readonly [Seat, Seat];

/** One of the many searches that weigh a quiet move may take this share of the budget. */
const PROBE_SHARE = 1 / 16;
/** How many of the most promising moves a plan may use at each step. */
const PLAN_WIDTH = 14;
/** A plan is not followed through a move that has more defences. */
const MAX_DEFENCES = 12;

/** The move against one rival, where neither seat has a line that is one mark short. */
export function duelMove(
  position: Position,
  sides: Sides,
  ranked: number[],
  budget: DuelBudget,
): number {
  const search = new ForcingSearch(position, budget.nodes);
  const duel = { ...budget, position, search, ranked };
  return shortestWin(duel, sides) ?? quietMove(duel, sides);
}

function shortestWin({ search, depth, nodes }: Duel, [me, rival]: Sides): number | undefined {
  const sequence = search.find(me, rival, depth, nodes * 0.6);
  if (!sequence) return undefined;
  for (let moves = 1; 2 * moves - 1 < sequence.length && !search.gaveUp; moves++) {
    const shorter = search.find(me, rival, moves);
    if (shorter) return shorter[0];
  }
  return sequence[0];
}

/** Starts a winning plan, or else makes the most promising move that leaves the rival none. */
function quietMove(duel: Duel, sides: Sides): number {
  const [me, rival] = sides;
  let choices = safeMoves(duel, sides, duel.planDepth > 0 ? PLAN_WIDTH : 1);
  if (choices.length === 0) return longestResistance(duel, sides);
  for (let depth = 1; depth <= duel.planDepth && choices.length > 1; depth++) {
    const win = choices.find((cell) => startsPlan(duel, sides, cell, depth));
    if (win !== undefined) return win;
    const holds = choices.findIndex((cell) =>
      withMark(duel, cell, me, () => !hasPlan(duel, [rival, me], depth)),
    );
    if (holds < 0) break;
    choices = choices.slice(holds);
  }
  return choices[0];
}

/** Whether the seat to move wins by force after at most `depth` quiet moves. */
function hasPlan(duel: Duel, sides: Sides, depth: number): boolean {
  // The other seat's last move may have been a threat, which leaves no time for a plan.
  if (duel.position.wins(sides[1]).length > 0) return false;
  const choices = safeMoves(duel, sides, PLAN_WIDTH);
  return choices.some((cell) => startsPlan(duel, sides, cell, depth));
}

function startsPlan(duel: Duel, sides: Sides, cell: number, depth: number): boolean {
  const [me, rival] = sides;
  if (threatens(duel, cell, me)) return false;
  return withMark(duel, cell, me, () => {
    if (!probe(duel, sides)) return false;
    const tooMany = depth > 1 ? MAX_DEFENCES + 1 : 1;
    const defences = safeMoves(duel, [rival, me], tooMany);
    if (defences.length >= tooMany || duel.search.nodes <= 0) return false;
    return defences.every((reply) =>
      withMark(duel, reply, rival, () => hasPlan(duel, sides, depth - 1)),
    );
  });
}

/** Up to `enough` moves after which the rival has no forced win. */
function safeMoves(duel: Duel, sides: Sides, enough: number): number[] {
  const [me, rival] = sides;
  const danger = probe(duel, [rival, me]);
  const empty = duel.ranked.filter((cell) => duel.position.cells[cell] === 0);
  const safe: number[] = [];
  // A threat that wins nothing uses up a line, so threats are a last resort.
  for (const asThreat of [false, true]) {
    for (const cell of empty) {
      if (safe.length >= enough || duel.search.nodes <= 0) return safe;
      if (threatens(duel, cell, me) !== asThreat) continue;
      if (!danger || lengthOfLoss(duel, sides, cell) === Infinity) safe.push(cell);
    }
    if (safe.length > 0) break;
  }
  return safe;
}

function longestResistance(duel: Duel, sides: Sides): number {
  const lengths = duel.ranked.map((cell) => lengthOfLoss(duel, sides, cell));
  return duel.ranked[lengths.indexOf(Math.max(...lengths))];
}

/** How long the rival's forced win is after this move: Infinity if it has none, 0 if unknown. */
function lengthOfLoss(duel: Duel, [me, rival]: Sides, cell: number): number {
  const { position, search } = duel;
  const attack = (): number[] | undefined => probe(duel, [rival, me]);
  const sequence = withMark(duel, cell, me, () => {
    const [block] = position.wins(me);
    if (block === undefined) return attack();
    // A threat only puts the attack off, unless it also spoils it.
    return withMark(duel, block, rival, () =>
      position.wins(rival).length > 0 ? [block] : attack(),
    );
  });
  return sequence?.length ?? (search.nodes > 0 ? Infinity : 0);
}

function probe({ search, depth, nodes }: Duel, [attacker, defender]: Sides): number[] | undefined {
  return search.find(attacker, defender, depth, nodes * PROBE_SHARE);
}

function threatens({ position }: Duel, cell: number, seat: Seat): boolean {
  return position.through[cell].some((line) => position.lacks(line, seat, 2));
}

function withMark<Result>(
  { position }: Duel,
  cell: number,
  seat: Seat,
  look: () => Result,
): Result {
  position.mark(cell, seat);
  const result = look();
  position.unmark(cell);
  return result;
}
