import { randomBytes } from "node:crypto";
import { Refusal } from "../rules/text/refusal.ts";
import { query, queryOne, type Work } from "./sql.ts";

type Dialect = "sqlite" | "postgres";

/** The statements that take a store from each version to the next. A released one never changes. */
const MIGRATIONS: ((dialect: Dialect) => string[])[] = [
  (dialect) => {
    const keyOnly = dialect === "sqlite" ? "WITHOUT ROWID" : "";
    return [
      `CREATE TABLE matches (
        id TEXT PRIMARY KEY, record TEXT NOT NULL, created_at BIGINT NOT NULL,
        phase TEXT NOT NULL, seats TEXT NOT NULL, rated INTEGER NOT NULL,
        ended_at BIGINT, result TEXT)`,
      `CREATE INDEX matches_by_end ON matches (ended_at) WHERE ended_at IS NOT NULL`,
      // Only matches that a room holds, so that start-up never reads the finished ones.
      `CREATE TABLE open_matches (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, claim TEXT NOT NULL, epoch INTEGER NOT NULL,
        length INTEGER NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL) ${keyOnly}`,
      // A row is a run of entries: a JSON array whose first item has the number `first`.
      `CREATE TABLE journal (
        match_id TEXT NOT NULL, first INTEGER NOT NULL, entries TEXT NOT NULL,
        PRIMARY KEY (match_id, first))`,
      `CREATE TABLE snapshots (
        match_id TEXT PRIMARY KEY, format INTEGER NOT NULL, entries INTEGER NOT NULL,
        state TEXT NOT NULL)`,
      // Who is seated in or hosts each unfinished match.
      `CREATE TABLE members (
        match_id TEXT NOT NULL, player TEXT NOT NULL, PRIMARY KEY (match_id, player)) ${keyOnly}`,
      `CREATE INDEX members_by_player ON members (player)`,
      `CREATE TABLE histories (
        player TEXT NOT NULL, ended_at BIGINT NOT NULL, match_id TEXT NOT NULL,
        private INTEGER NOT NULL, PRIMARY KEY (player, ended_at, match_id)) ${keyOnly}`,
      `CREATE TABLE standings (
        player TEXT NOT NULL, game TEXT NOT NULL, name TEXT NOT NULL,
        mu DOUBLE PRECISION NOT NULL, sigma DOUBLE PRECISION NOT NULL, rating INTEGER NOT NULL,
        best DOUBLE PRECISION NOT NULL, matches INTEGER NOT NULL, wins INTEGER NOT NULL,
        PRIMARY KEY (player, game)) ${keyOnly}`,
      `CREATE INDEX standings_by_rating ON standings (game, rating DESC, player)`,
      `CREATE INDEX standings_by_best ON standings (game, best DESC, player)`,
      `CREATE TABLE bans (player TEXT PRIMARY KEY, reason TEXT NOT NULL, banned_at BIGINT NOT NULL)`,
      dialect === "sqlite"
        ? `CREATE TABLE intake (serial INTEGER PRIMARY KEY, runs TEXT NOT NULL)`
        : `CREATE TABLE leases (owner TEXT PRIMARY KEY, expires TIMESTAMPTZ NOT NULL)`,
    ];
  },
  (dialect) => {
    const keyOnly = dialect === "sqlite" ? "WITHOUT ROWID" : "";
    return [
      // One row: see clock.ts. `beat_at` is PostgreSQL's own time at the last beat.
      `CREATE TABLE clock (ms BIGINT NOT NULL, beat_at BIGINT NOT NULL)`,
      `INSERT INTO clock (ms, beat_at) VALUES (0, 0)`,
      ...[
        // On the store's clock: when the match's time was 0, when it stopped, and when it wakes.
        "origin BIGINT",
        "paused_at BIGINT",
        "wake_at BIGINT",
        // In the match's time: its deadline, and since when nobody has come to it.
        "due_at BIGINT",
        "alone_since BIGINT",
        // Seats with spaces between, or 'anyone'.
        "awaited TEXT NOT NULL DEFAULT ''",
        // While it sleeps at a named table that has a free seat.
        "table_key TEXT",
      ].map((column) => `ALTER TABLE open_matches ADD COLUMN ${column}`),
      `CREATE INDEX open_matches_awake ON open_matches (owner, claim) WHERE owner <> 'asleep'`,
      `CREATE INDEX open_matches_asleep ON open_matches (wake_at) WHERE owner = 'asleep'`,
      `CREATE INDEX open_matches_by_table ON open_matches (table_key) WHERE table_key IS NOT NULL`,
      `ALTER TABLE journal ADD COLUMN checksum BIGINT`,
      `ALTER TABLE matches ADD COLUMN rematch TEXT`,
      `CREATE TABLE chat (
        match_id TEXT NOT NULL, number INTEGER NOT NULL, line TEXT NOT NULL,
        PRIMARY KEY (match_id, number))`,
      `CREATE TABLE set_aside (
        match_id TEXT PRIMARY KEY, since BIGINT NOT NULL, since_clock BIGINT NOT NULL,
        reason TEXT NOT NULL)`,
      // The ends of matches that the application has yet to hear of.
      `CREATE TABLE outbox (
        match_id TEXT PRIMARY KEY, event TEXT NOT NULL, attempts INTEGER NOT NULL,
        due_at BIGINT NOT NULL)`,
      `CREATE INDEX outbox_by_due ON outbox (due_at)`,
      `CREATE TABLE players (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, generation INTEGER NOT NULL) ${keyOnly}`,
      ...(dialect === "postgres"
        ? [`CREATE TABLE heartbeats (owner TEXT PRIMARY KEY, clock BIGINT NOT NULL)`]
        : []),
    ];
  },
  (dialect) => {
    const keyOnly = dialect === "sqlite" ? "WITHOUT ROWID" : "";
    return [
      // `kind` is empty for the rating of a game's default options. `met` has the opponents so far, as
      // JSON, until they are enough for the leaderboard. Then it is null, as it is for all whom earlier
      // releases listed.
      `CREATE TABLE new_standings (
        player TEXT NOT NULL, game TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
        mu DOUBLE PRECISION NOT NULL, sigma DOUBLE PRECISION NOT NULL, rating INTEGER NOT NULL,
        met TEXT, highest DOUBLE PRECISION, lowest DOUBLE PRECISION,
        matches INTEGER NOT NULL, wins INTEGER NOT NULL,
        CONSTRAINT standings_key PRIMARY KEY (player, game, kind)) ${keyOnly}`,
      // Earlier releases stored 0 for no score, which nobody could beat where the lowest wins.
      `INSERT INTO new_standings
         (player, game, kind, name, mu, sigma, rating, highest, lowest, matches, wins)
       SELECT player, game, '', name, mu, sigma, rating, best, nullif(best, 0), matches, wins
       FROM standings`,
      `DROP TABLE standings`,
      `ALTER TABLE new_standings RENAME TO standings`,
      `CREATE INDEX standings_by_rating ON standings (game, kind, rating DESC, player)
        WHERE met IS NULL`,
      `CREATE INDEX standings_by_highest ON standings (game, kind, highest DESC, player)
        WHERE highest IS NOT NULL`,
      `CREATE INDEX standings_by_lowest ON standings (game, kind, lowest, player)
        WHERE lowest IS NOT NULL`,
      // The games whose rules said so in their last rated match.
      `CREATE TABLE lowest_wins (game TEXT PRIMARY KEY) ${keyOnly}`,

      // It takes the place of `outbox`: see outbox.ts.
      `CREATE TABLE calls (
        match_id TEXT NOT NULL, player TEXT NOT NULL, hook TEXT NOT NULL, event TEXT NOT NULL,
        entries INTEGER NOT NULL, attempts INTEGER NOT NULL, due_at BIGINT,
        PRIMARY KEY (match_id, player))`,
      `CREATE INDEX calls_by_due ON calls (hook, due_at) WHERE due_at IS NOT NULL`,
      // Of a match that has been pruned, only the seats can tell.
      `INSERT INTO calls (match_id, player, hook, event, entries, attempts, due_at)
       SELECT match_id, '', 'onMatchEnd', substr(event, 1, length(event) - 1) || CASE
           WHEN rated = 1 OR (rated IS NULL AND event LIKE '%"ratingChange":%') THEN ',"rated":true}'
           ELSE ',"rated":false}' END, 0, attempts, due_at
       FROM outbox LEFT JOIN matches ON id = match_id`,
      `DROP TABLE outbox`,

      // Who pays for a match, and the size of its journal so far: see allowance.ts.
      `ALTER TABLE open_matches ADD COLUMN creator TEXT NOT NULL DEFAULT ''`,
      `ALTER TABLE open_matches ADD COLUMN address TEXT NOT NULL DEFAULT ''`,
      `ALTER TABLE open_matches ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0`,
      `CREATE TABLE spending (
        day INTEGER NOT NULL, payer TEXT NOT NULL, bytes BIGINT NOT NULL,
        PRIMARY KEY (day, payer)) ${keyOnly}`,

      // The hash of the key with which the present generation of tokens was begun.
      `ALTER TABLE players ADD COLUMN receipt TEXT`,

      // See builds.ts and pieces.ts.
      `CREATE TABLE builds (
        id TEXT PRIMARY KEY, number INTEGER NOT NULL, interface INTEGER NOT NULL,
        editions TEXT NOT NULL, upgrades INTEGER NOT NULL, view TEXT)`,
      `CREATE TABLE build_files (
        build TEXT NOT NULL, view TEXT NOT NULL, name TEXT NOT NULL, pieces TEXT NOT NULL,
        seen_at BIGINT NOT NULL, PRIMARY KEY (build, view, name))`,
      `CREATE INDEX build_files_by_name ON build_files (name)`,
      `CREATE TABLE build_pieces (hash TEXT PRIMARY KEY, bytes TEXT NOT NULL)`,
      `ALTER TABLE matches ADD COLUMN build TEXT`,
      `ALTER TABLE matches ADD COLUMN upgraded TEXT`,
      `CREATE INDEX matches_by_build ON matches (build)`,

      // See snapshots.ts.
      `ALTER TABLE snapshots ADD COLUMN checksum BIGINT`,
      `ALTER TABLE snapshots ADD COLUMN cut INTEGER NOT NULL DEFAULT 0`,

      // See kills.ts.
      `CREATE TABLE kills (
        match_id TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (match_id, mark)) ${keyOnly}`,
    ];
  },
  () => [
    // While a public lobby sleeps: how the list of open tables shows it, as JSON.
    `ALTER TABLE open_matches ADD COLUMN listed TEXT`,
    `CREATE INDEX open_matches_listed ON open_matches (wake_at) WHERE listed IS NOT NULL`,
  ],
  // Since when each absent player has been away, as JSON. It holds only beside `alone_since`.
  () => [`ALTER TABLE open_matches ADD COLUMN away_since TEXT`],
];

