import type { TurnRules } from "../rules/contract.ts";
import { OpenSearch } from "./open-search.ts";
import { imagine } from "./playout.ts";
import type { SearchTask } from "./searcher.ts";
import { SecretSearch } from "./secret-search.ts";

export type { SearchLimits } from "./searcher.ts";

/**
 * The stock bot: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).
 * Each playout starts from a copy of the match that is scrambled for the bot's seat, and each seat
 * plays for its own reward.
 */
export function searchMove(rules: TurnRules, moves: unknown[], task: SearchTask): unknown {
  const shared = imagine(rules, task.state, task.seat, task.random);
  return new (shared.hasSecrets ? SecretSearch : OpenSearch)(shared, task).best(moves);
}
