import type { SeatSummary } from "../schema/api.ts";
import { queryOne, type Database, type Work } from "./sql.ts";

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
  /** Begins the next generation of tokens. `name` counts only if there is no account yet. */
  revoke(id: string, name: string): Promise<Account>;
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

export function playersIn(database: Database): Players {
  async function change(text: string, id: string, name: string): Promise<Account> {
    return (await database.transact(queryOne<Account>(text, id, name)))!;
  }
  return {
    account: (id) => database.run(account(id)),
    nameOf: (id) => database.run(nameOf(id)),
    rename: (id, name) =>
      change(
        `INSERT INTO players (id, name, generation) VALUES ($1, $2, 0)
         ON CONFLICT (id) DO UPDATE SET name = excluded.name RETURNING id, name, generation`,
        id,
        name,
      ),
    revoke: (id, name) =>
      change(
        `INSERT INTO players (id, name, generation) VALUES ($1, $2, 1)
         ON CONFLICT (id) DO UPDATE SET generation = players.generation + 1
         RETURNING id, name, generation`,
        id,
        name,
      ),
  };
}
