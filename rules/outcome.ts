import type { Outcome, Seat } from "./contract.ts";
import type { FinalOutcome } from "./state.ts";

/** A checked copy of what the rules gave, for a match of so many seats. */
export function finalOutcome(outcome: Outcome, seatCount: number): FinalOutcome {
  const { winners, reason, scores, teams, ranks } = outcome;
  const mustBeSeat = (what: string, seat: Seat): void => {
    if (Number.isInteger(seat) && seat >= 0 && seat < seatCount) return;
    throw new RangeError(`the ${what} ${JSON.stringify(seat)} is not a seat`);
  };
  for (const seat of winners) mustBeSeat("winner", seat);
  if (typeof (reason ?? "") !== "string") throw new TypeError("the reason is not a string");
  for (const [seat, score] of Object.entries(scores ?? {})) {
    if (!Number.isFinite(score)) throw new RangeError(`the score of seat ${seat} is ${score}`);
  }
  if (teams && !(Array.isArray(teams) && teams.every(Array.isArray))) {
    throw new TypeError("teams must be lists of seats, such as [[0, 2], [1, 3]]");
  }
  teams?.flat().forEach((seat, index, members) => {
    mustBeSeat("team member", seat);
    if (members.indexOf(seat) < index) throw new RangeError(`seat ${seat} is in teams twice`);
  });
  for (const [seat, rank] of Object.entries(ranks ?? {})) {
    mustBeSeat("ranked", Number(seat));
    if (Number.isInteger(rank) && rank >= 0) continue;
    throw new RangeError(
      `the rank of seat ${seat} is ${rank}: give 1 for the first, 2 for the next`,
    );
  }
  return {
    winners: [...winners],
    reason: reason ?? (winners.length > 0 ? "won" : "draw"),
    ...(scores && { scores: { ...scores } }),
    ...(teams && { teams: teams.filter((team) => team.length > 0).map((team) => [...team]) }),
    ...(ranks && { ranks: { ...ranks } }),
  };
}

/**
 * Each seat's place, from 1; equal seats share one. `ranks` decide, if there are any. Otherwise the
 * winners come first, and scores order the rest: lowest first if every winner scored below every
 * loser who played on. A team takes the place of its best member. `left` are the seats that are out.
 */
export function placesOf(
  outcome: Outcome,
  seatCount: number,
  left: readonly Seat[] = [],
): number[] {
  const { winners, scores = {}, ranks } = outcome;
  const seats = Array.from({ length: seatCount }, (_, seat) => seat);
  const scoresOf = (some: readonly Seat[]): number[] => some.flatMap((seat) => scores[seat] ?? []);
  const winning = scoresOf(winners);
  const losing = scoresOf(seats.filter((seat) => !winners.includes(seat) && !left.includes(seat)));
  const lowestWins =
    winning.length > 0 && losing.length > 0 && Math.max(...winning) < Math.min(...losing);

  // Whoever left early has few points for that very reason.
  const tierOf = (seat: Seat): number =>
    winners.includes(seat) ? 0 : lowestWins && left.includes(seat) ? 2 : 1;
  const demeritOf = (seat: Seat): number =>
    scores[seat] === undefined ? Infinity : lowestWins ? scores[seat] : -scores[seat];
  function isAhead(a: Seat, b: Seat): boolean {
    if (ranks) return (ranks[a] ?? Infinity) < (ranks[b] ?? Infinity);
    return tierOf(a) === tierOf(b) ? demeritOf(a) < demeritOf(b) : tierOf(a) < tierOf(b);
  }

  const sides = sidesOf(outcome, seatCount);
  const leaders = sides.map((side) => side.reduce((a, b) => (isAhead(b, a) ? b : a)));
  return seats.map((seat) => {
    const leader = leaders[sides.findIndex((side) => side.includes(seat))];
    return 1 + leaders.filter((other) => isAhead(other, leader)).length;
  });
}

/** The teams, and a team of one for each seat that is in none. */
export function sidesOf({ teams = [] }: Outcome, seatCount: number): (readonly Seat[])[] {
  const members = new Set(teams.flat());
  const alone = Array.from({ length: seatCount }, (_, seat) => seat).filter((s) => !members.has(s));
  return [...teams, ...alone.map((seat) => [seat])];
}
