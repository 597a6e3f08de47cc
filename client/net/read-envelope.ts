import type { Seat } from "../../rules/contract.ts";
import type { FinalOutcome } from "../../rules/state.ts";
import type { Envelope } from "../../schema/envelope.ts";
import type { Aside } from "../../schema/protocol.ts";

function numbersIn(text: string): number[] {
  return text ? text.split(" ").map(Number) : [];
}

/** Who is awaited, as far as the client in `seat` knows. */
export function awaitedIn(
  state: Envelope,
  aside: Aside,
  seat: Seat | undefined,
): Seat[] | "anyone" {
  if (!state.secretWait) return state.awaited === "anyone" ? "anyone" : numbersIn(state.awaited);
  return seat !== undefined && aside.wait?.number === state.wait && aside.wait.awaited
    ? [seat]
    : [];
}

/** What each time bank holds when `msLeft` of the wait is left. */
export function banksIn(state: Envelope, msLeft = 0): number[] | undefined {
  if (!state.banks) return undefined;
  const running = state.awaited === "anyone" ? [] : numbersIn(state.awaited);
  const usedMs = Math.max(0, Math.round(state.waitMs! - msLeft));
  return numbersIn(state.banks).map((ms, seat) =>
    running.includes(seat) ? Math.max(0, ms - usedMs) : ms,
  );
}

export function outcomeIn(state: Envelope): FinalOutcome {
  const { winners, reason, scores, teams, ranks, halted } = state.outcome.toJSON();
  return {
    winners,
    reason,
    ...(Object.keys(scores).length > 0 && { scores }),
    ...(teams && { teams: JSON.parse(teams) as Seat[][] }),
    ...(ranks && { ranks }),
    ...(halted && { halted }),
  };
}
