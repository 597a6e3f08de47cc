import { ordinal, rate, rating } from "openskill";
import type { FinalOutcome } from "../../rules/state.ts";
import type { SeatSummary } from "../../schema/api.ts";
import { query, queryOne, type Work } from "./sql.ts";

interface Skill {
  mu: number;
  sigma: number;
}

const NEW_PLAYER_RATING = 1000;
const POINTS_PER_ORDINAL = 40;

function ratingOf(skill: Skill): number {
  return Math.round(NEW_PLAYER_RATING + POINTS_PER_ORDINAL * ordinal(skill));
}

/** For each of `seats`, how many of them did better. A winner is ahead of any score that did not win. */
function ranksOf(seats: number[], { winners, scores }: FinalOutcome): number[] {
  const isAhead = (a: number, b: number): boolean =>
    winners.includes(a) === winners.includes(b)
      ? (scores?.[a] ?? -Infinity) > (scores?.[b] ?? -Infinity)
      : winners.includes(a);
  return seats.map((seat) => seats.filter((other) => isAhead(other, seat)).length);
}

/** Adds a rated match to its players' standings, and gives the change of rating by seat. */
export function* rateMatch(
  game: string,
  roster: SeatSummary[],
  outcome: FinalOutcome,
): Work<Map<number, number>> {
  // A player who left and came back is judged once, by the later seat.
  const seats = [...roster.keys()].filter(
    (seat) =>
      !roster[seat].bot &&
      roster.findLastIndex(({ player }) => player === roster[seat].player) === seat,
  );
  const before: Skill[] = [];
  for (const seat of seats) {
    const text = `SELECT mu, sigma FROM standings WHERE player = $1 AND game = $2`;
    before.push((yield* queryOne<Skill>(text, roster[seat].player, game)) ?? rating());
  }
  const contested = seats.length > 1;
  const teams = before.map((skill) => [skill]);
  const after = contested ? rate(teams, { rank: ranksOf(seats, outcome) }).flat() : before;

  const changes = new Map<number, number>();
  for (const [i, seat] of seats.entries()) {
    const score = outcome.scores?.[seat] ?? 0;
    yield* query(
      `INSERT INTO standings (player, game, name, mu, sigma, rating, best, matches, wins)
       VALUES ($1, $2, $3, $4, $5, $6, $7, 1, $8)
       ON CONFLICT (player, game) DO UPDATE SET
         name = excluded.name, mu = excluded.mu, sigma = excluded.sigma, rating = excluded.rating,
         best = CASE WHEN excluded.best > standings.best THEN excluded.best ELSE standings.best END,
         matches = standings.matches + 1, wins = standings.wins + excluded.wins`,
      roster[seat].player,
      game,
      roster[seat].name,
      after[i].mu,
      after[i].sigma,
      ratingOf(after[i]),
      Number.isFinite(score) ? score : 0,
      Number(outcome.winners.includes(seat)),
    );
    if (contested) changes.set(seat, ratingOf(after[i]) - ratingOf(before[i]));
  }
  return changes;
}
