import { placesOf, sidesOf } from "../rules/outcome.ts";
import type { FinalOutcome } from "../rules/state.ts";
import type { SeatSummary } from "../schema/api.ts";
import { NEW_SKILL, skillsAfter, type Skill } from "./skill.ts";
import { query, queryOne, type Work } from "./sql.ts";

const NEW_PLAYER_RATING = 1000;
const POINTS_PER_SKILL = 40;

function ratingOf({ mu, sigma }: Skill): number {
  return Math.round(NEW_PLAYER_RATING + POINTS_PER_SKILL * (mu - 3 * sigma));
}

/**
 * A team as one player of its members' mean skill. To add them up would expect six
 * villagers always to beat two wolves.
 */
function meanOf(team: Skill[]): Skill {
  const mean = (of: (skill: Skill) => number): number =>
    team.reduce((sum, skill) => sum + of(skill), 0) / team.length;
  if (team.length === 1) return team[0];
  return { mu: mean(({ mu }) => mu), sigma: Math.sqrt(mean(({ sigma }) => sigma ** 2)) };
}

/** The members' new skills. Of a team's change, those of whom least is known take the most. */
function rateTeams(teams: Skill[][], places: number[]): Skill[][] {
  const means = teams.map(meanOf);
  const rated = skillsAfter(means, places);
  return teams.map((team, i) =>
    team.map(({ mu, sigma }) => ({
      mu: mu + (rated[i].mu - means[i].mu) * (sigma / means[i].sigma) ** 2,
      sigma: sigma * (rated[i].sigma / means[i].sigma),
    })),
  );
}

/** Adds a rated match to its players' standings, and gives the change of rating by seat. */
export function* rateMatch(
  game: string,
  roster: (SeatSummary & { left: boolean })[],
  outcome: FinalOutcome,
): Work<Map<number, number>> {
  // A player who left and came back is judged once, by the later seat.
  const isJudged = (seat: number): boolean =>
    !roster[seat].bot &&
    roster.findLastIndex(({ player }) => player === roster[seat].player) === seat;
  const teams = sidesOf(outcome, roster.length)
    .map((side) => side.filter(isJudged))
    .filter((team) => team.length > 0);
  const seats = teams.flat();
  const before: Skill[] = [];
  for (const seat of seats) {
    const text = `SELECT mu, sigma FROM standings WHERE player = $1 AND game = $2`;
    before.push((yield* queryOne<Skill>(text, roster[seat].player, game)) ?? NEW_SKILL);
  }
  const contested = teams.length > 1;
  const places = placesOf(
    outcome,
    roster.length,
    [...roster.keys()].filter((seat) => roster[seat].left),
  );
  const skills = teams.map((team) => team.map((seat) => before[seats.indexOf(seat)]));
  const after = contested
    ? rateTeams(
        skills,
        teams.map(([seat]) => places[seat]),
      ).flat()
    : before;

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
