import type { Rules } from "../../../rules/contract.ts";

/** The parts of a game that a browser uses. A game from `defineGame` is one. */
export interface BrowserGame {
  name: string;
  rules: Rules;
  /** Loads the module whose default export is a `GameView`. */
  view?(): Promise<unknown>;
  earlier?: BrowserGame[];
}