export function* readSetting(name: string): Work<string | undefined> {
  const text = `SELECT value FROM settings WHERE name = $1`;
  return (yield* queryOne<{ value: string }>(text, name))?.value;
}

export function* writeSetting(name: string, value: string): Work {
  yield* query(
    `INSERT INTO settings (name, value) VALUES ($1, $2)
     ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
    name,
    value,
  );
}

/** Refuses a store that a newer release has written. `place` names it in the refusal. */
export function* checkVersion(place: string): Work<number> {
  const version = Number((yield* readSetting("version")) ?? 0);
  if (version <= MIGRATIONS.length) return version;
  throw new Refusal(
    `${place} was written by a newer Roomwright (store version ${version}; this release knows ${MIGRATIONS.length}). Upgrade Roomwright to use it.`,
  );
}

/** Brings the store up to date, and gives its token key. It must run in a transaction. */
export function* migrate(dialect: Dialect, place: string): Work<Uint8Array> {
  yield* query(`CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)`);
  const version = yield* checkVersion(place);
  for (const migration of MIGRATIONS.slice(version)) {
    for (const statement of migration(dialect)) yield* query(statement);
  }
  if (version < MIGRATIONS.length) yield* writeSetting("version", String(MIGRATIONS.length));
  if (version === 0) yield* writeSetting("token key", randomBytes(32).toString("hex"));
  return Buffer.from((yield* readSetting("token key"))!, "hex");
}
