import { randomUUID } from "node:crypto";
import type { SeatSummary } from "../schema/api.ts";
import { forgetSpending, overAllowance, type Allowance } from "./allowance.ts";
import { parseOr } from "./journal.ts";
import { readSetting, writeSetting } from "./migrations.ts";
import { query, type Database, type Work } from "./sql.ts";
import type { Ban, Upkeep } from "./store.ts";

function* forget(endedBefore: number, limit: number): Work<number> {
  const old = yield* query<{ id: string; seats: string; ended_at: number }>(
    `DELETE FROM matches WHERE id IN (
       SELECT id FROM matches m WHERE ended_at < $1
       AND NOT EXISTS (SELECT 1 FROM open_matches WHERE id = m.id) ORDER BY ended_at LIMIT $2)
     RETURNING id, seats::text AS seats, ended_at`,
    Math.round(endedBefore),
    limit,
  );
  for (const { id, seats, ended_at } of old) {
    yield* query(`DELETE FROM journal WHERE match_id = $1`, id);
    yield* query(`DELETE FROM chat WHERE match_id = $1`, id);
    for (const { player } of parseOr<SeatSummary[]>(seats, [])) {
      const text = `DELETE FROM histories WHERE player = $1 AND ended_at = $2 AND match_id = $3`;
      yield* query(text, player, ended_at, id);
    }
  }
  return old.length;
}

export function upkeepOf(database: Database, allowance: Allowance = {}): Upkeep {
  function* revising(change: Work<unknown>): Work {
    yield* writeSetting("revision", randomUUID());
    yield* change;
  }
  const revise = (change: Work<unknown>): Promise<void> => database.transact(revising(change));

  return {
    bans: () =>
      database.run(
        query<Ban>(`SELECT player, reason, banned_at AS at FROM bans ORDER BY banned_at DESC`),
      ),
    async ban({ player, reason, at }) {
      const text = `INSERT INTO bans (player, reason, banned_at) VALUES ($1, $2, $3)
        ON CONFLICT (player) DO UPDATE SET reason = excluded.reason`;
      await revise(query(text, player, reason, at));
    },
    unban: (player) => revise(query(`DELETE FROM bans WHERE player = $1`, player)),
    notice: async () => (await database.run(readSetting("notice"))) ?? "",
    postNotice: (text) => revise(writeSetting("notice", text)),
    revision: async () => (await database.run(readSetting("revision"))) ?? "",
    forget: (endedBefore, limit) => database.transact(forget(endedBefore, limit)),
    overAllowance: (creator) => database.run(overAllowance(allowance, creator, Date.now())),
    forgetSpending: () => database.run(forgetSpending(Date.now())),
  };
}
