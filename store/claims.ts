// The `owner` of an open match is a process, or nobody (''), or 'asleep'. A process takes a match
// by writing its name there, with a mark for that one claim, and raising the epoch.

import type { MatchRecord, StoredLine } from "../match/stored.ts";
import { SNAPSHOT_FORMAT } from "../rules/machine.ts";
import type { Result } from "../rules/replay/file.ts";
import { Damage, entriesIn, parseOr, parseStored, type Run } from "./journal.ts";
import { setAside } from "./set-aside.ts";
import { expectWhole } from "./snapshots.ts";
import { query, type Work } from "./sql.ts";
import type { Claimed } from "./store.ts";

export interface Claim {
  owner: string;
  mark: string;
  /** The store's clock. */
  now: number;
}

/** What a claim has brought. The damaged matches are set aside already. */
export interface Haul {
  matches: Claimed[];
  damaged: { id: string; reason: string }[];
}

interface ClaimedRow {
  id: string;
  record: string;
  result: string | null;
  epoch: number;
  length: number;
  origin: number | null;
  due_at: number | null;
  alone_since: number | null;
  away_since: string | null;
  aside: number | null;
  kills: number;
  rematch: string | null;
  /** The chat's lines with commas between. */
  chat: string | null;
  /** The snapshot, and how many entries it stands for. */
  state: string | null;
  covered: number;
  format: number;
  cut: number | null;
  checksum: number | null;
  /** The runs from the one in which the snapshot ends, a line each: first, checksum and entries. */
  runs: string | null;
}

/**
 * Reads the matches that this process has just claimed. It takes one statement, because a process
 * that takes over is at its busiest. A snapshot of another format is passed over, unless it is the
 * only copy.
 */
export function* loadClaimed({ owner, mark, now }: Claim): Work<Haul> {
  const rows = yield* query<ClaimedRow>(
    `SELECT id, record::text AS record, result::text AS result, epoch, length, origin, alone_since,
       aside, rematch, chat::text AS chat, state::text AS state, covered, format, cut, checksum,
       due_at, kills, away_since::text AS away_since, runs::text AS runs
     FROM (SELECT o.id, m.record, m.result, o.epoch, o.length, o.origin, o.alone_since, s.state,
             o.due_at, o.away_since, m.rematch, coalesce(s.entries, 0) AS covered,
             s.format, s.cut, s.checksum,
             (SELECT string_agg(line, ',' ORDER BY number) FROM chat WHERE match_id = o.id) AS chat,
             (SELECT 1 FROM set_aside WHERE match_id = o.id) AS aside,
             (SELECT count(*) FROM kills WHERE match_id = o.id) AS kills,
             (SELECT string_agg(first || ' ' || coalesce(checksum, -1) || ' ' || entries, $4
                                ORDER BY first)
              FROM journal WHERE match_id = o.id AND first >= (
                SELECT coalesce(max(first), 0) FROM journal
                WHERE match_id = o.id AND first <= coalesce(s.entries, 0))) AS runs
           FROM open_matches o JOIN matches m ON m.id = o.id
           LEFT JOIN snapshots s ON s.match_id = o.id AND (s.format = $3 OR s.cut = 1)
           WHERE o.owner = $1 AND o.claim = $2 AND o.owner <> 'asleep') c`,
    owner,
    mark,
    SNAPSHOT_FORMAT,
    "\n",
  );
  const haul: Haul = { matches: [], damaged: [] };
  for (const row of rows) {
    try {
      haul.matches.push(matchOf(row, now));
    } catch (error) {
      if (!(error instanceof Damage)) throw error;
      yield* setAside(row.id, row.epoch, error.message, now);
      haul.damaged.push({ id: row.id, reason: error.message });
    }
  }
  return haul;
}

function matchOf(row: ClaimedRow, now: number): Claimed {
  const { epoch, state, format, covered, result, origin, alone_since: aloneSince } = row;
  if (row.kills > 1) throw new Damage("its code has twice ended a process, or used up its memory");
  const runs = row.runs?.split(/\n(?=\d+ -?\d+ )/).map(runOf) ?? [];
  if (row.cut) expectWhole(state!, row.checksum);
  const start = row.cut && !runs[0] ? covered : Math.min(runs[0]?.first ?? 0, covered);
  return {
    record: recordOf(row.record),
    epoch,
    entries: entriesIn(runs, start, row.length).slice(covered - start),
    ...(state !== null && { snapshot: { format, entries: covered, state } }),
    ...(result !== null && { result: parseStored<Result>(result, "the result") }),
    ...(origin !== null && { at: now - origin }),
    ...(origin !== null && row.due_at === null && { untimed: true }),
    ...(aloneSince !== null && { aloneSince }),
    ...(aloneSince !== null && row.away_since && { awaySince: parseOr(row.away_since, []) }),
    ...(row.chat !== null && { chat: parseOr<StoredLine[]>(`[${row.chat}]`, []) }),
    ...(row.rematch !== null && { rematch: row.rematch }),
    ...(row.aside !== null && { wasSetAside: true }),
  };
}

function runOf(line: string): Run {
  const [first, checksum] = line.split(" ", 2);
  const entries = line.slice(first.length + checksum.length + 2);
  return { first: Number(first), checksum: checksum === "-1" ? null : Number(checksum), entries };
}

function recordOf(json: string): MatchRecord {
  const record = parseStored<Partial<MatchRecord> | null>(json, "the record");
  if (!record?.id || !record.header) throw new Damage("the record is damaged");
  return record as MatchRecord;
}
