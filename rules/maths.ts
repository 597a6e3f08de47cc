// The functions of `Math` whose last bits the language leaves to each engine, made of operations whose
// results IEEE 754 fixes. Journals depend on every bit of these, so unlike a library's they never change.
import { atan2 as angleOf, cos, sin } from "./trig.ts";

// Each constant is a sum of two numbers, which gives it about 100 bits.
const LN2 = [0.6931471805599453, 2.3190468138462996e-17];
const LOG2_E = [1.4426950408889634, 2.0355273740931033e-17];
const LOG10_E = [0.4342944819032518, 1.098319650216765e-17];
const THIRD = [0.3333333333333333, 1.850371707708594e-17];
/** Splits a number into two halves of 26 bits, whose products are exact (Dekker, 1971). */
const SPLITTER = 134_217_729;
const MAX_EXPONENT = 710;
const MAX_WHOLE_POWER = 1024;
/** Between this and its inverse, squares and split products neither overflow nor lose bits. */
const HUGE = 1e140;

const bits = new DataView(new ArrayBuffer(8));
/** What the last `sum`, `product` or `logarithm` rounded away. */
let rest = 0;

function sum(a: number, b: number): number {
  const total = a + b;
  const fromB = total - a;
  rest = a - (total - fromB) + (b - fromB);
  return total;
}

function product(a: number, aRest: number, b: number, bRest: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  const rounded = a * b;
  const lost = aHigh * bHigh - rounded + aHigh * bLow + aLow * bHigh + aLow * bLow;
  return sum(rounded, lost + a * bRest + aRest * b);
}

