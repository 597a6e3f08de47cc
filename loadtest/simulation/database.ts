import type { OpenMatch, Write } from "../../match/stored.ts";
import type { Verdict } from "../../store/batches.ts";
import { loadClaimed, type Claim } from "../../store/claims.ts";
import { query, type Work } from "../../store/sql.ts";
import { openSqlite } from "../../store/sqlite/file.ts";
import { applyWrite, closeMatch } from "../../store/writes.ts";
import type { Ledger, StoredMatch } from "../faults/checker.ts";
import type { VirtualTime } from "./time.ts";

export const LEASE_MS = 4000;

/**
 * The store of a simulated cluster: the server's own statements on SQLite in memory. Only the
 * leases are kept here, since PostgreSQL times them by its own clock.
 */
export class SharedDatabase {
  readonly #sqlite = openSqlite(undefined);
  readonly #time: VirtualTime;
  readonly #fences: boolean;
  readonly #leases = new Map<string, number>();
  #claims = 0;

  constructor(time: VirtualTime, fences: boolean) {
    this.#time = time;
    this.#fences = fences;
  }

  append(write: Write, owner: string): Verdict {
    return this.#sqlite.transact(
      applyWrite({ write, json: JSON.stringify(write.entries) }, { owner, now: this.#time.now() }),
    );
  }

  close(id: string, epoch: number): void {
    this.#sqlite.transact(closeMatch(id, epoch));
  }

  /** Renews the owner's lease, and gives the epoch of each match that is still its own. */
  renew(owner: string): Map<string, number> {
    this.#leases.set(owner, this.#time.now() + LEASE_MS);
    const text = `SELECT id, epoch FROM open_matches WHERE owner = $1`;
    const rows = this.#sqlite.run(query<{ id: string; epoch: number }>(text, owner));
    return new Map(rows.map(({ id, epoch }) => [id, epoch]));
  }

  run<Value>(work: Work<Value>): Value {
    return this.#sqlite.run(work);
  }

  newClaim(owner: string): Claim {
    return { owner, mark: String(++this.#claims), now: this.#time.now() };
  }

  /** Takes over every match that is awake, and whose owner has no lease. */
  claim(owner: string): OpenMatch[] {
    const claim = this.newClaim(owner);
    const living = [...this.#leases]
      .filter(([, until]) => until >= claim.now)
      .map(([name]) => name);
    const taken = this.run(
      query(
        `UPDATE open_matches SET owner = $1, claim = $2, epoch = epoch + $3
         WHERE owner <> 'asleep' AND owner NOT IN (SELECT value FROM json_each($4)) RETURNING id`,
        owner,
        claim.mark,
        Number(this.#fences),
        JSON.stringify(living),
      ),
    );
    for (const [name, until] of this.#leases) if (until < claim.now) this.#leases.delete(name);
    return taken.length > 0 ? this.run(loadClaimed(claim)).matches : [];
  }

  isOver(id: string): boolean {
    const text = `SELECT 1 FROM matches WHERE id = $1 AND result IS NOT NULL`;
    return this.#sqlite.run(query(text, id)).length > 0;
  }

  ledger(): Ledger {
    const rows = this.#sqlite.run(
      query<{ match: string }>(
        `WITH lines AS (SELECT match_id, json_group_array(player) AS players FROM histories GROUP BY 1)
         SELECT json_object('id', id, 'header', record -> 'header', 'seats', json(seats),
           'rated', json(iif(rated, 'true', 'false')), 'outcome', result -> 'outcome',
           'runs', (SELECT json_group_array(json_object('first', first, 'entries', json(entries)))
                    FROM (SELECT * FROM journal WHERE match_id = id ORDER BY first)),
           'histories', json(coalesce(players, '[]'))) AS match
         FROM matches LEFT JOIN lines ON lines.match_id = id ORDER BY id`,
      ),
    );
    const rankings = `SELECT player, game, rating, matches FROM standings ORDER BY player, game`;
    return {
      matches: rows.map(({ match }) => JSON.parse(match) as StoredMatch),
      rankings: this.#sqlite.run(query<Ledger["rankings"][number]>(rankings)),
    };
  }

  shutdown(): void {
    this.#sqlite.close();
  }
}
