import type { Level, Step } from "../rules/journal.ts";
import { newId } from "../rooms/ids.ts";

const NAMES = { easy: "Easy bot", medium: "Medium bot", hard: "Hard bot" };

/** The step that seats a bot, under a name that is not taken. */
export function botJoining(
  level: Level,
  taken: readonly { name: string }[],
): Extract<Step, { type: "join" }> {
  const names = new Set(taken.map(({ name }) => name));
  let name = NAMES[level];
  for (let count = 2; names.has(name); count++) name = `${NAMES[level]} ${count}`;
  return { type: "join", player: `bot-${newId()}`, name, bot: level };
}
