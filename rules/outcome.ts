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
