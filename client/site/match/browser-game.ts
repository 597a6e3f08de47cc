import type { Rules } from "../../../rules/contract.ts";
import type { Smooth } from "../../../rules/real-time/smooth.ts";

/** The parts of a game that a browser uses. A game from `defineGame` is one. */
export interface BrowserGame {
  name: string;
  rules: Rules;
  smooth?: Smooth;
  /** Loads the module whose default export is a `GameView`. */
  view?(): Promise<unknown>;
  earlier?: BrowserGame[];
}
