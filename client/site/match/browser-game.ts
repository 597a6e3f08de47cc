import type { Rules } from "../../../rules/contract.ts";
import type { Smooth } from "../../../rules/real-time/smooth.ts";
import type { Traits } from "../../../rules/traits.ts";

/** What a browser has of one version of a game. */
export interface BrowserGame {
  name: string;
  version: number;
  /** Known once it has been loaded for a match. */
  build?: string;
  /** Absent where the rules stay on the server. */
  rules?: Rules;
  /** They come with the rules. */
  maps?: { shipped: Record<string, string> };
  traits: Traits;
  smooth?: Smooth;
  /** Loads the module whose default export is a `GameView`. */
  view?(): Promise<unknown>;
}
