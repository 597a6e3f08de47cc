import type { Outcome, Seat } from "roomwright";
import { standingOf, STARTING_CHIPS, type World } from "./table.ts";

/** Who has won once the last round is over. `seats` are those still at the table. */
export function outcomeOf(world: World, seats: readonly Seat[]): Outcome {
  const { dealtIn = [], leavers = [] } = world;
  const ranked = seats.filter((seat) => dealtIn.includes(seat));
  if (ranked.length > 0) {
    return world.players.length === 1 ? againstTheDealer(world) : byStanding(world, ranked);
  }
  // If anyone has stayed, the framework passes the win on to them.
  const gone = seats.length === 0 ? leavers : leavers.filter((seat) => dealtIn.includes(seat));
  if (gone.length > 0 && world.players.length > 1) {
    const ranks = Object.fromEntries(gone.map((seat, index) => [seat, gone.length - index]));
    return { winners: gone.slice(-1), reason: "last to leave", ranks };
  }
  if (seats.length === 0) return { winners: [], reason: "everyone left" };
  return { winners: [], reason: "no bets", scores: scoresOf(world, seats) };
}

/** Equal leaders share the win, but nobody wins with nothing. */
function byStanding(world: World, ranked: Seat[]): Outcome {
  const outcome = leadersOf(world, ranked);
  const { scores, winners } = outcome;
  return scores[winners[0]] > 0 ? outcome : { winners: [], reason: "dealer wins", scores };
}

/** Alone, it takes a profit or, where a tie wins, half of the rounds. */
function againstTheDealer(world: World): Outcome {
  const scores = scoresOf(world, [0]);
  const lead = scores[0] - (world.rules === "casino" ? STARTING_CHIPS : world.round / 2);
  if (lead === 0 && world.rules === "casino") return { winners: [], reason: "broke even", scores };
  return lead < 0
    ? { winners: [], reason: "dealer wins", scores }
    : { winners: [0], reason: "beat the dealer", scores };
}

export function leadersOf(
  world: World,
  ranked: Seat[],
): Outcome & { scores: Record<Seat, number> } {
  const scores = scoresOf(world, ranked);
  const best = Math.max(...Object.values(scores));
  return {
    winners: ranked.filter((seat) => scores[seat] === best),
    reason: world.rules === "casino" ? "most chips" : "most rounds won",
    scores,
  };
}

function scoresOf({ rules, players }: World, seats: readonly Seat[]): Record<Seat, number> {
  return Object.fromEntries(seats.map((seat) => [seat, standingOf(rules, players[seat])]));
}
