import { versionOf, type Rules } from "./contract.ts";

/** The game itself or one of its earlier versions: whichever has the rules of a stored match. */
export function editionOf<Game extends { rules: Rules; earlier?: Game[] }>(
  game: Game,
  version: number,
): Game | undefined {
  return [game, ...(game.earlier ?? [])].find(({ rules }) => versionOf(rules) === version);
}
