import type { Seat } from "roomwright";
import type { Position } from "./position.ts";

/** The depth of a search that is bounded by its nodes alone. */
export const ANY_DEPTH = 100;

const FREE = -1;
const LOST = -2;
const TABLE_BITS = 19;
/** A choice is packed as `order·2¹⁸ + cell·2⁹ + reply`, so that sorting numbers orders them. */
const CELL_BITS = 9;
const CELL_MASK = (1 << CELL_BITS) - 1;
const MIDDLE_ORDER = 2048;
const KILLER_BONUS = 256;

/**
 * Finds wins by unbroken threats between two seats: each attacking move leaves a line one mark
 * short, so the reply is forced, until one move makes two such lines.
 */
export class ForcingSearch {
  /** What is left of the budget. A search that runs out finds nothing, and sets `gaveUp`. */
  nodes: number;
  gaveUp = false;

  readonly #position: Position;
  /** Positions without a win, and within how many moves. Kept from one search to the next. */
  readonly #checks = new Int32Array(1 << TABLE_BITS);
  readonly #depths = new Uint8Array(1 << TABLE_BITS);
  /** For each cell, the number of the last node in which a line could be forced from it. */
  readonly #seenAt: Int32Array;
  /** For each seat and cell, its last win's reply there. Most tries at a defence leave it intact. */
  readonly #killers: Int16Array[];
  /** The choices of all open nodes: two for each line at most, and each threat uses a line up. */
  readonly #stack: Int32Array;
  #sequence: number[] = [];
  #visited = 0;
  #stopAt = 0;
  #attacker = 0;
  #defender = 0;

  constructor(position: Position, nodes: number) {
    this.nodes = nodes;
    this.#position = position;
    this.#seenAt = new Int32Array(position.cells.length);
    this.#killers = position.counts.map(() => new Int16Array(position.cells.length).fill(FREE));
    this.#stack = new Int32Array(position.lines.length * (position.lines.length + 1));
  }

  /**
   * The moves of both seats up to a double threat, if the attacker, moving next, has such a
   * sequence of at most `depth` moves of its own. The attacker must have no line one mark short.
   */
  find(attacker: Seat, defender: Seat, depth: number, maxNodes = this.nodes): number[] | undefined {
    this.#attacker = attacker;
    this.#defender = defender;
    this.#sequence = [];
    this.#stopAt = Math.max(0, this.nodes - maxNodes);
    this.gaveUp = false;
    const threats = this.#position.wins(defender);
    if (threats.length > 1 || !this.#attack(threats[0] ?? FREE, depth, 0)) return undefined;
    const sequence = this.#sequence.reverse();
    const killers = this.#killers[attacker].fill(FREE);
    for (let i = 1; i < sequence.length; i += 2) killers[sequence[i - 1]] = sequence[i];
    return sequence;
  }

  /** `forced` is the cell in which the attacker has to block, or `FREE`. */
  #attack(forced: number, depth: number, base: number): boolean {
    if (this.nodes <= this.#stopAt) return !(this.gaveUp = true);
    this.nodes--;
    const position = this.#position;
    const slot = position.hashLow >>> (32 - TABLE_BITS);
    const check = position.hashHigh ^ this.#attacker;
    if (this.#checks[slot] === check && this.#depths[slot] >= depth) return false;

    const top = this.#listChoices(forced, base);
    if (top < 0) return true;
    const stack = this.#stack;
    const deeper = depth === ANY_DEPTH ? depth : depth - 1;
    for (let at = base; at < top && deeper > 0; at++) {
      const cell = (stack[at] >> CELL_BITS) & CELL_MASK;
      const reply = stack[at] & CELL_MASK;
      position.mark(cell, this.#attacker);
      position.mark(reply, this.#defender);
      const counter = this.#counterThreat(reply);
      const won = counter !== LOST && this.#attack(counter, deeper, top);
      position.unmark(reply);
      position.unmark(cell);
      if (won) return this.#sequence.push(reply, cell) > 0;
      if (this.gaveUp) return false;
    }
    this.#checks[slot] = check;
    this.#depths[slot] = depth;
    return false;
  }

  /** Stacks the threats, best first, and returns the new top; or −1 on finding a double threat. */
  #listChoices(forced: number, base: number): number {
    const position = this.#position;
    const stack = this.#stack;
    const node = ++this.#visited;
    const { filled } = position;
    const own = position.counts[this.#attacker];
    const marks = position.size - 2;
    let top = base;
    for (let line = 0; line < own.length; line++) {
      if (own[line] !== marks || filled[line] !== marks) continue;
      const first = position.gap(line);
      const second = position.gap(line, first);
      for (let side = 0; side < 2; side++) {
        const cell = side === 0 ? first : second;
        const reply = side === 0 ? second : first;
        if (forced !== FREE && cell !== forced) continue;
        if (this.#seenAt[cell] === node) return -this.#sequence.push(cell);
        this.#seenAt[cell] = node;
        const choice = (((this.#order(cell, reply) << CELL_BITS) | cell) << CELL_BITS) | reply;
        let at = top++;
        for (; at > base && stack[at - 1] < choice; at--) stack[at] = stack[at - 1];
        stack[at] = choice;
      }
    }
    return top;
  }

  /** A threat is promising if it prepares further threats, and its reply spoils none. */
  #order(cell: number, reply: number): number {
    const position = this.#position;
    let order = MIDDLE_ORDER + (this.#killers[this.#attacker][cell] === reply ? KILLER_BONUS : 0);
    for (const line of position.through[cell]) {
      if (position.lacks(line, this.#attacker, 3)) order += 4;
      else if (position.filled[line] === 0) order += 1;
    }
    for (const line of position.through[reply]) {
      if (position.lacks(line, this.#defender, 2)) order -= 6;
      else if (position.lacks(line, this.#attacker, 3)) order -= 1;
    }
    return order;
  }

  /** The cell in which the defender's reply threatens to win, `FREE`, or `LOST` for two such. */
  #counterThreat(reply: number): number {
    let threat = FREE;
    for (const line of this.#position.through[reply]) {
      if (!this.#position.lacks(line, this.#defender, 1)) continue;
      if (threat !== FREE) return LOST;
      threat = this.#position.gap(line);
    }
    return threat;
  }
}
