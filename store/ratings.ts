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

/** A seat that the match's result counts for. */
interface Judged {
  readonly seat: number;
  readonly side: number;
  readonly place: number;
  readonly before: Before;
  after: Skill;
}

/**
 * A team as one player of its members' mean skill. To add them up would expect six
 * villagers always to beat two wolves.
 */
function meanOf(team: Judged[]): Skill {
  let [mu, variance] = [0, 0];
  for (const { before } of team) {
    mu += before.mu;
    variance += before.sigma ** 2;
  }
  const sigma = team.length === 1 ? team[0].before.sigma : Math.sqrt(variance / team.length);
  return { mu: mu / team.length, sigma };
}

/** Gives each their new skill. Of a team's change, those of whom least is known take the most. */
function rate(judged: Judged[]): void {
  const teams: Judged[][] = [];
  for (const each of judged) {
    // Members of one side who were placed apart, as a leaver is from the rest, are rated apart.
    const team = teams.find(([{ side, place }]) => side === each.side && place === each.place);
    if (team) team.push(each);
    else teams.push([each]);
  }
  const means = Array.from(teams, meanOf);
  const rated = skillsAfter(
    means,
    Array.from(teams, ([{ place }]) => place),
  );
  for (const [i, team] of teams.entries()) {
    for (const each of team) {
      const { mu, sigma } = each.before;
      each.after = {
        mu: mu + (rated[i].mu - means[i].mu) * (sigma / means[i].sigma) ** 2,
        sigma: sigma * (rated[i].sigma / means[i].sigma),
      };
    }
  }
}

function metAfter(met: string | null, opponents: string[]): string | null {
  if (met === null) return null;
  const all = new Set([...parseOr<string[]>(met, []), ...opponents]);
  return all.size < OPPONENTS_TO_BE_LISTED ? JSON.stringify([...all]) : null;
}

/** A score that is low because the seat left, or was left alone, is no record. */
function playedToTheEnd({ roster, places }: RatedMatch, seat: number): boolean {
  const judged = roster.filter((_, each) => places[each] !== null);
  const stayed = judged.filter(({ left }) => !left).length;
  return !roster[seat].left && (stayed > 1 || judged.length === 1);
}

function* noteDirection({ game, lowestWins }: Board): Work {
  yield* lowestWins
    ? query(`INSERT INTO lowest_wins (game) VALUES ($1) ON CONFLICT (game) DO NOTHING`, game)
    : query(`DELETE FROM lowest_wins WHERE game = $1`, game);
}

/** Adds one life in an arena to its player's ranking. It counts as a match, and moves no rating. */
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

/** Adds a rated match to its players' rankings, and gives the change of rating by seat. */
export function* rateMatch(match: RatedMatch): Work<Map<number, number>> {
  const { game, kind, roster, outcome, places } = match;
  const judged: Judged[] = [];
  for (const [side, seats] of sidesOf(outcome, roster.length).entries()) {
    for (const seat of seats) {
      const { player, bot } = roster[seat];
      const place = places[seat];
      // A player who left and came back is judged once, by the later seat.
      const isLast = roster.findLastIndex((each) => each.player === player) === seat;
      if (bot || place === null || !isLast) continue;
      const text = `SELECT mu, sigma, met FROM standings WHERE player = $1 AND game = $2 AND kind = $3`;
      const before = (yield* queryOne<Before>(text, player, game, kind)) ?? NEWCOMER;
      judged.push({ seat, side, place, before, after: before });
    }
  }
  const isContested = judged.some(({ side }) => side !== judged[0].side);
  if (isContested) rate(judged);

  if (outcome.scores) yield* noteDirection(match);
  const changes = new Map<number, number>();
  for (const each of judged) {
    yield* keepRanking(match, each, judged);
    if (isContested) changes.set(each.seat, ratingOf(each.after) - ratingOf(each.before));
  }
  return changes;
}

function keepRanking(
  match: RatedMatch,
  { seat, side, before, after }: Judged,
  all: Judged[],
): Work<unknown> {
  const { game, kind, roster, outcome } = match;
  const score = outcome.scores?.[seat] ?? null;
  const opponents = all.flatMap((other) => (other.side === side ? [] : roster[other.seat].player));
  return query(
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
    after.mu,
    after.sigma,
    ratingOf(after),
    metAfter(before.met, opponents),
    score,
    playedToTheEnd(match, seat) ? score : null,
    Number(outcome.winners.includes(seat)),
    kind,
  );
}
