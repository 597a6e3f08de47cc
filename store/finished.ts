import { setImmediate as nextTurn } from "node:timers/promises";
import type { MatchRecord } from "../match/stored.ts";
import type { Seat } from "../rules/contract.ts";
import type { Entry, MoveId } from "../rules/journal.ts";
import type { Result } from "../rules/replay/file.ts";
import { Damage, checksumOf, entriesIn, type Run } from "./journal.ts";
import { query, queryOne, type Database } from "./sql.ts";

/** One query reads the runs that begin within this many entries. */
const READ_ENTRIES = 250;
/** One query searches the runs that begin within this many. */
const SEARCH_ENTRIES = 1000;
/** A page ends with the entry that takes it past this much JSON. */
const PAGE_CHARACTERS = 16_000;
const SHORT_CHARACTERS = 64_000;

/** A finished match whose journal is still to be read. */
export interface FinishedPages {
  record: MatchRecord;
  result: Result;
  /** One small query reads the whole journal. */
  short: boolean;
  /** Throws `Damage` if there is any, or if the match is deleted on the way. */
  pages: AsyncIterator<Entry[], void> & AsyncIterable<Entry[]>;
  /** Whether an application gave any seat data of its own. */
  holdsSeatData(): Promise<boolean>;
  /** Whether the seat's move with this id counted. */
  holdsMove(seat: Seat, id: MoveId): Promise<boolean>;
}

interface Row {
  record: string;
  result: string;
  /** Where the last run begins, and its size. */
  last: number | null;
  size: number | null;
}

export async function openFinished(
  database: Database,
  id: string,
): Promise<FinishedPages | undefined> {
  const row = await database.run(
    queryOne<Row>(
      `SELECT m.record, m.result, j.first AS last, length(j.entries) AS size
       FROM matches m LEFT JOIN journal j ON j.match_id = m.id
         AND j.first = (SELECT max(first) FROM journal WHERE match_id = $1)
       WHERE m.id = $1 AND m.result IS NOT NULL`,
      id,
    ),
  );
  if (!row) return undefined;
  const record = JSON.parse(row.record) as MatchRecord;
  if (record.arena) return undefined;
  const last = row.last ?? -1;

  /** The database picks the runs that are worth parsing: those with this text, where `_` is any letter. */
  async function holds(text: string, isIt: (entry: Entry) => boolean): Promise<boolean> {
    for (let from = 0; from <= last; from += SEARCH_ENTRIES) {
      const runs = await database.run(
        query<Run>(
          `SELECT first, entries::text AS entries, checksum FROM journal
           WHERE match_id = $1 AND first >= $2 AND first < $3 AND entries LIKE $4`,
          id,
          from,
          from + SEARCH_ENTRIES,
          `%${text.replaceAll(/[^\w":]/gu, "_")}%`,
        ),
      );
      for (const run of runs) {
        for (const piece of piecesOf(run)) {
          if (entriesIn([piece], run.first).some(isIt)) return true;
          await nextTurn();
        }
      }
      await nextTurn();
    }
    return false;
  }

  return {
    record,
    result: JSON.parse(row.result) as Result,
    short: last < READ_ENTRIES && (row.size ?? 0) < SHORT_CHARACTERS,
    pages: pagesOf(database, id, last),
    holdsSeatData: () => holds('"data":', (entry) => entry.type === "join" && "data" in entry),
    holdsMove: (seat, moveId) =>
      holds(
        `"id":${JSON.stringify(moveId)}`,
        (entry) => entry.type === "move" && entry.seat === seat && entry.id === moveId,
      ),
  };
}

async function* pagesOf(database: Database, id: string, last: number): AsyncGenerator<Entry[]> {
  let next = 0;
  while (next <= last) {
    const runs = await database.run(
      query<Run>(
        `SELECT first, entries::text AS entries, checksum FROM journal
         WHERE match_id = $1 AND first >= $2 AND first < $3 ORDER BY first`,
        id,
        next,
        next + READ_ENTRIES,
      ),
    );
    try {
      let page: Entry[] = [];
      let characters = 0;
      do {
        const run = runs.shift();
        if (run?.first !== next) throw new Damage(`the journal lacks entry ${next}`);
        for (const piece of piecesOf(run)) {
          const entries = entriesIn([{ ...piece, first: next }], next);
          if (entries.length === 0) throw new Damage(`the journal lacks entry ${next}`);
          next += entries.length;
          page.push(...entries);
          characters += piece.entries.length;
          if (characters < PAGE_CHARACTERS) continue;
          yield page;
          [page, characters] = [[], 0];
        }
      } while (runs.length > 0);
      if (page.length > 0) yield page;
    } catch (error) {
      throw new Damage(`Match ${id} has no replay, since ${(error as Damage).message}.`);
    }
  }
}

/**
 * Cuts a long run between its entries. A run may have megabytes, and parsed at once it would hold
 * the thread, and live long enough to fill the heap.
 */
function* piecesOf(run: Run): Generator<Run> {
  const json = run.entries;
  const changed = (): boolean =>
    typeof run.checksum === "number" && run.checksum !== checksumOf(json);
  if (json.length <= PAGE_CHARACTERS || changed()) return yield run;
  let [start, depth, inString] = [1, 0, false];
  for (let at = start; at < json.length; at++) {
    const character = json[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
    else if (character === "," && depth === 0 && at - start >= PAGE_CHARACTERS) {
      yield { first: run.first, entries: `[${json.slice(start, at)}]`, checksum: null };
      start = at + 1;
    }
  }
  yield { first: run.first, entries: `[${json.slice(start)}`, checksum: null };
}
