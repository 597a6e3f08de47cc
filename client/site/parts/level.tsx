import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { LEVELS, type Level } from "../../../rules/journal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import { storedCell, useCell } from "../data/cell.ts";
import { capitalized } from "../text/wording.ts";

export function asLevel(value: unknown): Level | undefined {
  return LEVELS.find((level) => level === value);
}

/** The level of the bots that this player last chose. */
export const botLevel = storedCell("level", (stored) => asLevel(stored) ?? "medium");

/** Where there are no levels the bots move at random, which is to say that they are easy. */
export function levelIn({ levels }: GameInfo, wanted = botLevel.get()): Level {
  return levels ? wanted : "easy";
}

export function LevelChoice({ game }: { game: GameInfo }): VNode | null {
  const chosen = useCell(botLevel);
  const name = useId();
  if (!game.levels) return null;
  return (
    <div class="segments" role="radiogroup" aria-label="Level of bots">
      {LEVELS.map((level) => (
        <label key={level}>
          <input
            type="radio"
            name={name}
            checked={level === chosen}
            onChange={() => botLevel.set(level)}
          />
          {capitalized(level)}
        </label>
      ))}
    </div>
  );
}
