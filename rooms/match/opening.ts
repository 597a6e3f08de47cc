import type { Step } from "../../rules/journal.ts";
import type { Machine } from "../../rules/machine.ts";
import type { Game } from "../game.ts";
import type { MatchRecord, OpenMatch } from "../../match/stored.ts";

/** A stored match, played up to its last entry by the version of the game that began it. */
export interface Recovered extends OpenMatch {
  game: Game;
  machine: Machine;
}

/** A match to take up again, or a new one with its first steps. */
export type Opening = Recovered | { record: MatchRecord; steps: Step[] };
