import { parseOptions } from "../rules/options.ts";
import type { Game } from "./game.ts";
import type { Scheduler } from "./scheduler.ts";

/**
 * Takes the steps of a game's `warmUp` in their owner's turns, and resolves to what it returns,
 * which the caller holds on to. It only fills caches, so whatever it throws is left for `prepare`
 * or the rules to throw again.
 */
export async function warmUp(
  scheduler: Scheduler,
  owner: string,
  game: Game,
  options: unknown,
): Promise<unknown> {
  try {
    return (
      game.warmUp &&
      (await scheduler.inSteps(owner, game.warmUp(parseOptions(game.rules, options))))
    );
  } catch {
    return undefined;
  }
}
