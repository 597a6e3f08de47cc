// A snapshot is a cache of its journal, until a write has `cut` the entries that it stands for.
// From then on it is the only copy of the match, and is checked as a run of entries is.

import type { Snapshot } from "../match/stored.ts";
import { charge } from "./allowance.ts";
import { checksumOf, Damage } from "./journal.ts";
import { query, queryOne, type Work } from "./sql.ts";

export function* keepSnapshot(id: string, snapshot: Snapshot, cut = false): Work {
  const { format, entries, state } = snapshot;
  if (cut) yield* cutJournal(id, snapshot);
  yield* query(
    `INSERT INTO snapshots AS s (match_id, format, entries, state, checksum, cut)
     VALUES ($1, $2, $3, $4, $5, $6)
     ON CONFLICT (match_id) DO UPDATE SET
       format = excluded.format, entries = excluded.entries, state = excluded.state,
       checksum = excluded.checksum, cut = s.cut | excluded.cut`,
    id,
    format,
    entries,
    state,
    checksumOf(state),
    Number(cut),
  );
}

/** A match that never ends is charged at its first cut, for the size at which it stays. */
function* cutJournal(id: string, { entries, state }: Snapshot): Work {
  yield* query(`DELETE FROM journal WHERE match_id = $1 AND first < $2`, id, entries);
  yield* query(`UPDATE open_matches SET bytes = 0 WHERE id = $1`, id);
  if (yield* queryOne(`SELECT 1 FROM snapshots WHERE match_id = $1 AND cut = 1`, id)) return;
  yield* charge(id, Buffer.byteLength(state), Date.now());
}

/** For a match that has closed. What is left of a cut journal can never be played without it. */
export function* dropSnapshot(id: string): Work {
  const text = `DELETE FROM snapshots WHERE match_id = $1 RETURNING cut`;
  const dropped = yield* queryOne<{ cut: number }>(text, id);
  if (dropped?.cut) yield* query(`DELETE FROM journal WHERE match_id = $1`, id);
}

/** Throws `Damage` unless the only copy of a match is what was written. */
export function expectWhole(state: string, checksum: number | null): void {
  if (checksum !== checksumOf(state)) throw new Damage("the snapshot is damaged");
}
