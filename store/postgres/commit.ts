import type { Verdict } from "../../match/stored.ts";
import type { Append } from "../batches.ts";
import { turnOf } from "../clock.ts";
import { checksumOf } from "../journal.ts";
import { query, type Database, type Work } from "../sql.ts";
import { applyWrite, isPlain, type Writer } from "../writes.ts";
import { SYNCED, UNSYNCED } from "./pool.ts";

interface Batch extends Writer {
  appends: Append[];
  synced: boolean;
}

/** One statement appends for every room whose epoch and length are as it says, and names those. */
function* appendPlain({ appends, synced, now }: Batch): Work<Set<string>> {
  if (appends.length === 0) return new Set();
  const batch = appends.map(({ write, json }) => {
    const { id, epoch, first, entries } = write;
    const [origin, due, awaited] = turnOf(write, now);
    const length = first + entries.length;
    return { id, epoch, first, length, json, checksum: checksumOf(json), origin, due, awaited };
  });
  const rows = yield* query<{ match_id: string }>(
    `WITH moved AS (
       UPDATE open_matches o SET length = b.length, origin = coalesce(b.origin, o.origin),
         due_at = b.due, awaited = b.awaited, alone_since = NULL, bytes = o.bytes + octet_length(b.json)
       FROM json_to_recordset($1) AS b (id TEXT, epoch INT, first INT, length INT, json TEXT,
         checksum BIGINT, origin BIGINT, due BIGINT, awaited TEXT)
       WHERE o.id = b.id AND o.epoch = b.epoch AND o.length = b.first AND o.ended = 0
       RETURNING b.id, b.first, b.json, b.checksum)
     INSERT INTO journal (match_id, first, entries, checksum) SELECT * FROM moved
     RETURNING match_id, (SELECT ${synced ? SYNCED : UNSYNCED})`,
    JSON.stringify(batch),
  );
  return new Set(rows.map((row) => row.match_id));
}

/**
 * Locks those whose matches are counted, or who are rated or charged. It goes in one order, so that
 * two processes cannot deadlock.
 */
function* lock(appends: Append[]): Work {
  const players = appends.flatMap(({ write: { record, ending, roster, scores = [] } }) => [
    ...(record?.creator ? [record.creator] : []),
    ...(ending?.rated ? roster!.seats.map((seat) => seat.player) : []),
    ...scores.map(({ player }) => player),
  ]);
  const ending = appends.flatMap(({ write }) => ((write.ending ?? write.cut) ? [write.id] : []));
  if (players.length + ending.length > 0) {
    yield* query(
      `SELECT pg_advisory_xact_lock(1, key) FROM (
         SELECT DISTINCT hashtext(name) AS key FROM (
           SELECT json_array_elements_text($1) AS name
           UNION SELECT unnest(ARRAY[creator, address]) FROM open_matches
           WHERE id IN (SELECT json_array_elements_text($2))) names
         WHERE name <> '' ORDER BY key) keys`,
      JSON.stringify(players),
      JSON.stringify(ending),
    );
  }
  yield* query(
    `SELECT 1 FROM open_matches WHERE id IN (SELECT json_array_elements_text($1))
     ORDER BY id FOR UPDATE`,
    JSON.stringify(appends.map(({ write }) => write.id)),
  );
}

function* commitMixed(batch: Batch): Work<Verdict[]> {
  const { appends, synced } = batch;
  if (!synced) yield* query(`SELECT ${UNSYNCED}`);
  yield* lock(appends);
  const plain = appends.filter(({ write }) => isPlain(write));
  const done = yield* appendPlain({ ...batch, appends: plain });
  const verdicts: Verdict[] = [];
  for (const append of appends) {
    verdicts.push(done.has(append.write.id) ? "committed" : yield* applyWrite(append, batch));
  }
  return verdicts;
}

export async function commitToPostgres(database: Database, batch: Batch): Promise<Verdict[]> {
  const { appends } = batch;
  if (appends.every(({ write }) => isPlain(write))) {
    const done = await database.run(appendPlain(batch));
    if (done.size === appends.length) return appends.map(() => "committed");
  }
  // Whatever the statement above has appended now counts as a repeat.
  return database.transact(commitMixed(batch));
}
