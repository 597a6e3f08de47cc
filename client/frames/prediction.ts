import type { View } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import { change, smoothNumbers } from "../../rules/real-time/smooth.ts";
import type { Smooth, SmoothNumber } from "../../rules/real-time/smooth.ts";

type Numbers = Map<string, SmoothNumber>;

interface Foreseen {
  view: View;
  numbers: Numbers;
}

/** A correction is gone after this long, and half of it in a fifth of the time. */
const CORRECTION_MS = 270;
/** While things that touch are eased apart they may be drawn in each other, so that is kept short. */
const WORLD_CORRECTION_MS = 150;
/** Less than this is rounding. */
const NEGLIGIBLE = 1e-9;

/** What a prediction needs to know of the match. */
export interface Predicted {
  smooth: Smooth;
  /** A new view, which follows from these inputs. */
  after(view: View, inputs: object[]): View;
  /** An input moves the whole world on, so that all is drawn in the same moment. */
  movesAll: boolean;
  /** Where a number would be drawn just now if it were not predicted. */
  interpolated(number: SmoothNumber): number;
}

/**
 * The latest view with the unconfirmed inputs applied. A smooth number that an input has changed is
 * drawn from here, ahead of the server, until the interpolation has caught up with that input.
 */
export class Prediction {
  view: View;

  readonly #match: Predicted;
  readonly #correctionMs: number;
  #numbers: Numbers;
  #unconfirmed: { serial: number; input: object }[] = [];
  /** For each number that is drawn from here, the last input that changed it. */
  readonly #changedBy = new Map<string, number>();
  /** How far the input in the making has moved each number so far. */
  readonly #lead = new Map<string, number>();
  readonly #errors = new Map<string, { size: number; leftMs: number }>();
  /** The last answer of `#next`, which is asked in each frame and twice more at a tick's end. */
  #ahead: { from: View; input: object; next: Foreseen } | undefined;

  constructor(match: Predicted, view: View) {
    this.#match = match;
    this.#correctionMs = match.movesAll ? WORLD_CORRECTION_MS : CORRECTION_MS;
    this.view = view;
    this.#numbers = smoothNumbers(view, match.smooth);
  }

  /** The player has wanted this for a share of the tick whose input will have this serial. */
  lead(serial: number, input: object, share: number): void {
    for (const [key, step] of this.#steps(serial, this.#next(input).numbers)) {
      this.#lead.set(key, (this.#lead.get(key) ?? 0) + step * share);
    }
  }

  /** The lead ends. What it showed beyond this input, or short of it, is eased out. */
  endLead(serial: number, input?: object): void {
    if (this.#lead.size === 0) return;
    const steps = input && this.#steps(serial, this.#next(input).numbers);
    for (const [key, lead] of this.#lead) this.#ease(key, lead - (steps?.get(key) ?? 0));
    this.#lead.clear();
  }

  /** An input has been sent. It shows in full at once. */
  add(serial: number, input: object): void {
    const { view, numbers } = this.#next(input);
    this.#steps(serial, numbers);
    this.#unconfirmed.push({ serial, input });
    [this.view, this.#numbers] = [view, numbers];
  }

  /** Starts again from a view that includes the inputs up to `confirmed`. */
  reconcile(latest: View, confirmed: number, jumped: ReadonlySet<string>): void {
    this.#unconfirmed = this.#unconfirmed.filter(({ serial }) => serial > confirmed);
    const inputs = this.#unconfirmed.map(({ input }) => input);
    const { view, numbers } = this.#after(latest, inputs);
    for (const key of new Set([...this.#changedBy.keys(), ...this.#errors.keys()])) {
      const [before, after] = [this.#numbers.get(key), numbers.get(key)];
      if (!before || !after) {
        for (const kept of [this.#changedBy, this.#lead, this.#errors]) kept.delete(key);
        continue;
      }
      const error = this.#changedBy.has(key) ? change(after.rule, after.value, before.value) : 0;
      if (jumped.has(after.thing) || isJump(after, error)) this.#errors.delete(key);
      else this.#ease(key, error);
    }
    [this.view, this.#numbers] = [view, numbers];
  }

  /** Time passes. The interpolation now shows the inputs up to `shown`. */
  advance(deltaMs: number, shown: number): void {
    for (const [key, error] of this.#errors) {
      if ((error.leftMs -= deltaMs) <= 0) this.#errors.delete(key);
    }
    for (const [key, serial] of this.#changedBy) {
      if (serial > shown) continue;
      this.#changedBy.delete(key);
      const number = this.#numbers.get(key);
      if (number) this.#ease(key, -this.#behind(number));
    }
  }

  /** Where to draw a smooth number of `view`. */
  valueOf(number: SmoothNumber): number {
    const { key, value } = number;
    if (!this.#changedBy.has(key)) return this.#match.interpolated(number) + this.#errorOf(key);
    return value + (this.#lead.get(key) ?? 0) + this.#errorOf(key);
  }

  #next(input: object): Foreseen {
    const from = this.view;
    if (this.#ahead?.from !== from || !sameData(this.#ahead.input, input)) {
      this.#ahead = { from, input, next: this.#after(from, [input]) };
    }
    return this.#ahead.next;
  }

  #after(from: View, inputs: object[]): Foreseen {
    const view = inputs.length > 0 ? this.#match.after(from, inputs) : from;
    return { view, numbers: smoothNumbers(view, this.#match.smooth) };
  }

  /** How far an input moves each number, jumps aside. From now on those are drawn from here. */
  #steps(serial: number, after: Numbers): Map<string, number> {
    const steps = new Map<string, number>();
    for (const [key, { value, rule }] of after) {
      const before = this.#numbers.get(key);
      if (before?.value === value && !this.#match.movesAll) continue;
      if (before && !this.#changedBy.has(key)) this.#ease(key, this.#behind(before));
      this.#changedBy.set(key, serial);
      const step = before && change(rule, before.value, value);
      if (step && !isJump(before, step)) steps.set(key, step);
    }
    return steps;
  }

  #behind(number: SmoothNumber): number {
    return change(number.rule, number.value, this.#match.interpolated(number));
  }

  #ease(key: string, error: number): void {
    if (Math.abs(error) < NEGLIGIBLE) return;
    this.#errors.set(key, { size: this.#errorOf(key) + error, leftMs: this.#correctionMs });
  }

  #errorOf(key: string): number {
    const error = this.#errors.get(key);
    return error ? error.size * (error.leftMs / this.#correctionMs) ** 3 : 0;
  }
}

function isJump({ rule }: SmoothNumber, distance: number): boolean {
  return Math.abs(distance) > (rule.jump ?? Infinity);
}
