import type { MatchSummary } from "../../../schema/api.ts";
import { storedCell } from "../data/cell.ts";

const MAX_KEPT = 200;
const NEWS_MS = 14 * 86_400_000;

/** The matches whose result this browser has shown, oldest first. */
export const seenResults = storedCell("seenResults", (stored) =>
  Array.isArray(stored) ? stored.map(String) : [],
);

export function markSeen(...ids: string[]): void {
  const others = seenResults.get().filter((id) => !ids.includes(id));
  seenResults.set([...others, ...ids].slice(-MAX_KEPT));
}

/** Whether it has ended lately, with nobody here to see it. Of walking away, a player knows. */
export function isNews({ id, endedAt = 0, outcome, seats }: MatchSummary): boolean {
  const walkedAway = outcome?.reason === "abandoned" && seats.filter(({ bot }) => !bot).length < 2;
  return Date.now() - endedAt < NEWS_MS && !walkedAway && !seenResults.get().includes(id);
}
