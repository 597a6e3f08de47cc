// Fills a store with sleeping matches: one is written as a room would write it, and SQL copies it.

import { join } from "node:path";
import { rules } from "../../games/tictactoe/rules/rules.ts";
import { newSecret } from "../../match/ids.ts";
import type { Write } from "../../match/stored.ts";
import { versionOf } from "../../rules/contract.ts";
import type { Entry } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { parseOptions } from "../../rules/options.ts";
import { openStore } from "../../store/open.ts";
import { query } from "../../store/sql.ts";
import { connect } from "../../store/sqlite/connection.ts";
import { DATABASE_FILE } from "../../store/sqlite/file.ts";
import { ask } from "../faults/services.ts";

const MODEL = "model";

export interface Place {
  data: string;
  database?: string;
  redis?: string;
}

interface Sleepers {
  size: number;
  options: object;
  moves: object[];
  /** Holds the first seat in every match. */
  player?: string;
  /** How long servers must run until the deadline. By default, the whole turn. */
  leadMs?: number;
}

async function execute<Row>({ data, database }: Place, text: string): Promise<Row[]> {
  if (database !== undefined) return ask<Row>(database, text);
  const sqlite = connect(join(data, DATABASE_FILE));
  const rows = sqlite.run(query<Row>(text));
  sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  sqlite.close();
  return rows;
}

function modelOf({ options, moves, player = "first", leadMs }: Sleepers): Write {
  const header = {
    game: "tictactoe",
    version: versionOf(rules),
    options: parseOptions(rules, options),
    secret: newSecret(),
  };
  const seats = [player, "second"].map((id) => ({ player: id, name: id, bot: false, left: false }));
  const entries: Entry[] = [
    ...seats.map(({ name }): Entry => ({ type: "join", player: name, name })),
    { type: "start" },
    ...moves.map((move, turn): Entry => ({ type: "move", seat: turn % 2, move })),
  ];
  const machine = new Machine(rules, header);
  machine.replay(entries);
  const { dueAt, seats: awaited } = machine.state.wait!;
  const at = leadMs === undefined ? 0 : dueAt! - leadMs;
  const terms = { creatorWatches: false, private: true, ratable: false, starts: "full" as const };
  return {
    id: MODEL,
    epoch: 1,
    first: 0,
    entries,
    record: {
      id: MODEL,
      createdAt: Date.now(),
      header,
      creator: player,
      table: "",
      matchmakingKey: "",
      ...terms,
    },
    roster: { phase: "playing", seats },
    time: { at, dueAt, awaited },
    sleep: { wakeAt: dueAt, aloneSince: at },
  };
}

/** The columns of each table that a sleeping match has rows in. The first is its id. */
const COLUMNS = {
  matches: "id, record, created_at, phase, seats, rated",
  open_matches:
    "id, owner, claim, epoch, length, started, ended, origin, wake_at, due_at, alone_since, awaited",
  journal: "match_id, first, entries, checksum",
  members: "match_id, player",
};

/** Gives the matches' ids. */
export async function fillWithSleepers(place: Place, sleepers: Sleepers): Promise<string[]> {
  const store = await openStore(place);
  await store.append(modelOf(sleepers));
  await store.shutdown();
  for (const [table, columns] of Object.entries(COLUMNS)) {
    const [id, ...rest] = columns.split(", ");
    const copies = rest.map((column) => {
      if (column === "record") return `replace(record, '"${MODEL}"', '"m' || n || '"')`;
      // Or the benchmark's one player would have more matches than anybody may.
      return column === "player" ? "player || n" : column;
    });
    await execute(
      place,
      `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${sleepers.size - 1})
       INSERT INTO ${table} (${columns})
       SELECT 'm' || n, ${copies.join()} FROM numbers, ${table} WHERE ${id} = '${MODEL}'`,
    );
  }
  if (place.database !== undefined) await execute(place, "VACUUM ANALYZE");
  return Array.from({ length: sleepers.size - 1 }, (_, n) => `m${n + 1}`);
}

/** When the last match ended, in milliseconds since 1970; NaN if one has not. */
export async function lastEnd(place: Place): Promise<number> {
  const text = `SELECT max(ended_at) AS last, count(*) - count(ended_at) AS unfinished FROM matches`;
  const [{ last, unfinished }] = await execute<{ last: number; unfinished: number }>(place, text);
  return Number(unfinished) === 0 ? Number(last) : NaN;
}
