import type { TurnRules } from "../rules/contract.ts";
import { OpenSearch } from "./open-search.ts";
import { imagine, type Imagination } from "./playout.ts";
import type { SearchTask } from "./searcher.ts";
import { SecretSearch } from "./secret-search.ts";
import type { Shortlist } from "./weights.ts";

export type { SearchLimits } from "./searcher.ts";

/**
 * The stock bot: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).
 * Each playout starts from a copy of the match that is scrambled for the bot's seat, and each seat
 * plays for its own reward. Undefined if it passes, or if no copy can be made.
 */
export function searchMove(rules: TurnRules, shortlist: Shortlist, task: SearchTask): unknown {
  task.onSearch?.();
  let shared: Imagination;
  try {
    shared = imagine(rules, task);
  } catch (error) {
    // A round that has read another seat's data may not be played again without it.
    return void task.onFault?.(error);
  }
  if (task.mayPass) return new SecretSearch(shared, task).betterThanPassing(shortlist);
  return new (shared.hasSecrets ? SecretSearch : OpenSearch)(shared, task).best(shortlist);
}
