import type { Write } from "../match/stored.ts";
import { sidesOf } from "../rules/outcome.ts";
import type { FinalOutcome } from "../rules/state.ts";
import type { SeatSummary } from "../schema/api.ts";
import { parseOr } from "./journal.ts";
import { NEW_SKILL, skillsAfter, type Skill } from "./skill.ts";
import { query, queryOne, type Work } from "./sql.ts";

const NEW_PLAYER_RATING = 1000;
const POINTS_PER_SKILL = 40;
/** A leaderboard lists a rating once it has met this many different players. */
const OPPONENTS_TO_BE_LISTED = 3;

const KEEP_RECORDS = `
  highest = CASE WHEN s.highest IS NULL OR excluded.highest > s.highest
    THEN excluded.highest ELSE s.highest END,
  lowest = CASE WHEN s.lowest IS NULL OR excluded.lowest < s.lowest
    THEN excluded.lowest ELSE s.lowest END`;

interface Board {
  game: string;
  /** Empty for that of the game's default options. */
  kind: string;
  lowestWins: boolean;
}

interface RatedMatch extends Board {
  roster: (SeatSummary & { left: boolean })[];
  outcome: FinalOutcome;
  places: (number | null)[];
}

interface Before extends Skill {
  met: string | null;
}

const NEWCOMER: Before = { ...NEW_SKILL, met: "[]" };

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

/** Members of one side who were placed apart, as a leaver is from the rest, are rated apart. */
function splitByPlace(side: number[], places: (number | null)[]): number[][] {
  const taken = new Set(side.map((seat) => places[seat]));
  return [...taken].map((place) => side.filter((seat) => places[seat] === place));
}

function metAfter(met: string | null, opponents: string[]): string | null {
  if (met === null) return null;
  const all = new Set([...parseOr<string[]>(met, []), ...opponents]);
  return all.size < OPPONENTS_TO_BE_LISTED ? JSON.stringify([...all]) : null;
}

/** A score that is low because the seat left, or was left alone, is no record. */
function playedToTheEnd({ roster }: RatedMatch, seat: number): boolean {
  const stayed = roster.filter(({ left }) => !left).length;
  return !roster[seat].left && (stayed > 1 || roster.length === 1);
}

function* noteDirection({ game, lowestWins }: Board): Work {
  yield* lowestWins
    ? query(`INSERT INTO lowest_wins (game) VALUES ($1) ON CONFLICT (game) DO NOTHING`, game)
    : query(`DELETE FROM lowest_wins WHERE game = $1`, game);
}

/** Adds one life in an arena to its player's standing. It counts as a match, and moves no rating. */
export function* addScore(
  board: Board,
  { player, name, score }: NonNullable<Write["scores"]>[number],
): Work {
  yield* noteDirection(board);
  yield* query(
    `INSERT INTO standings AS s
       (player, game, name, mu, sigma, rating, met, highest, lowest, matches, wins, kind)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, 1, 0, $9)
     ON CONFLICT (player, game, kind) DO UPDATE SET
       name = excluded.name, matches = s.matches + 1, ${KEEP_RECORDS}`,
    player,
    board.game,
    name,
    NEWCOMER.mu,
    NEWCOMER.sigma,
    ratingOf(NEWCOMER),
    NEWCOMER.met,
    score,
    board.kind,
  );
}

/** Adds a rated match to its players' standings, and gives the change of rating by seat. */
export function* rateMatch(match: RatedMatch): Work<Map<number, number>> {
  const { game, kind, roster, outcome, places } = match;
  // A player who left and came back is judged once, by the later seat.
  const isJudged = (seat: number): boolean =>
    !roster[seat].bot &&
    places[seat] !== null &&
    roster.findLastIndex(({ player }) => player === roster[seat].player) === seat;
  const sides = sidesOf(outcome, roster.length)
    .map((side) => side.filter(isJudged))
    .filter((side) => side.length > 0);
  const teams = sides.flatMap((side) => splitByPlace(side, places));
  const seats = teams.flat();
  const before: Before[] = [];
  for (const seat of seats) {
    const text = `SELECT mu, sigma, met FROM standings WHERE player = $1 AND game = $2 AND kind = $3`;
    before.push((yield* queryOne<Before>(text, roster[seat].player, game, kind)) ?? NEWCOMER);
  }
  const contested = sides.length > 1;
  const after = contested
    ? rateTeams(
        teams.map((team) => team.map((seat) => before[seats.indexOf(seat)])),
        teams.map(([seat]) => places[seat]!),
      ).flat()
    : before;

  if (outcome.scores) yield* noteDirection(match);
  const changes = new Map<number, number>();
  for (const [i, seat] of seats.entries()) {
    const score = outcome.scores?.[seat] ?? null;
    const opponents = sides.filter((side) => !side.includes(seat)).flat();
    yield* query(
      `INSERT INTO standings AS s
         (player, game, name, mu, sigma, rating, met, highest, lowest, matches, wins, kind)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 1, $10, $11)
       ON CONFLICT (player, game, kind) DO UPDATE SET
         name = excluded.name, mu = excluded.mu, sigma = excluded.sigma, rating = excluded.rating,
         met = excluded.met, matches = s.matches + 1, wins = s.wins + excluded.wins,
         ${KEEP_RECORDS}`,
      roster[seat].player,
      game,
      roster[seat].name,
      after[i].mu,
      after[i].sigma,
      ratingOf(after[i]),
      metAfter(
        before[i].met,
        opponents.map((other) => roster[other].player),
      ),
      score,
      playedToTheEnd(match, seat) ? score : null,
      Number(outcome.winners.includes(seat)),
      kind,
    );
    if (contested) changes.set(seat, ratingOf(after[i]) - ratingOf(before[i]));
  }
  return changes;
}
