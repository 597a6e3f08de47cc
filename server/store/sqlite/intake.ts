// A row in each match's own part of the journal would dirty a page per room in every commit. So
// the plain writes of a commit go into one row at the end of `intake`, and are filed by match
// later, many at a time. A run in `intake` that the journal already has is stale, and is skipped.

import type { Entry } from "../../../rules/journal.ts";
import { query, type Work } from "../sql.ts";
import { addRun } from "../writes.ts";

/** The entries of one match that are committed to `intake`, and not yet filed. */
export interface Tail {
  /** The number of the first of them. */
  first: number;
  /** The number of the entry that comes next. */
  length: number;
  /** Their JSON, without the array's brackets. */
  runs: string[];
}

export function intakeRun(id: string, first: number, json: string): string {
  return `[${JSON.stringify(id)},${first},${json}]`;
}

export function* takeIn(runs: string): Work {
  yield { text: `INSERT INTO intake (runs) VALUES ($1)`, parameters: [runs] };
}

export function* fileTail(id: string, { first, length, runs }: Tail): Work {
  if (runs.length === 0) return;
  yield* addRun(id, first, `[${runs.join(",")}]`);
  yield* query(`UPDATE open_matches SET length = $2 WHERE id = $1`, id, length);
}

/** `tails` must be those of all open matches. */
export function* fileIntake(tails: ReadonlyMap<string, Tail>): Work {
  for (const [id, tail] of tails) yield* fileTail(id, tail);
  yield* query(`DELETE FROM intake`);
}

/** Files what the last process left in `intake`. It must run in a transaction. */
export function* recoverIntake(): Work {
  const open = yield* query<{ id: string; length: number }>(`SELECT id, length FROM open_matches`);
  const tails = new Map<string, Tail>(
    open.map(({ id, length }) => [id, { first: length, length, runs: [] }]),
  );
  for (const row of yield* query<{ runs: string }>(`SELECT runs FROM intake ORDER BY serial`)) {
    for (const [id, first, entries] of JSON.parse(row.runs) as [string, number, Entry[]][]) {
      const tail = tails.get(id);
      if (tail?.length !== first) continue;
      tail.runs.push(JSON.stringify(entries).slice(1, -1));
      tail.length += entries.length;
    }
  }
  yield* fileIntake(tails);
}
