import type { Rules } from "./contract.ts";
import { notPlain, sameData } from "./data.ts";
import type { MatchState } from "./state.ts";

/** Whether nothing is hidden: the rules say so, or `shared` shows all that there is. */
export function isOpen(rules: Rules, { world, seats }: MatchState): boolean {
  if (rules.secrets !== undefined) return !rules.secrets;
  if (rules.own || seats.some(({ data }) => data !== undefined)) return false;
  return sameData(rules.shared(world), world) && !notPlain(world, "");
}
