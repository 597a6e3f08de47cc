/** Steps in a full turn. Angle 0 looks along +x and a quarter turn along +y, which is down a map. */
export const FULL_TURN = 2048;
/** The most that one input turns. */
export const MAX_TURN = 127;

const HALF_TURN = FULL_TURN / 2;
const QUARTER_TURN = FULL_TURN / 4;

// Taylor's series uses only the four operations, which give the same bits in every engine.
function sineOf(radians: number): number {
  let sum = 0;
  for (let n = 1, term = radians; n < 25; n += 2) {
    sum += term;
    term *= -(radians * radians) / ((n + 1) * (n + 2));
  }
  return sum;
}

const SINES = Float64Array.from({ length: FULL_TURN }, (_, angle) => {
  const inHalf = angle % HALF_TURN;
  const sine = sineOf((Math.min(inHalf, HALF_TURN - inHalf) * Math.PI) / HALF_TURN);
  return angle < HALF_TURN ? sine : 0 - sine;
});

/** Any whole angle, brought into 0 … `FULL_TURN` − 1. */
export function wrapAngle(angle: number): number {
  return angle & (FULL_TURN - 1);
}

export function sin(angle: number): number {
  return SINES[wrapAngle(angle)];
}

export function cos(angle: number): number {
  return SINES[wrapAngle(angle + QUARTER_TURN)];
}

/** The shorter way round from one whole angle to another; positive is to the right. */
export function turnBetween(from: number, to: number): number {
  return wrapAngle(to - from + HALF_TURN) - HALF_TURN;
}

/** The angle that points along a vector, to within a step. */
export function angleOf(dx: number, dy: number): number {
  let angle = dy < 0 ? HALF_TURN : 0;
  for (let step = QUARTER_TURN; step >= 1; step /= 2) {
    if (cos(angle + step) * dy - sin(angle + step) * dx >= 0) angle += step;
  }
  return angle;
}
