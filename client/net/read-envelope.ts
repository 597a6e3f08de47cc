import type { Seat } from "../../rules/contract.ts";
import { throughJson } from "../../rules/data.ts";
import type { FinalOutcome } from "../../rules/state.ts";
import type { MatchSummary } from "../../schema/api.ts";
import { numbersIn, type EnvelopeData } from "../../schema/envelope.ts";
import type { Aside } from "../../schema/protocol.ts";

/** Who is awaited, as far as the client in `seat` knows. */
export function awaitedIn(
  state: EnvelopeData,
  aside: Aside,
  seat: Seat | undefined,
): Seat[] | "anyone" {
  if (!state.secretWait) return state.awaited === "anyone" ? "anyone" : numbersIn(state.awaited);
  return seat !== undefined && aside.wait?.number === state.wait && aside.wait.awaited
    ? [seat]
    : [];
}

export function outcomeIn(state: EnvelopeData): FinalOutcome {
  const { winners, reason, scores, teams, ranks, halted } = throughJson(state.outcome);
  return {
    winners,
    reason,
    ...(Object.keys(scores).length > 0 && { scores }),
    ...(teams && { teams: JSON.parse(teams) as Seat[][] }),
    ...(ranks && { ranks }),
    ...(halted && { halted }),
  };
}

/** The last state that a client had, brought to the end that the store tells of. */
export function endedAs(last: EnvelopeData, summary: MatchSummary): EnvelopeData {
  if (!summary.outcome) return last;
  const state = throughJson(last);
  const { scores = {}, halted = false, teams, ...outcome } = summary.outcome;
  return {
    ...state,
    phase: "over",
    outcome: { ...outcome, scores, halted, teams: teams && JSON.stringify(teams) },
    seats: summary.seats.map(({ player, name, bot }) => {
      const { level = "", out = "" } = state.seats.find((each) => each.player === player) ?? {};
      return { player, name, bot, level, out, connected: bot, wantsRematch: false };
    }),
    rated: summary.rated,
    rematch: summary.rematch ?? "",
    awaited: "",
    secretWait: false,
    deadline: 0,
    heldFor: "",
    heldBy: "",
    stalled: false,
  };
}
