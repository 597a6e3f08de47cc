import type { FinalOutcome } from "../../rules/state.ts";
import { MAX_MOVES } from "./choices.ts";
import type { Played } from "./match.ts";
import type { Fixture } from "./schedule.ts";

/** A match is cut into so many parts, to show how its choices widen and narrow. */
export const STAGES = 20;

export interface Result {
  /** Its place in the schedule. */
  index: number;
  fixture: Fixture;
  outcome: FinalOutcome;
  length: number;
  fault?: string;
}

export interface MoveTally {
  offered: number;
  chosen: number;
  /** The seats that chose it at least once in a match, and how many of them won. */
  choosers: number;
  winners: number;
}

/** All that is kept of one variant's matches. Add them in order, since only the first moves have room. */
export class Tally {
  /** Between equal players. */
  readonly even: Result[] = [];
  /** Of hard against easy. */
  readonly skill: Result[] = [];
  readonly moves = new Map<string, MoveTally>();
  readonly legal = new Set<string>();
  /** How many decisions had each number of choices. */
  readonly widths = new Map<number, number>();
  readonly stages = Array.from({ length: STAGES }, () => ({ decisions: 0, choices: 0 }));
  /** The game has more different moves than are counted. */
  overflowed = false;

  add(index: number, fixture: Fixture, skill: boolean, played: Played): void {
    const { outcome, length, fault, choices } = played;
    (skill ? this.skill : this.even).push({ index, fixture, outcome, length, fault });
    for (const trait of choices.legal) if (this.#hasRoom(this.legal, trait)) this.legal.add(trait);
    this.overflowed ||= Math.max(choices.legal.size, choices.moves.size) >= MAX_MOVES;
    if (skill) return;

    choices.widths.forEach((width, decision, { length: decisions }) => {
      this.widths.set(width, (this.widths.get(width) ?? 0) + 1);
      const stage = this.stages[Math.floor((STAGES * (decision + 0.5)) / decisions)];
      stage.decisions++;
      stage.choices += width;
    });
    for (const [name, { offered, chosen, seats }] of choices.moves) {
      if (!this.#hasRoom(this.moves, name)) continue;
      const tally = this.moves.get(name) ?? { offered: 0, chosen: 0, choosers: 0, winners: 0 };
      this.moves.set(name, tally);
      tally.offered += offered;
      tally.chosen += chosen;
      if (outcome.halted) continue;
      tally.choosers += seats.length;
      tally.winners += seats.filter((seat) => outcome.winners.includes(seat)).length;
    }
  }

  #hasRoom(names: Set<string> | Map<string, unknown>, name: string): boolean {
    if (names.has(name) || names.size < MAX_MOVES) return true;
    this.overflowed = true;
    return false;
  }
}
