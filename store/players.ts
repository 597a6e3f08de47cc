import type { SeatSummary } from "../schema/api.ts";
import { query, queryOne, type Database, type Work } from "./sql.ts";

/** A guest who has been renamed or has revoked tokens. Any other is what their token says. */
export interface Account {
  id: string;
  name: string;
  /** Tokens of an earlier generation are revoked. */
  generation: number;
}

export interface Players {
  account(id: string): Promise<Account | undefined>;
  /** Finished matches keep the name under which they were played. */
  rename(id: string, name: string): Promise<Account>;
  /**
   * Begins the generation of tokens after the `holder`'s, whose name counts only if there is no
   * account yet. Undefined if that one has begun already, unless it was with the same `receipt`.
   */
  revoke(holder: Account, receipt: string): Promise<Account | undefined>;
  /** The name of anyone who has an account, a rating or a seat in a stored match. */
  nameOf(id: string): Promise<string | undefined>;
}

function account(id: string): Work<Account | undefined> {
  return queryOne<Account>(`SELECT id, name, generation FROM players WHERE id = $1`, id);
}

function* nameOf(id: string): Work<string | undefined> {
  const named =
    (yield* account(id)) ??
    (yield* queryOne<{ name: string }>(`SELECT name FROM standings WHERE player = $1 LIMIT 1`, id));
  if (named) return named.name;
  for (const text of [
    `SELECT m.seats FROM histories h JOIN matches m ON m.id = h.match_id
     WHERE h.player = $1 ORDER BY h.ended_at DESC LIMIT 1`,
    `SELECT m.seats FROM members p JOIN matches m ON m.id = p.match_id
     WHERE p.player = $1 ORDER BY m.created_at DESC LIMIT 1`,
  ]) {
    const row = yield* queryOne<{ seats: string }>(text, id);
    const seats = JSON.parse(row?.seats ?? "[]") as SeatSummary[];
    const seat = seats.find(({ player }) => player === id);
    if (seat) return seat.name;
  }
  return undefined;
}

function* revoke({ id, name, generation }: Account, receipt: string): Work<Account | undefined> {
  yield* query(
    `INSERT INTO players (id, name, generation, receipt) VALUES ($1, $2, $3, $4)
     ON CONFLICT (id) DO UPDATE SET generation = excluded.generation, receipt = excluded.receipt
     WHERE players.generation < excluded.generation`,
    id,
    name,
    generation + 1,
    receipt,
  );
  return yield* queryOne<Account>(
    `SELECT id, name, generation FROM players WHERE id = $1 AND generation = $2 AND receipt = $3`,
    id,
    generation + 1,
    receipt,
  );
}

export function playersIn(database: Database): Players {
  return {
    account: (id) => database.run(account(id)),
    nameOf: (id) => database.run(nameOf(id)),
    async rename(id, name) {
      const text = `INSERT INTO players (id, name, generation) VALUES ($1, $2, 0)
        ON CONFLICT (id) DO UPDATE SET name = excluded.name RETURNING id, name, generation`;
      return (await database.transact(queryOne<Account>(text, id, name)))!;
    },
    revoke: (holder, receipt) => database.transact(revoke(holder, receipt)),
  };
}
