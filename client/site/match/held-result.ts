import type { ShownMatch } from "../../view/match.ts";
import { cell, useCell } from "../data/cell.ts";

/** Whether the game's view is still showing how the match got to where it is. */
export const resultHeld = cell(false);

const UNFINISHED = { phase: "playing", outcome: undefined } satisfies Partial<ShownMatch>;

/** The match as the page around a view tells it: not over until the view has shown the end. */
export function useUnspoiled<Match extends ShownMatch>(match: Match): Match {
  if (!useCell(resultHeld) || match.phase !== "over") return match;
  return new Proxy(match, {
    get(target, key) {
      const value: unknown = Reflect.get(key in UNFINISHED ? UNFINISHED : target, key);
      return typeof value === "function" ? (value.bind(target) as unknown) : value;
    },
  });
}
