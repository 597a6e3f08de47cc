import { DIRECTIONS, sprintKey, STEP_KEYS } from "../rules/grid.ts";
import type { Direction, MoveKey, StepKey } from "../rules/grid.ts";

/** Long enough that a tap is one step. A keyboard's own delay is about three times this. */
const FIRST_REPEAT_MS = 170;
const TURN_MS = 120;
const REPEAT_MS = 85;

interface Walker {
  press(key: MoveKey): void;
  /** Whether a step is known to lead nowhere. */
  isBlocked(key: StepKey): boolean;
}

export function keyFor([right, down]: Direction): StepKey | undefined {
  const signs = [Math.sign(right), Math.sign(down)];
  return STEP_KEYS.find((key) => DIRECTIONS[key].every((part, axis) => part === signs[axis]));
}

/** Turns held keys and fingers into steps at an even pace. Two held directions make a diagonal. */
export class Steering {
  readonly #walker: Walker;
  readonly #held = new Map<string, StepKey>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(walker: Walker) {
    this.#walker = walker;
  }

  /** `source` names the key or finger. Steps at once, then again and again until it is released. */
  hold(source: string, key: StepKey, sprint: boolean): void {
    this.#held.set(source, key);
    // The key's own way, not the sum: quick typing overlaps keys, and each must count as itself.
    this.#walker.press(sprint ? sprintKey(key) : key);
    clearTimeout(this.#timer);
    this.#repeatAfter(this.#held.size > 1 ? TURN_MS : FIRST_REPEAT_MS);
  }

  /** Sprints the way that is held, if any. */
  sprint(): void {
    const key = this.#heading();
    if (key) this.#walker.press(sprintKey(key));
  }

  release(source: string): void {
    this.#held.delete(source);
    if (this.#held.size === 0) clearTimeout(this.#timer);
  }

  releaseAll(): void {
    for (const source of this.#held.keys()) this.release(source);
  }

  #repeatAfter(ms: number): void {
    this.#timer = setTimeout(() => {
      const key = this.#heading();
      if (key) this.#walker.press(key);
      this.#repeatAfter(REPEAT_MS);
    }, ms);
  }

  /** The held directions together or, where that is blocked, the newest one that is open. */
  #heading(): StepKey | undefined {
    const held = [...this.#held.values()].reverse();
    const sum = (axis: number): number => held.reduce((all, key) => all + DIRECTIONS[key][axis], 0);
    return [keyFor([sum(0), sum(1)]), ...held].find((key) => key && !this.#walker.isBlocked(key));
  }
}
