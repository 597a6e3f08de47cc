// The builds that matches are played by. A build has one server part, and any number of views: sets
// of files for browsers, each named by its entry.
import { writeSetting } from "./migrations.ts";
import { readPieces, sweepPieces, writePieces } from "./pieces.ts";
import { query, queryOne, type Database, type Work } from "./sql.ts";

/** In place of a view, for the files of the server part. */
const SERVER = "";

export interface BuildToKeep {
  id: string;
  interface: number;
  /** Each game's name with each version of its rules, such as "nim 2". */
  editions: string[];
  /** Its rules have `upgrade`, so matches that began on a lower build may have moved onto it. */
  upgrades: boolean;
  script: string;
  map: string;
  browser?: { entry: string; files: Map<string, Uint8Array> };
}

export interface KeptBuild {
  id: string;
  /** Higher for a build that the store first saw later. */
  number: number;
  interface: number;
  /** The entry of the view that was deployed last with these rules. */
  view: string | null;
}

export interface Builds {
  /** Stores what is new of it, makes its view the newest, and gives its number. */
  keep(build: BuildToKeep, now: number): Promise<number>;
  /** Says that a process still offers it. */
  touch(build: Pick<BuildToKeep, "id" | "browser">, now: number): Promise<void>;
  find(id: string): Promise<KeptBuild | undefined>;
  serverPart(id: string): Promise<{ script: string; map: string }>;
  /** A file of any view. */
  file(name: string): Promise<Uint8Array | undefined>;
  /** The oldest builds that have this edition. */
  having(edition: string, limit: number): Promise<string[]>;
  /** The build that a match began with, or has been bound to. */
  of(match: string): Promise<string | undefined>;
  /** The build that a match has moved onto, if any. */
  upgradeOf(match: string): Promise<string | undefined>;
  /** The builds of a game that have `upgrade`, with numbers above one and up to another. Oldest first. */
  upgrading(game: string, above: number, upTo: number): Promise<string[]>;
  /** For a match of a release before 2.0, which named none. The first binding holds. */
  bind(match: string, build: string): Promise<void>;
  /** Deletes the builds and views that nothing needs, and that nobody has offered since `before`. */
  forget(before: number): Promise<number>;
}

/** Whoever writes builds holds this row, so that numbers and pieces have one writer at a time. */
function lock(): Work {
  return writeSetting("builds", "");
}

function* keepFiles(
  build: string,
  view: string,
  files: () => Iterable<[string, Uint8Array]>,
): Work {
  const text = `SELECT 1 FROM build_files WHERE build = $1 AND view = $2 LIMIT 1`;
  if (yield* queryOne(text, build, view)) return;
  for (const [name, bytes] of files()) {
    yield* query(
      `INSERT INTO build_files (build, view, name, pieces, seen_at) VALUES ($1, $2, $3, $4, 0)`,
      build,
      view,
      name,
      yield* writePieces(bytes),
    );
  }
}

function* touch({ id, browser }: Pick<BuildToKeep, "id" | "browser">, now: number): Work {
  const text = `UPDATE build_files SET seen_at = $3 WHERE build = $1 AND view IN ('', $2)`;
  yield* query(text, id, browser?.entry ?? SERVER, now);
}

function* keep(build: BuildToKeep, now: number): Work<number> {
  const { id, browser } = build;
  yield* lock();
  const [{ number }] = yield* query<{ number: number }>(
    `INSERT INTO builds (id, number, interface, editions, upgrades, view)
     VALUES ($1, (SELECT coalesce(max(number), 0) + 1 FROM builds), $2, $3, $4, $5)
     ON CONFLICT (id) DO UPDATE SET view = coalesce(excluded.view, builds.view) RETURNING number`,
    id,
    build.interface,
    JSON.stringify(build.editions),
    Number(build.upgrades),
    browser?.entry ?? null,
  );
  yield* keepFiles(id, SERVER, () => [
    ["script", Buffer.from(build.script)],
    ["map", Buffer.from(build.map)],
  ]);
  if (browser) yield* keepFiles(id, browser.entry, () => browser.files);
  yield* touch(build, now);
  return number;
}

