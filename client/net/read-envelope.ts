import type { Seat } from "../../rules/contract.ts";
import { throughJson } from "../../rules/data.ts";
import type { FinalOutcome } from "../../rules/state.ts";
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
