import type { Level, Step } from "../rules/journal.ts";

const NAMES = { easy: "Easy bot", medium: "Medium bot", hard: "Hard bot" };

/** The step that seats a bot, under an id and a name that none of those `taken` has. */
export function botJoining(
  level: Level,
  taken: readonly { player?: string; name: string }[],
): Extract<Step, { type: "join" }> {
  for (let count = 1; ; count++) {
    // A narrow place cuts a name short, so the number comes early.
    const name = count === 1 ? NAMES[level] : `Bot ${count}`;
    const player = `bot-${count === 1 ? level : count}`;
    if (taken.some((other) => other.name === name || other.player === player)) continue;
    return { type: "join", player, name, bot: level };
  }
}