function twoTo(exponent: number): number {
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** For a finite `x` above 0, by the series of 2·atanh((m − 1) / (m + 1)) for its mantissa m. */
function logarithm(x: number): number {
  const shift = x < 1 / HUGE ? 200 : x > HUGE ? -200 : 0;
  const scaled = x * twoTo(shift);
  bits.setFloat64(0, scaled * Math.SQRT2);
  const exponent = (bits.getUint32(0) >>> 20) - 1023;
  const mantissa = scaled * twoTo(-exponent);
  const below = sum(mantissa, 1);
  const belowRest = rest;
  const ratio = (mantissa - 1) / below;
  const ratioRest = (mantissa - 1 - product(ratio, 0, below, belowRest) - rest) / below;
  const square = ratio * ratio;
  let tail = 0;
  for (let n = 25; n > 1; n -= 2) tail = (tail + 1 / n) * square;
  const whole = product(exponent - shift, 0, LN2[0], LN2[1]);
  const wholeRest = rest;
  const head = sum(whole, 2 * ratio);
  return sum(head, rest + wholeRest + 2 * (ratio * tail + ratioRest * (1 + square)));
}

/** eˣ − 1 − x, for an `x` within ln(2) / 2 of 0. */
function curveOf(x: number): number {
  let series = 1;
  for (let n = 14; n > 2; n--) series = 1 + (series * x) / n;
  return (series * x * x) / 2;
}

function exponential(x: number, xRest: number): number {
  if (!(x < MAX_EXPONENT)) return x * Infinity;
  if (x < -MAX_EXPONENT - 40) return 0;
  const doublings = Math.round(x / LN2[0]);
  const small = sum(x - product(doublings, 0, LN2[0], LN2[1]), xRest - rest);
  const tail = curveOf(small) + rest * (1 + small);
  const head = sum(1, small);
  const half = doublings >> 1;
  return (head + (rest + tail)) * twoTo(half) * twoTo(doublings - half);
}

function logTimes(x: number, [factor, factorRest]: number[]): number {
  if (x > 0 && x < Infinity) return product(logarithm(x), rest, factor, factorRest);
  return x === 0 ? -Infinity : x > 0 ? x : NaN;
}

/** By squaring, which gives 10⁻⁵ as it is written. NaN where the result is too far from 1 for that. */
function wholePower(base: number, exponent: number): number {
  let power = base;
  let powerRest = 0;
  const count = Math.abs(exponent);
  for (let bit = 30 - Math.clz32(count); bit >= 0; bit--) {
    power = product(power, powerRest, power, powerRest);
    if ((count >> bit) & 1) power = product(power, rest, base, 0);
    powerRest = rest;
  }
  if (!(power < HUGE * HUGE && power > 1 / (HUGE * HUGE))) return NaN;
  if (exponent > 0) return power;
  const inverse = 1 / power;
  return inverse + inverse * (1 - product(inverse, 0, power, powerRest) - rest);
}

function pow(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (exponent === 0) return 1;
  const size = Math.abs(base);
  const isWhole = Number.isInteger(exponent);
  const sign = (base < 0 || Object.is(base, -0)) && Math.abs(exponent % 2) === 1 ? -1 : 1;
  if (Number.isNaN(size + Math.abs(exponent))) return NaN;
  if (size === 1 && !Number.isFinite(exponent)) return NaN;
  if (size === 0 || size === Infinity || !Number.isFinite(exponent)) {
    return sign * (size > 1 === exponent > 0 ? Infinity : 0);
  }
  if (base < 0 && !isWhole) return NaN;
  if (size === 1) return sign;
  if (exponent === 0.5) return Math.sqrt(base);
  const squared = isWhole && Math.abs(exponent) <= MAX_WHOLE_POWER && wholePower(size, exponent);
  if (squared) return sign * squared;
  const log = logarithm(size);
  if (Math.abs(log * exponent) > 2 * MAX_EXPONENT) return sign * exponential(log * exponent, 0);
  return sign * exponential(product(log, rest, exponent, 0), rest);
}

function expm1(x: number): number {
  if (x === 0) return x;
  return Math.abs(x) < LN2[0] / 2 ? x + curveOf(x) : exponential(x, 0) - 1;
}

function log1p(x: number): number {
  if (x === 0 || x === Infinity) return x;
  if (!(x > -1)) return x === -1 ? -Infinity : NaN;
  const whole = sum(1, x);
  const share = rest / whole;
  return logarithm(whole) + (rest + share);
}

function atan2(y: number, x: number): number {
  const angle = y === 0 && Object.is(x, -0) ? Math.PI : angleOf(Math.abs(y), x);
  return y < 0 || Object.is(y, -0) ? -angle : angle;
}

function hypot(...sides: number[]): number {
  let squares = 0;
  let longest = 0;
  for (const side of sides) {
    squares += side * side;
    if (Math.abs(side) > longest) longest = Math.abs(side);
  }
  if (longest === Infinity) return longest;
  if (longest === 0 || (longest < HUGE && longest > 1 / HUGE)) return Math.sqrt(squares);
  return longest * hypot(...sides.map((side) => side / longest));
}

/** A function with f(−x) = −f(x), from its half above 0. */
function odd(above: (x: number) => number): (x: number) => number {
  return (x) => (x > 0 ? above(x) : x < 0 ? -above(-x) : x);
}

/** Half of eˣ, which may be a number where eˣ is not. */
function halfExp(x: number): number {
  return x < 2 * MAX_EXPONENT ? exponential(sum(x, -LN2[0]), rest - LN2[1]) : x * Infinity;
}

const log = (x: number): number => logTimes(x, [1, 0]);

/** Each is within a few units in the last place of the true value. They take numbers alone. */
export const EXACT = {
  sin,
  cos,
  tan: (x) => sin(x) / cos(x),
  asin: (x) => atan2(x, Math.sqrt((1 - x) * (1 + x))),
  acos: (x) => atan2(Math.sqrt((1 - x) * (1 + x)), x),
  atan: (x) => atan2(x, 1),
  atan2,
  exp: (x) => exponential(x, 0),
  expm1,
  log,
  log1p,
  log2: (x) => logTimes(x, LOG2_E),
  log10: (x) => logTimes(x, LOG10_E),
  pow,
  cbrt: odd((x) => (x === Infinity ? x : exponential(logTimes(x, THIRD), rest))),
  hypot,
  sinh: odd((x) => (x > 20 ? halfExp(x) : (expm1(x) - expm1(-x)) / 2)),
  cosh: (x) => halfExp(Math.abs(x)) + 0.25 / halfExp(Math.abs(x)),
  tanh: odd((x) => (x > 20 ? 1 : expm1(2 * x) / (expm1(2 * x) + 2))),
  asinh: odd((x) => (x > HUGE ? log(x) + LN2[0] : log1p(x + (x * x) / (1 + hypot(1, x))))),
  acosh: (x) =>
    x > HUGE ? log(x) + LN2[0] : x >= 1 ? log1p(x - 1 + Math.sqrt((x - 1) * (x + 1))) : NaN,
  atanh: odd((x) => log1p((2 * x) / (1 - x)) / 2),
} satisfies Partial<Math>;
