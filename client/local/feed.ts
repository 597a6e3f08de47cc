import { InputBudget } from "../../match/input-budget.ts";
import type { Match } from "../../match/match.ts";
import { ticksPerPatch } from "../../match/ticks.ts";
import { tickMsOf, type Lagged, type TickRules } from "../../rules/contract.ts";
import { clampInput, inputShapeOf, type InputShape } from "../../rules/real-time/inputs.ts";
import { maxLagOf } from "../../rules/real-time/rewind.ts";
import type { Feed } from "../frames/live-frames.ts";

/** One visitor's inputs, on their way to a match in the same program. Its sender limits how many wait. */
export class LocalFeed implements Feed {
  readonly shape: InputShape;
  readonly ticksPerPatch: number;
  readonly tickMs: number;
  readonly held: Feed["held"] = { base: 0, inputs: {} };
  readonly roundTripMs = 0;
  tick = 0;
  sent = 0;
  confirmed = 0;

  readonly #match: Match;
  readonly #budget: InputBudget;
  /** Each with the tick that was drawn when it was made. */
  #waiting: { input: object; drawn: number }[] = [];
  #wasHeld = true;

  constructor(match: Match) {
    this.#match = match;
    this.shape = inputShapeOf(match.machine.rules as TickRules);
    this.tickMs = tickMsOf(match.machine.rules);
    this.#budget = new InputBudget(this.tickMs);
    this.ticksPerPatch = ticksPerPatch(match);
  }

  send(given: object, ticksBehind = 0): number {
    const input = { ...given };
    clampInput(this.shape, input);
    this.#waiting.push({ input, drawn: this.tick - ticksBehind });
    return ++this.sent;
  }

  carried(input: object): object {
    return { ...input };
  }

  /** The inputs that count in the tick that is so many after the last. */
  take(ahead: number): Lagged<object>[] {
    const latest = this.#match.machine.state.turns + ahead;
    const { take, lapse } = this.#budget.spend(this.#waiting.length);
    return this.#waiting
      .splice(0, take + lapse)
      .slice(0, take)
      .map(({ input, drawn }) => ({
        ...input,
        lag: Math.max(0, Math.min(maxLagOf(this.tickMs), latest - drawn)),
      }));
  }

  /** Call it as the match is shown. */
  shown(): void {
    // What was sent while the match stood still was meant for no tick.
    if (this.#wasHeld) this.#waiting = [];
    this.#wasHeld = this.#match.nextTickAt === undefined;
    this.tick = this.#match.machine.state.turns;
    for (const [seat] of this.#match.machine.state.seats.entries()) {
      this.held.inputs[seat] = this.#match.lastInputs[seat]?.at(-1);
    }
    this.confirmed = this.sent - this.#waiting.length;
  }
}
