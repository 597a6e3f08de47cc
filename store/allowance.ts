// What one player or address may have the store keep. A match is charged as it ends, to whoever
// created it. Nothing is deleted to meet a budget: whoever has spent theirs creates no match that day.
// A payer is a player's id, which has no space, or "at " and an address.

import { query, queryOne, type Work } from "./sql.ts";

const DAY_MS = 86_400_000;

/** A limit that is left out does not hold. */
export interface Allowance {
  /** Unfinished ones. */
  matchesPerPlayer?: number;
  /** In one day by UTC, of the finished matches that they created. */
  storedBytesPerPlayer?: number;
  storedBytesPerAddress?: number;
}

export interface Creator {
  id: string;
  /** Where the request came from, as the limits on addresses count it. */
  address?: string;
}

const dayOf = (date: number): number => Math.floor(date / DAY_MS);

/** Why the creator may not have another match at this date, if they may not. */
export function* overAllowance(
  allowance: Allowance,
  { id, address }: Creator,
  date: number,
): Work<string | undefined> {
  const { matchesPerPlayer = Infinity } = allowance;
  const { storedBytesPerPlayer = Infinity, storedBytesPerAddress = Infinity } = allowance;
  if (Math.min(matchesPerPlayer, storedBytesPerPlayer, storedBytesPerAddress) === Infinity) return;
  const { matches, own, shared } = (yield* queryOne<Record<string, number>>(
    `SELECT (SELECT count(*) FROM members WHERE player = $1) AS matches,
       coalesce((SELECT bytes FROM spending WHERE day = $3 AND payer = $1), 0) AS own,
       coalesce((SELECT bytes FROM spending WHERE day = $3 AND payer = 'at ' || $2), 0) AS shared`,
    id,
    address ?? "",
    dayOf(date),
  ))!;
  if (matches >= matchesPerPlayer) {
    return `You have ${matchesPerPlayer} unfinished matches. End one first.`;
  }
  const spent = "have taken all the storage that one day allows. Try again tomorrow.";
  if (own >= storedBytesPerPlayer) return `Your matches ${spent}`;
  return shared >= storedBytesPerAddress ? `Matches from your address ${spent}` : undefined;
}

/** `bytes` is what the match keeps beside its journal and its chat. */
export function* charge(match: string, bytes: number, date: number): Work {
  yield* query(
    `INSERT INTO spending (day, payer, bytes)
     SELECT $2, payer, bytes + $3
       + (SELECT coalesce(sum(octet_length(line)), 0) FROM chat WHERE match_id = $1)
     FROM (SELECT creator AS payer, bytes FROM open_matches WHERE id = $1
           UNION ALL SELECT 'at ' || address, bytes FROM open_matches WHERE id = $1) payers
     WHERE payer NOT IN ('', 'at ')
     ON CONFLICT (day, payer) DO UPDATE SET bytes = spending.bytes + excluded.bytes`,
    match,
    dayOf(date),
    bytes,
  );
}

/** So no address is kept for longer than it counts. */
export function* forgetSpending(date: number): Work {
  yield* query(`DELETE FROM spending WHERE day < $1`, dayOf(date));
}
