import type { MatchRecord } from "../match/stored.ts";
import type { Entry } from "../rules/journal.ts";
import type { Result } from "../rules/replay/file.ts";
import type { MatchSummary, Ranking } from "../schema/api.ts";
import { openFinished } from "./finished.ts";
import { playersIn } from "./players.ts";
import { query, queryOne, type Database, type Work } from "./sql.ts";
import type { Records } from "./store.ts";

interface MatchRow {
  record: string;
  phase: MatchSummary["phase"];
  seats: string;
  rated: number;
  ended_at: number | null;
  result: string | null;
  epoch: number | null;
  rematch: string | null;
}

const MATCHES = `SELECT m.record::text AS record, m.phase, m.seats::text AS seats, m.rated,
    m.ended_at, m.result::text AS result, m.rematch, o.epoch
  FROM matches m LEFT JOIN open_matches o ON o.id = m.id`;
const RANKINGS = `SELECT game, kind, player, coalesce(p.name, s.name) AS name, rating, matches, wins,
    CASE WHEN game IN (SELECT game FROM lowest_wins) THEN lowest ELSE highest END AS best
  FROM standings s LEFT JOIN players p ON p.id = s.player`;
/** Whom each kind of leaderboard lists, and in what order. Each has an index. */
const BOARDS = {
  rating: "met IS NULL ORDER BY rating DESC",
  highest: "highest IS NOT NULL ORDER BY highest DESC",
  lowest: "lowest IS NOT NULL ORDER BY lowest",
};

function summaryOf(row: MatchRow): MatchSummary {
  const record = JSON.parse(row.record) as MatchRecord;
  const summary: MatchSummary = {
    id: record.id,
    game: record.header.game,
    version: record.header.version,
    ...(record.header.build !== undefined && { build: record.header.build }),
    ...(record.arena && { arena: true }),
    phase: row.phase,
    open: row.epoch !== null,
    private: record.private,
    rated: row.rated === 1,
    createdAt: record.createdAt,
    seats: JSON.parse(row.seats) as MatchSummary["seats"],
  };
  if (row.rematch !== null) summary.rematch = row.rematch;
  if (row.result === null) return summary;
  return {
    ...summary,
    endedAt: row.ended_at!,
    outcome: (JSON.parse(row.result) as Result).outcome,
  };
}

/** A list leaves out a match whose row is damaged. The operator hears of it when it is claimed. */
function readable(row: MatchRow): MatchSummary[] {
  try {
    return [summaryOf(row)];
  } catch {
    return [];
  }
}

function* matchRow(id: string): Work<MatchRow | undefined> {
  return yield* queryOne<MatchRow>(`${MATCHES} WHERE m.id = $1`, id);
}

function* tablesOf(player: string): Work<MatchRecord[]> {
  const rows = yield* query<MatchRow>(
    `${MATCHES} JOIN members p ON p.match_id = m.id
     WHERE p.player = $1 AND m.record NOT LIKE '%"table":"","matchmakingKey"%'
     ORDER BY m.created_at DESC`,
    player,
  );
  return rows
    .filter((row) => readable(row)[0]?.seats.some((seat) => seat.player === player))
    .map(({ record }) => JSON.parse(record) as MatchRecord);
}

function* rankings(where: string, ...values: (string | number)[]): Work<Ranking[]> {
  const rows = yield* query<Ranking>(`${RANKINGS} WHERE ${where}`, ...values);
  return rows.map(({ kind, ...ranking }) => (kind ? { ...ranking, kind } : ranking));
}

function* leaderboard(
  game: string,
  by: "rating" | "score",
  limit: number,
  kind = "",
): Work<Ranking[]> {
  const lowestWins = yield* queryOne(`SELECT 1 FROM lowest_wins WHERE game = $1`, game);
  const board = by === "rating" ? BOARDS.rating : lowestWins ? BOARDS.lowest : BOARDS.highest;
  return yield* rankings(
    `game = $1 AND kind = $3 AND NOT EXISTS (SELECT 1 FROM bans WHERE player = s.player)
     AND ${board}, player LIMIT $2`,
    game,
    limit,
    kind,
  );
}

/** No stored key has a NUL, and a database would cut one short or fail on it. */
function keyOf(text: string): string {
  return text.includes("\0") ? "" : text;
}

export function recordsIn(database: Database): Records {
  const summaries = async (work: Work<MatchRow[]>): Promise<MatchSummary[]> =>
    (await database.run(work)).flatMap(readable);
  return {
    async summary(id) {
      const row = await database.run(matchRow(keyOf(id)));
      return row && summaryOf(row);
    },
    async finished(id) {
      const match = await openFinished(database, keyOf(id));
      if (!match) return undefined;
      const pages: Entry[][] = [];
      for await (const page of match.pages) pages.push(page);
      return { record: match.record, entries: pages.flat(), result: match.result };
    },
    finishedPages: (id) => openFinished(database, keyOf(id)),
    unfinishedOf: (player, limit) =>
      summaries(
        query(
          `${MATCHES} JOIN members p ON p.match_id = m.id WHERE p.player = $1
           ORDER BY m.created_at DESC LIMIT $2`,
          keyOf(player),
          limit,
        ),
      ),
    tablesOf: (player) => database.run(tablesOf(keyOf(player))),
    historyOf: (player, { withPrivate, before = Infinity, limit }) =>
      summaries(
        query(
          `${MATCHES} JOIN histories h ON h.match_id = m.id
           WHERE h.player = $1 AND h.ended_at < $2 AND h.private <= $3
           ORDER BY h.ended_at DESC LIMIT $4`,
          keyOf(player),
          Math.max(0, Math.min(Math.ceil(before), Number.MAX_SAFE_INTEGER)),
          Number(withPrivate),
          limit,
        ),
      ),
    ...playersIn(database),
    rankingsOf: (player) =>
      database.run(rankings(`player = $1 ORDER BY game, kind`, keyOf(player))),
    leaderboard: (game, by, limit, kind) => database.run(leaderboard(keyOf(game), by, limit, kind)),
  };
}
