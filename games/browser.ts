import type { BrowserGame } from "../client/site/match/browser-game.ts";

/** The built-in games, each loaded only when a page needs it. */
export const builtInGames: Record<string, () => Promise<{ default: BrowserGame }>> = {
  tictactoe: () => import("./tictactoe/view/index.ts"),
  oneleft: () => import("./oneleft/view/index.ts"),
  blackjack: () => import("./blackjack/view/index.ts"),
  nuggets: () => import("./nuggets/view/index.ts"),
  wolf: () => import("./wolf/view/index.ts"),
};
