import type { Seat } from "../index.ts";
import { ForcingSearch } from "./forcing.ts";
import type { Position } from "./position.ts";

export interface DuelBudget {
  nodes: number;
  /** The most threats in a sequence that is looked for. */
  depth: number;
  /** How many quiet moves are tried as the start of a win that has no defence. */
  plans: number;
}

interface Duel extends DuelBudget {
  position: Position;
  search: ForcingSearch;
  /** The empty cells, most promising first. */
  ranked: number[];
}

/** One of the many searches that weigh a quiet move may take this share of the budget. */
const PROBE_SHARE = 1 / 16;

/** The move for `me` against one `rival`, where neither has a line that is one mark short. */
export function duelMove(
  position: Position,
  [me, rival]: [Seat, Seat],
  ranked: number[],
  budget: DuelBudget,
): number {
  const search = new ForcingSearch(position, budget.nodes);
  const duel = { ...budget, position, search, ranked };
  return shortestWin(duel, me, rival) ?? quietMove(duel, me, rival);
}

function shortestWin({ search, depth, nodes }: Duel, me: Seat, rival: Seat): number | undefined {
  const sequence = search.find(me, rival, depth, nodes * 0.6);
  if (!sequence) return undefined;
  for (let moves = 1; 2 * moves - 1 < sequence.length && !search.gaveUp; moves++) {
    const shorter = search.find(me, rival, moves);
    if (shorter) return shorter[0];
  }
  return sequence[0];
}

function quietMove(duel: Duel, me: Seat, rival: Seat): number {
  const { position, search } = duel;
  const danger = probe(duel, rival, me);
  const safe: number[] = [];
  let stubborn = { cell: duel.ranked[0], length: 0 };
  // A threat that wins nothing uses up a line, so threats are a last resort.
  const [threats, quiet] = splitThreats(duel, me, danger);
  for (const cell of [...quiet, ...threats]) {
    if (safe.length > 0 && (safe.length >= duel.plans || threats.includes(cell))) break;
    if (search.nodes <= 0) break;
    const length = danger ? lengthOfLoss(duel, cell, me, rival) : Infinity;
    if (length === Infinity) safe.push(cell);
    else if (length > stubborn.length) stubborn = { cell, length };
  }
  if (safe.length === 0) return stubborn.cell;
  if (safe.length === 1) return safe[0];

  let best = { cell: safe[0], defences: Infinity };
  for (const cell of safe) {
    position.mark(cell, me);
    const defences = countDefences(duel, me, rival, best.defences);
    position.unmark(cell);
    if (search.nodes <= 0) break;
    if (defences < best.defences) best = { cell, defences };
    if (defences === 0) break;
  }
  return best.cell;
}

/** The empty cells that would make a threat, and the others, with those of `sequence` first. */
function splitThreats(duel: Duel, seat: Seat, sequence: number[] = []): [number[], number[]] {
  const { position, ranked } = duel;
  const empty = ranked.filter((cell) => position.cells[cell] === 0);
  const ordered = new Set([...empty.filter((cell) => sequence.includes(cell)), ...empty]);
  const split: [number[], number[]] = [[], []];
  for (const cell of ordered) {
    const threatens = position.through[cell].some((line) => position.lacks(line, seat, 2));
    split[threatens ? 0 : 1].push(cell);
  }
  return split;
}

function probe(
  { search, depth, nodes }: Duel,
  attacker: Seat,
  defender: Seat,
): number[] | undefined {
  return search.find(attacker, defender, depth, nodes * PROBE_SHARE);
}

/** How long the attacker's forced win is after the defender marks `cell`; Infinity if none. */
function lengthOfLoss(duel: Duel, cell: number, defender: Seat, attacker: Seat): number {
  const { position, search } = duel;
  position.mark(cell, defender);
  const [block] = position.wins(defender);
  let sequence: number[] | undefined;
  if (block === undefined) sequence = probe(duel, attacker, defender);
  else {
    // A threat only puts the attack off, unless it also spoils it.
    position.mark(block, attacker);
    sequence = position.wins(attacker).length > 0 ? [block] : probe(duel, attacker, defender);
    position.unmark(block);
  }
  position.unmark(cell);
  return sequence?.length ?? (search.nodes > 0 ? Infinity : 0);
}

/** How many replies stop the attacker's forced win, up to `enough`; Infinity if it has none. */
function countDefences(duel: Duel, attacker: Seat, defender: Seat, enough: number): number {
  const sequence = probe(duel, attacker, defender);
  if (!sequence) return Infinity;
  let defences = 0;
  for (const cell of splitThreats(duel, defender, sequence).flat()) {
    if (lengthOfLoss(duel, cell, defender, attacker) < Infinity) continue;
    if (++defences >= enough) break;
  }
  return defences;
}
