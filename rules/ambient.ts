// Gives a game's code, and the packages that it uses, the match's randomness and time through the
// language's own globals. Importing this module changes those globals, for the whole program.
import { seededRandom } from "./fairness.ts";
import { EXACT } from "./maths.ts";
import type { Random } from "./random.ts";

/** Where a match stands while its game's code runs. */
export interface Moment {
  readonly now: number;
  /** Before 2.0 the maths was the engine's own, and `Math.random` no draw of the match's. */
  readonly legacy: boolean;
  /** Secret, and the same whenever the match stands here. */
  readonly seed: string;
  /** In real time. */
  readonly tickMs?: number;
}

type Label = string | number;

let moment: Moment | undefined;
/** The generator in use or, until it is drawn from, a label for one that leaves no trace. */
let source: Random | Label = "";

function during<Value>(at: Moment | undefined, draws: Random | Label, run: () => Value): Value {
  const outerMoment = moment;
  const outerSource = source;
  moment = at;
  source = draws;
  try {
    return run();
  } finally {
    moment = outerMoment;
    source = outerSource;
  }
}

/** Runs code that may change the world. Its `Math.random` draws from `random`. */
export function acting<Value>(at: Moment, random: Random, run: () => Value): Value {
  return during(at, at.legacy ? "" : random, run);
}

/** Runs code that only looks. It gets the same numbers each time, and moves no generator. */
export function looking<Value>(at: Moment, run: () => Value): Value {
  return during(at, "", run);
}

/** The same, at the moment that is already under way, if any. Another label gives other numbers. */
export function aside<Value>(label: Label, run: () => Value): Value {
  return during(moment, label, run);
}

/** That of the match whose code is running, if any. */
export function presentTickMs(): number | undefined {
  return moment?.tickMs;
}

/** For whoever has cut a game's code off, which skips every `finally`. */
export function leaveMoment(): void {
  moment = undefined;
}

const native = {
  random: Math.random,
  date: Date.now,
  // oxlint-disable-next-line no-restricted-globals
  performance: performance.now.bind(performance),
};

Math.random = function random(): number {
  if (!moment) return native.random();
  if (typeof source !== "object") source = seededRandom(moment.seed, source);
  return source.float();
};

Date.now = (): number => (moment ? Math.floor(moment.now) : native.date());
performance.now = (): number => (moment ? moment.now : native.performance());
// oxlint-disable-next-line no-extend-native
Date.prototype.constructor = globalThis.Date = new Proxy(Date, {
  apply: () => new Date().toString(),
  construct: (target, given, made) =>
    Reflect.construct(target, moment && given.length === 0 ? [Date.now()] : given, made) as Date,
});

// Outside a match too: a game's modules work their tables out as they load, and a client predicts.
type Formula = (...numbers: number[]) => number;
for (const [name, exact] of Object.entries<Formula>(EXACT)) {
  const stock = Math[name as keyof typeof EXACT] as Formula;
  const formula: Formula =
    name === "hypot"
      ? (...sides) => (moment?.legacy ? stock : exact)(...sides)
      : stock.length === 1
        ? (x) => (moment?.legacy ? stock(x) : exact(Number(x)))
        : (x, y) => (moment?.legacy ? stock(x, y) : exact(Number(x), Number(y)));
  Object.assign(Math, { [name]: formula });
}
