import type { Seat } from "../rules/contract.ts";
import { isRecord } from "../rules/data.ts";

/** A move that was never tried is taken to have been tried so often, with what its parts promise. */
const PRIOR_VISITS = 2;

/** How one seat has fared with one move, wherever in a playout it came. */
export interface MoveRecord {
  visits: number;
  reward: number;
  /** For a pick of several, the record of each thing picked. */
  parts?: MoveRecord[];
}

/**
 * Move-average sampling (Finnsson and Björnsson, 2008): a move that did well in one place is tried
 * first in others. A record also stands for its move in the tree.
 */
export class MoveTable {
  readonly #records = new Map<number, MoveRecord>();

  recordOf(seat: Seat, move: unknown): MoveRecord {
    return this.#at(keyOf(seat, move), seat, move);
  }

  #at(hash: number, seat: Seat, move?: unknown): MoveRecord {
    // The engine keeps 30 bits without allocating.
    let record = this.#records.get(hash >> 2);
    if (record) return record;
    const picked = isRecord(move) ? Object.values(move).find(Array.isArray) : move;
    const parts = Array.isArray(picked) && picked.length > 1 ? picked : undefined;
    record = {
      visits: 0,
      reward: 0,
      parts: parts?.map((part) => this.#at(hashOf(part, ~seat), seat)),
    };
    this.#records.set(hash >> 2, record);
    return record;
  }
}

/** The same for equal moves of one seat. */
export function keyOf(seat: Seat, move: unknown): number {
  return hashOf(move, seat);
}

export function credit(record: MoveRecord, reward: number): void {
  record.visits++;
  record.reward += reward;
  if (record.parts) for (const part of record.parts) credit(part, reward);
}

/** The reward to expect of a move, where `usual` is that of any move. */
export function promiseOf({ visits, reward, parts }: MoveRecord, usual: number): number {
  let prior = usual;
  if (parts) for (const part of parts) prior += promiseOf(part, usual) - usual;
  return (reward + PRIOR_VISITS * prior) / (visits + PRIOR_VISITS);
}

/** Of plain data, and several times quicker than its JSON. */
function hashOf(data: unknown, hash: number): number {
  if (typeof data === "number" && (data | 0) === data) return mixed(hash, data);
  if (typeof data === "object" && data !== null) {
    for (const key in data) hash = hashOf(data[key as keyof object], hashOf(key, hash));
    return mixed(hash, -1);
  }
  const text = String(data);
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return mixed(hash, text.length);
}

function mixed(hash: number, value: number): number {
  const product = Math.imul(Math.imul(hash, 0x85ebca6b) + value + 0x9e3779b9, 0xc2b2ae35);
  return product ^ (product >>> 15);
}
