import type { MatchRecord } from "../../rooms/match/store.ts";
import type { Entry } from "../../rules/journal.ts";
import type { Result } from "../../rules/replay/file.ts";
import { Damage, entriesIn, type Run } from "./journal.ts";
import { query, queryOne, type Database } from "./sql.ts";

/** A page holds the runs that begin within this many entries. */
const PAGE_ENTRIES = 250;
const SHORT_CHARACTERS = 64_000;

/** A finished match whose journal is still to be read. */
export interface FinishedPages {
  record: MatchRecord;
  result: Result;
  /** The journal is one small page. */
  short: boolean;
  /** Throws `Damage` if there is any, or if the match is deleted on the way. */
  pages: AsyncIterator<Entry[], void> & AsyncIterable<Entry[]>;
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
  const last = row.last ?? -1;
  return {
    record: JSON.parse(row.record) as MatchRecord,
    result: JSON.parse(row.result) as Result,
    short: last < PAGE_ENTRIES && (row.size ?? 0) < SHORT_CHARACTERS,
    pages: pagesOf(database, id, last),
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
        next + PAGE_ENTRIES,
      ),
    );
    let page: Entry[];
    try {
      page = entriesIn(runs.splice(0), next, next + 1);
    } catch (error) {
      throw new Damage(`Match ${id} has no replay, since ${(error as Damage).message}.`);
    }
    next += page.length;
    yield page;
  }
}
