import type { OpenMatch, Verdict, Write } from "../../match/stored.ts";
import { loadClaimed, type Claim } from "../../store/claims.ts";
import { BEAT_MS, LONGEST_BEAT_MS, setTimes, type Beat } from "../../store/clock.ts";
import { query, type Work } from "../../store/sql.ts";
import { openSqlite } from "../../store/sqlite/file.ts";
import { applyWrite, closeMatch } from "../../store/writes.ts";
import type { Ledger, StoredMatch } from "../faults/checker.ts";
import type { VirtualTime } from "./time.ts";

/**
 * Each breaks one safeguard: a takeover fences nobody out, moves have no ids, no time is given back
 * after an outage, sockets miss what they are told beside the state, or the store drops chat.
 */
export const SABOTAGES = ["fence", "repeat", "clock", "aside", "chat"] as const;
export type Sabotage = (typeof SABOTAGES)[number];

export const LEASE_MS = 4000;

/**
 * The store of a simulated cluster: the server's own statements on SQLite in memory. Only the
 * leases and the heartbeats are kept here, since PostgreSQL times them by its own clock.
 */
export class SharedDatabase {
  readonly #sqlite = openSqlite(undefined);
  readonly #time: VirtualTime;
  readonly #sabotage: Sabotage | undefined;
  readonly #leases = new Map<string, number>();
  readonly #heartbeats = new Map<string, number>();
  #clock = { ms: 0, beatAt: -Infinity };
  #claims = 0;

  constructor(time: VirtualTime, sabotage?: Sabotage) {
    this.#time = time;
    this.#sabotage = sabotage;
    if (sabotage !== "fence") return;
    const undo = `UPDATE open_matches SET epoch = old.epoch WHERE id = old.id`;
    this.run(
      query(`CREATE TRIGGER unfenced AFTER UPDATE OF epoch ON open_matches BEGIN ${undo}; END`),
    );
  }

  /** `now` is the store's clock, as the writer reads it. */
  append(write: Write, owner: string, now: number): Verdict {
    const json = JSON.stringify(write.entries);
    const kept = this.#sabotage === "chat" ? { ...write, chat: undefined } : write;
    return this.#sqlite.transact(applyWrite({ write: kept, json }, { owner, now }));
  }

  /** As `store/postgres/clock.ts` has it. */
  beat({ serving, servedMs, times }: Beat, owner: string): number {
    const now = this.#time.now();
    const { ms, beatAt } = this.#clock;
    const counts = now - beatAt <= (servedMs > 0 ? LONGEST_BEAT_MS : BEAT_MS);
    if (serving) this.#clock = { ms: ms + (counts ? Math.round(now - beatAt) : 0), beatAt: now };
    if (this.#sabotage !== "clock") this.run(setTimes(times, { owner, now: this.#clock.ms }));
    this.#heartbeats.set(owner, this.#clock.ms);
    return this.#clock.ms;
  }

  get reading(): number {
    return this.#clock.ms;
  }

  close(id: string, epoch: number): void {
    this.#sqlite.transact(closeMatch(id, epoch));
  }

  renew(owner: string): void {
    this.#leases.set(owner, this.#time.now() + LEASE_MS);
  }

  holdOf(id: string): { owner: string; epoch: number } | undefined {
    const text = `SELECT owner, epoch FROM open_matches WHERE id = $1`;
    return this.run(query<{ owner: string; epoch: number }>(text, id))[0];
  }

  run<Value>(work: Work<Value>): Value {
    return this.#sqlite.run(work);
  }

  release(owner: string): void {
    this.#leases.delete(owner);
  }

  endLapsedLeases(): void {
    for (const [owner, until] of this.#leases) if (until < this.#time.now()) this.release(owner);
  }

  newClaim(owner: string, now: number): Claim {
    return { owner, mark: String(++this.#claims), now };
  }

  /** Takes over every match that is awake and whose owner has no lease, as of its last heartbeat. */
  claim(owner: string, now: number): OpenMatch[] {
    const claim = this.newClaim(owner, now);
    const text = `SELECT DISTINCT owner FROM open_matches WHERE owner <> 'asleep'`;
    const owners = this.run(query<{ owner: string }>(text)).map((row) => row.owner);
    const dead = owners.filter((name) => !this.#leases.has(name));
    for (const name of dead) {
      this.run(
        query(
          `UPDATE open_matches SET owner = $1, claim = $2, epoch = epoch + 1, alone_since = NULL,
             origin = origin + $3 WHERE owner = $4`,
          owner,
          claim.mark,
          this.#sabotage === "clock" ? 0 : now - (this.#heartbeats.get(name) ?? now),
          name,
        ),
      );
    }
    return dead.length > 0 ? this.run(loadClaimed(claim)).matches : [];
  }

  isOver(id: string): boolean {
    const text = `SELECT 1 FROM matches WHERE id = $1 AND result IS NOT NULL`;
    return this.run(query(text, id)).length > 0;
  }

  countOpen(): number {
    return this.run(query(`SELECT 1 FROM open_matches`)).length;
  }

  rematchOf(id: string): string | undefined {
    const text = `SELECT rematch FROM matches WHERE id = $1`;
    return this.run(query<{ rematch: string | null }>(text, id))[0]?.rematch ?? undefined;
  }

  chatOf(id: string): string[] {
    const text = `SELECT line ->> 'text' AS text FROM chat WHERE match_id = $1 ORDER BY number`;
    return this.run(query<{ text: string }>(text, id)).map((line) => line.text);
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