function* serverPart(id: string): Work<{ script: string; map: string }> {
  const part = { script: "", map: "" };
  const text = `SELECT name, pieces FROM build_files WHERE build = $1 AND view = ''`;
  for (const row of yield* query<{ name: "script" | "map"; pieces: string }>(text, id)) {
    part[row.name] = (yield* readPieces(row.pieces)).toString();
  }
  return part;
}

function* file(name: string): Work<Uint8Array | undefined> {
  const text = `SELECT pieces FROM build_files WHERE name = $1 AND view <> '' LIMIT 1`;
  const row = yield* queryOne<{ pieces: string }>(text, name);
  return row && (yield* readPieces(row.pieces));
}

interface BuildUse {
  id: string;
  editions: string;
  upgrades: number;
  named: number | null;
  seen_at: number;
}

function* unneeded(before: number): Work<string[]> {
  const builds = yield* query<BuildUse>(
    `SELECT id, editions, upgrades, (SELECT 1 FROM matches WHERE build = b.id LIMIT 1) AS named,
       (SELECT max(seen_at) FROM build_files WHERE build = b.id) AS seen_at
     FROM builds b ORDER BY number`,
  );
  const hasUnbound = yield* queryOne(`SELECT 1 FROM matches WHERE build IS NULL LIMIT 1`);
  const [known, played] = [new Set<string>(), new Set<string>()];
  return builds.flatMap(({ id, upgrades, named, seen_at, ...build }) => {
    const editions = JSON.parse(build.editions) as string[];
    const games = editions.map((edition) => edition.split(" ")[0]);
    const mayBeBound = hasUnbound && editions.some((edition) => !known.has(edition));
    const mayBeReached = upgrades && games.some((game) => played.has(game));
    for (const edition of editions) known.add(edition);
    if (named || mayBeBound) for (const game of games) played.add(game);
    return named || mayBeBound || mayBeReached || seen_at >= before ? [] : [id];
  });
}

function* forget(before: number): Work<number> {
  yield* lock();
  const ids = yield* unneeded(before);
  for (const id of ids) {
    yield* query(`DELETE FROM builds WHERE id = $1`, id);
    yield* query(`DELETE FROM build_files WHERE build = $1`, id);
  }
  const views = yield* query(
    `DELETE FROM build_files WHERE view <> '' AND seen_at < $1
       AND view <> (SELECT view FROM builds WHERE id = build_files.build) RETURNING name`,
    before,
  );
  if (ids.length + views.length > 0) yield* sweepPieces();
  return ids.length;
}

export function buildsIn(database: Database): Builds {
  return {
    keep: (build, now) => database.transact(keep(build, now)),
    touch: (build, now) => database.transact(touch(build, now)),
    find: (id) =>
      database.run(
        queryOne<KeptBuild>(`SELECT id, number, interface, view FROM builds WHERE id = $1`, id),
      ),
    serverPart: (id) => database.run(serverPart(id)),
    file: (name) => database.run(file(name)),
    async having(edition, limit) {
      const text = `SELECT id FROM builds WHERE editions LIKE $1 ORDER BY number LIMIT $2`;
      const rows = await database.run(query<{ id: string }>(text, `%"${edition}"%`, limit));
      return rows.map(({ id }) => id);
    },
    async of(match) {
      const text = `SELECT build FROM matches WHERE id = $1`;
      return (await database.run(queryOne<{ build: string }>(text, match)))?.build ?? undefined;
    },
    async upgradeOf(match) {
      const text = `SELECT upgraded FROM matches WHERE id = $1`;
      return (
        (await database.run(queryOne<{ upgraded: string }>(text, match)))?.upgraded ?? undefined
      );
    },
    async upgrading(game, above, upTo) {
      const text = `SELECT id FROM builds WHERE upgrades = 1 AND editions LIKE $1
        AND number > $2 AND number <= $3 ORDER BY number`;
      const rows = await database.run(query<{ id: string }>(text, `%"${game} %`, above, upTo));
      return rows.map(({ id }) => id);
    },
    async bind(match, build) {
      const text = `UPDATE matches SET build = $2 WHERE id = $1 AND build IS NULL`;
      await database.transact(query(text, match, build));
    },
    forget: (before) => database.transact(forget(before)),
  };
}
