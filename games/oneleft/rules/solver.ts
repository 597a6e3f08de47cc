import { CENTRE, HOLES, JUMPS, pointOf, type Jump } from "./board.ts";

/**
 * The 32 holes around the centre as the bits of one integer, and the centre as 0 or 1. The bits
 * alone identify a position within a search: every jump flips the parity of all three diagonal
 * colour classes, so two positions with a common ancestor never differ in one hole only.
 */
export interface Pegs {
  bits: number;
  centre: number;
}

interface PackedJumps {
  jumps: Jump[];
  /** The three holes of each jump, which of them must hold a peg, and the centre afterwards. */
  masks: Int32Array;
  needs: Int32Array;
  centres: Uint8Array;
}

const AROUND = HOLES.filter((square) => square !== CENTRE);
const MAX_JUMPS = JUMPS.length;

function bitOf(square: number): number {
  return square === CENTRE ? 0 : 1 << AROUND.indexOf(square);
}

function remoteness(square: number): number {
  const { x, y } = pointOf(square);
  return (x - 3) * (x - 3) + (y - 3) * (y - 3);
}

/** Pegs left far out get stranded, so the puzzle is best tried from the outside in. */
function tidiness({ from, over, to }: Jump): number {
  return remoteness(from) + remoteness(over) - remoteness(to);
}

/** The jumps that an empty centre allows, and those that a full one does. */
const PACKED = [0, 1].map((centre): PackedJumps => {
  const jumps = JUMPS.filter(({ from, over, to }) =>
    centre ? to !== CENTRE : from !== CENTRE && over !== CENTRE,
  ).sort((a, b) => tidiness(b) - tidiness(a));
  return {
    jumps,
    masks: Int32Array.from(jumps, ({ from, over, to }) => bitOf(from) | bitOf(over) | bitOf(to)),
    needs: Int32Array.from(jumps, ({ from, over }) => bitOf(from) | bitOf(over)),
    centres: Uint8Array.from(jumps, ({ from, over, to }) =>
      [from, over, to].includes(CENTRE) ? 1 - centre : centre,
    ),
  };
});

export function pack(pegs: readonly boolean[]): Pegs {
  const bits = AROUND.reduce((all, square) => (pegs[square] ? all | bitOf(square) : all), 0);
  return { bits, centre: Number(pegs[CENTRE]) };
}

/** Each legal jump with the position after it, the tidiest first. */
export function successors({ bits, centre }: Pegs): (Pegs & { jump: Jump })[] {
  const { jumps, masks, needs, centres } = PACKED[centre];
  return jumps.flatMap((jump, i) =>
    (bits & masks[i]) === needs[i] ? [{ jump, bits: bits ^ masks[i], centre: centres[i] }] : [],
  );
}

function countJumps(bits: number, centre: number): number {
  const { masks, needs } = PACKED[centre];
  let count = 0;
  for (let i = 0; i < masks.length; i++) count += Number((bits & masks[i]) === needs[i]);
  return count;
}

/** A cache of small positive numbers by position, in which a newcomer evicts the last tenant. */
class Table {
  readonly #shift: number;
  readonly #keys: Int32Array;
  readonly #values: Uint8Array;

  constructor(nodes: number) {
    this.#shift = Math.max(11, Math.clz32(Math.min(2 * nodes, 0x1000_0000)));
    this.#keys = new Int32Array(1 << (32 - this.#shift));
    this.#values = new Uint8Array(this.#keys.length);
  }

  /** 0 if unknown. */
  get(bits: number): number {
    const slot = this.#slot(bits);
    return this.#keys[slot] === bits ? this.#values[slot] : 0;
  }

  set(bits: number, value: number): number {
    const slot = this.#slot(bits);
    this.#keys[slot] = bits;
    return (this.#values[slot] = value);
  }

  #slot(bits: number): number {
    return Math.imul(bits ^ (bits >>> 15), 0x9e3779b1) >>> this.#shift;
  }
}

export const UNKNOWN = 0;
export const WINS = 1;
export const LOSES = 2;

export interface Budget {
  nodes: number;
}

/** Whether the player to move among `count` pegs `WINS` or `LOSES`, or `UNKNOWN` past the budget. */
export type Verdict = (pegs: Pegs, count: number) => number;

/**
 * Solves the game for two with its draw given to one side, which leaves two values and so the
 * strongest pruning. `onePeg` is the verdict for whoever is to move when one peg is left.
 */
export function duelSolver(onePeg: number, budget: Budget): Verdict {
  const table = new Table(budget.nodes);
  const stack = new Int32Array(HOLES.length * MAX_JUMPS);

  function solve(bits: number, centre: number, count: number): number {
    if (count === 1) return onePeg;
    const known = table.get(bits);
    if (known !== UNKNOWN || budget.nodes <= 0) return known;
    const { masks, needs, centres } = PACKED[centre];
    const base = (count - 1) * MAX_JUMPS;
    let top = base;
    for (let i = 0; i < masks.length; i++) {
      if ((bits & masks[i]) !== needs[i]) continue;
      budget.nodes--;
      const after = table.get(bits ^ masks[i]);
      if (after === LOSES) return table.set(bits, WINS);
      if (after === WINS) continue;
      // The jump that leaves the fewest replies has the smallest proof.
      const choice = (countJumps(bits ^ masks[i], centres[i]) << 8) | i;
      let at = top++;
      for (; at > base && stack[at - 1] > choice; at--) stack[at] = stack[at - 1];
      stack[at] = choice;
    }
    for (let at = base; at < top; at++) {
      const i = stack[at] & 0xff;
      const after = solve(bits ^ masks[i], centres[i], count - 1);
      if (after === UNKNOWN) return UNKNOWN;
      if (after === LOSES) return table.set(bits, WINS);
    }
    return table.set(bits, LOSES);
  }

  return ({ bits, centre }, count) => solve(bits, centre, count);
}

/** The fewest pegs that one player is found to leave, which is exact while the budget lasts. */
export function puzzleSolver(budget: Budget): (pegs: Pegs, count: number) => number {
  const table = new Table(budget.nodes);

  function solve(bits: number, centre: number, count: number): number {
    const known = table.get(bits);
    if (known > 0) return known;
    const { masks, needs, centres } = PACKED[centre];
    let fewest = count;
    for (let i = 0; i < masks.length && fewest > 1; i++) {
      if ((bits & masks[i]) !== needs[i]) continue;
      budget.nodes--;
      fewest = Math.min(fewest, solve(bits ^ masks[i], centres[i], count - 1));
      if (budget.nodes <= 0) break;
    }
    return table.set(bits, fewest);
  }

  return ({ bits, centre }, count) => solve(bits, centre, count);
}
