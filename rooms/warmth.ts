import type { Driver } from "../match/driver.ts";
import type { Match } from "../match/match.ts";
import type { Guard } from "../match/services.ts";
import { inSteps } from "./in-steps.ts";
import { warmUp } from "./opening.ts";

/** Holds what a game's `warmUp` returned, so that a weak cache keeps it, while somebody needs it. */
export class Warmth {
  held: unknown;
  #warming: Promise<void> | undefined;

  constructor(held: unknown) {
    this.held = held;
  }

  /** A deserted lobby may wait for minutes, and what its game has built for it may take megabytes. */
  letGoIfDeserted({ machine, visitors, expected }: Match): void {
    if (machine.state.phase !== "lobby" || visitors.length + expected.length > 0) return;
    this.held = undefined;
    this.#warming = undefined;
  }

  /** What to wait for before anybody is let in, if anything. */
  restore({ owner, match }: Driver, guard: Guard): Promise<void> | undefined {
    if (this.held !== undefined) return undefined;
    const steps = (): Iterator<unknown, unknown> => warmUp(match.game, match.record.header.options);
    return (this.#warming ??= inSteps(guard, { owner }, steps).then(
      (held) => void (this.held = held),
    ));
  }
}
