// `Math.sin` and its kin may differ between engines in their last bits, and a journal would then
// play out differently in a browser. These use only operations whose results IEEE 754 fixes.

const HALF_PI = Math.PI / 2;
// π/2 in two parts. The first has 33 bits, so its product with up to a million quarter turns is exact.
const HALF_PI_HIGH = 6746518852 / 4294967296;
const HALF_PI_LOW = 6.077100506506192e-11;
const EXACT_RADIANS = 1e6;

/** The same bits in every engine, and within 1e-15 of the sine for up to a million radians. */
export function sin(radians: number): number {
  return radians === 0 ? radians : sineAfter(radians, 0);
}

/** The same bits in every engine, and within 1e-15 of the cosine for up to a million radians. */
export function cos(radians: number): number {
  return sineAfter(radians, 1);
}

/** The angle of (x, y), from −π to π. The same bits in every engine, and within 1e-15 of it. */
export function atan2(y: number, x: number): number {
  const up = Math.abs(y);
  const across = Math.abs(x);
  let angle: number;
  if (up === across) angle = up === 0 ? 0 : Math.PI / 4;
  else angle = up < across ? arctangent(up / across) : HALF_PI - arctangent(across / up);
  // A snapshot turns −0 into 0, so unlike `Math.atan2` this does not tell them apart.
  if (x < 0) angle = Math.PI - angle;
  return y < 0 ? -angle : angle;
}

/** The sine of an angle plus so many quarter turns. */
function sineAfter(given: number, quarterTurns: number): number {
  const radians = Math.abs(given) > EXACT_RADIANS ? given % (2 * Math.PI) : given;
  const quarters = Math.round(radians / HALF_PI);
  const rest = radians - quarters * HALF_PI_HIGH - quarters * HALF_PI_LOW;
  const quadrant = (quarters + quarterTurns) & 3;
  // Taylor's series, from its last term to its first. The cosine's has the even powers.
  const even = quadrant % 2 === 1;
  let sum = 1;
  for (let n = even ? 16 : 17; n > 1; n -= 2) sum = 1 - (sum * rest * rest) / (n * (n - 1));
  if (!even) sum *= rest;
  return quadrant < 2 ? sum : -sum;
}

/** For 0 to 1. The series converges quickly once the angle is within π/8 of 0. */
function arctangent(ratio: number): number {
  const steep = ratio > Math.SQRT2 - 1;
  const rest = steep ? (ratio - 1) / (ratio + 1) : ratio;
  let sum = 0;
  for (let n = 41; n > 0; n -= 2) sum = 1 / n - rest * rest * sum;
  return (steep ? Math.PI / 4 : 0) + rest * sum;
}
