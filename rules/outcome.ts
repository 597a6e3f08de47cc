import type { Outcome, Rules, Seat } from "./contract.ts";
import { sameData } from "./data.ts";
import { hasLeft, type FinalOutcome, type SeatState } from "./state.ts";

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
 * The outcome with its whole order in it, so that whoever reads it needs no rules. Leavers lose
 * their win and their team, and come last. `bestScore` orders the others who did not win.
 */
export function ordered(
  given: FinalOutcome,
  seats: readonly Pick<SeatState, "out">[],
  bestScore: Rules["bestScore"],
): FinalOutcome {
  const stayed = (seat: Seat): boolean => !hasLeft(seats[seat]);
  const outcome = { ...given, winners: given.winners.filter(stayed) };
  if (given.teams) {
    outcome.teams = given.teams.map((team) => team.filter(stayed)).filter((t) => t.length > 0);
  }
  const { ranks, scores } = given;
  const sign = bestScore === "lowest" ? 1 : -1;
  function demeritOf(seat: Seat): number {
    if (ranks) return ranks[seat] ?? Infinity;
    if (!bestScore) return 0;
    return scores?.[seat] === undefined ? Infinity : sign * scores[seat];
  }

  if (given.winners.length > 0 && outcome.winners.length === 0) {
    const stayers = [...seats.keys()].filter(stayed);
    const stillIn = stayers.filter((seat) => seats[seat].out === undefined);
    const heirs =
      ranks || bestScore
        ? leastBy(stayers, demeritOf)
        : nearestToWinner(given, stillIn.length > 0 ? stillIn : stayers);
    const sides = sidesOf(outcome, seats.length);
    outcome.winners = sides.filter((side) => side.some((seat) => heirs.includes(seat))).flat();
  }

  const tierOf = (seat: Seat): number =>
    !stayed(seat) ? 2 : ranks || outcome.winners.includes(seat) ? 0 : 1;
  const places = placesBy(outcome, seats.length, (a, b) =>
    tierOf(a) === tierOf(b) ? demeritOf(a) < demeritOf(b) : tierOf(a) < tierOf(b),
  );
  if (!sameData(places, placesOf(outcome, seats.length))) {
    outcome.ranks = Object.fromEntries(places.entries());
  }
  return outcome;
}

/** Those of `seats` whose scores are nearest to the first winner's. Without scores, all of them. */
export function nearestToWinner({ winners, scores = {} }: Outcome, seats: Seat[]): Seat[] {
  return leastBy(seats, (seat) => {
    const gap = Math.abs(scores[seat] - scores[winners[0]]);
    return Number.isNaN(gap) ? Infinity : gap;
  });
}

function leastBy(seats: Seat[], measure: (seat: Seat) => number): Seat[] {
  const least = Math.min(...seats.map(measure));
  return seats.filter((seat) => measure(seat) === least);
}

/** Each seat's place, from 1; equal seats share one. Without `ranks`, all who did not win tie. */
export function placesOf(outcome: Outcome, seatCount: number): number[] {
  const { winners, ranks } = outcome;
  return placesBy(outcome, seatCount, (a, b) =>
    ranks
      ? (ranks[a] ?? Infinity) < (ranks[b] ?? Infinity)
      : winners.includes(a) && !winners.includes(b),
  );
}

/** A team takes the place of its best member. */
function placesBy(
  outcome: Outcome,
  seatCount: number,
  isAhead: (a: Seat, b: Seat) => boolean,
): number[] {
  const sides = sidesOf(outcome, seatCount);
  const leaders = sides.map((side) => side.reduce((a, b) => (isAhead(b, a) ? b : a)));
  const places = new Array<number>(seatCount);
  sides.forEach((side, index) => {
    const place = 1 + leaders.filter((other) => isAhead(other, leaders[index])).length;
    for (const seat of side) places[seat] = place;
  });
  return places;
}

/** The teams, and a team of one for each seat that is in none. */
export function sidesOf({ teams = [] }: Outcome, seatCount: number): (readonly Seat[])[] {
  const members = new Set(teams.flat());
  const alone = Array.from({ length: seatCount }, (_, seat) => seat).filter((s) => !members.has(s));
  return [...teams, ...alone.map((seat) => [seat])];
}
