import type { Rules } from "../rules/contract.ts";

/** The parts of a game that a browser uses. A game from `defineGame` is one. */
export interface BrowserGame {
  name: string;
  rules: Rules;
  /** Loads the module whose default export is a `GameView`. */
  view?(): Promise<unknown>;
  earlier?: BrowserGame[];
}

/** The built-in games, each loaded only when a page needs it. */
export const builtInGames: Record<string, () => Promise<{ default: BrowserGame }>> = {
  tictactoe: () => import("./tictactoe/index.ts"),

  oneleft: () => import("./oneleft/index.ts"),

  blackjack: () => import("./blackjack/index.ts"),

  nuggets: () => import("./nuggets/index.ts"),

  wolf: () => import("./wolf/index.ts"),
};
