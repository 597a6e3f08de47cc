// A row in each match's own part of the journal would dirty a page per room in every commit. So
// the plain writes of a commit go into one row at the end of `intake`, and are filed by match
// later, many at a time. A run in `intake` that the journal already has is stale, and is skipped.

import type { Awaiting } from "../clock.ts";
import { addRun } from "../journal.ts";
import { query, queryOne, type Work } from "../sql.ts";

/** Entries of one match that are committed to `intake`, and not yet filed. */
export interface Tail {
  /** The number of the first of them. */
  first: number;
  /** The number of the entry that comes next. */
  length: number;
  /** Their JSON, without the array's brackets. */
  runs: string[];
  /** As of the last of them. Release 1.0.0 stored none. */
  turn?: Awaiting;
}

export function intakeRun(id: string, first: number, json: string, turn: Awaiting): string {
  return `[${JSON.stringify(id)},${first},${json},[${turn[0]},${turn[1]},"${turn[2]}"]]`;
}

export function* takeIn(runs: string): Work {
  yield { text: `INSERT INTO intake (runs) VALUES ($1)`, parameters: [runs] };
}

export function* fileTail(id: string, tail: Tail | undefined): Work {
  if (!tail?.runs.length) return;
  const { first, length, runs, turn } = tail;
  const json = `[${runs.join(",")}]`;
  yield* addRun(id, first, json);
  yield* query(
    `UPDATE open_matches SET length = $2, origin = coalesce($3, origin), due_at = $4, awaited = $5,
       alone_since = NULL, bytes = bytes + $6 WHERE id = $1`,
    id,
    length,
    ...(turn ?? [null, null, ""]),
    Buffer.byteLength(json),
  );
}

/** Call it once the filing is committed. */
export function noteFiled(tail: Tail | undefined): void {
  if (!tail) return;
  tail.first = tail.length;
  tail.runs = [];
  tail.turn = undefined;
}

/** `tails` must hold every run that is not stale. */
export function* fileIntake(tails: Iterable<[string, Tail]>): Work {
  for (const [id, tail] of tails) yield* fileTail(id, tail);
  yield* query(`DELETE FROM intake`);
}

/** Files what the last process left in `intake`. It must run in a transaction. */
export function* recoverIntake(): Work {
  for (const [id, tails] of yield* readIntake()) {
    for (const tail of tails) yield* fileTail(id, tail);
  }
  yield* query(`DELETE FROM intake`);
}

/**
 * The runs that the journal lacks, by match. A match has one tail, or several if there are gaps.
 * Gaps and damaged runs are kept as they are, for whoever reads the journal to find.
 */
export function* readIntake(): Work<Map<string, Tail[]>> {
  const unfiled = new Map<string, Tail[]>();
  const rows = yield* query<{ runs: string }>(
    `SELECT runs::text AS runs FROM intake ORDER BY serial`,
  );
  for (const [id, run] of rows.flatMap(({ runs }) => runsIn(runs))) {
    if (!unfiled.has(id)) {
      const text = `SELECT length FROM open_matches WHERE id = $1`;
      const length = (yield* queryOne<{ length: number }>(text, id))?.length ?? Infinity;
      unfiled.set(id, [{ first: length, length, runs: [] }]);
    }
    const tails = unfiled.get(id)!;
    const tail = tails.at(-1)!;
    if (run.first > tail.length) tails.push(run);
    if (run.first !== tail.length) continue;
    tail.runs.push(...run.runs);
    tail.length = run.length;
    tail.turn = run.turn;
  }
  return unfiled;
}

type StoredRun = [id: string, first: number, entries: unknown[], turn?: Awaiting];

function tailOf([id, first, entries, turn]: StoredRun): [string, Tail] {
  const runs = [JSON.stringify(entries).slice(1, -1)];
  return [id, { first, length: first + entries.length, runs, turn }];
}

/** One row holds the runs of many matches, so a damaged row is read run by run. */
function runsIn(row: string): [string, Tail][] {
  try {
    return (JSON.parse(row) as StoredRun[]).map(tailOf);
  } catch {
    return row
      .slice(1, -1)
      .split(/,(?=\["[\w-]+",\d+,)/)
      .flatMap(salvage);
  }
}

function salvage(text: string): [string, Tail][] {
  try {
    return [tailOf(JSON.parse(text) as StoredRun)];
  } catch {
    const [, id, first] = /"([\w-]+)",(\d+)/.exec(text) ?? [];
    return id ? [[id, { first: Number(first), length: Number(first) + 1, runs: [text] }]] : [];
  }
}
