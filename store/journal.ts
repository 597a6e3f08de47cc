// A row of `journal` is a run of entries: a JSON array whose first item has the number `first`.

import { crc32 } from "node:zlib";
import type { Entry } from "../rules/journal.ts";
import { query, type Work } from "./sql.ts";

/** What is stored of a match is not what was written. The message says where. */
export class Damage extends Error {
  override name = "Damage";
}

export interface Run {
  first: number;
  entries: string;
  /** Release 1.0.0 stored none. */
  checksum?: number | null;
}

export function checksumOf(json: string): number {
  return crc32(json);
}

export function* addRun(id: string, first: number, json: string): Work {
  const text = `INSERT INTO journal (match_id, first, entries, checksum) VALUES ($1, $2, $3, $4)`;
  yield* query(text, id, first, json, checksumOf(json));
}

export function parseStored<Value>(json: string, what: string): Value {
  try {
    return JSON.parse(json) as Value;
  } catch {
    throw new Damage(`${what} is damaged`);
  }
}

/** For what is of less weight than the work that its damage would hold up. */
export function parseOr<Value>(json: string, otherwise: Value): Value {
  try {
    return JSON.parse(json) as Value;
  } catch {
    return otherwise;
  }
}

/**
 * The entries of `runs`, which must follow on from entry `from` without a gap, and reach entry
 * `length` if that is given. Throws `Damage` otherwise.
 */
export function entriesIn(runs: readonly Run[], from: number, length?: number): Entry[] {
  let next = from;
  const entries = runs.flatMap(({ first, entries: json, checksum }) => {
    if (first !== next) throw new Damage(`the journal lacks entry ${next}`);
    const what = `the journal from entry ${first}`;
    const run = parseStored<(Entry | null)[]>(json, what);
    const whole = Array.isArray(run) && run.every((entry) => typeof entry?.type === "string");
    const changed = typeof checksum === "number" && checksum !== checksumOf(json);
    if (!whole || changed) throw new Damage(`${what} is damaged`);
    next += run.length;
    return run as Entry[];
  });
  if (next < (length ?? 0)) throw new Damage(`the journal lacks entry ${next}`);
  return entries;
}
