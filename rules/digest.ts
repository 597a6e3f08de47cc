// The digests that a journal holds, so that a match which is played again is never silently another.
// They guard against mistakes, not against forgery. How they are made is a stored format.
import { sameData } from "./data.ts";
import { pack, unwrap, type Keeping } from "./pack.ts";
import type { MatchState } from "./state.ts";

/** Each step earns the work of digesting about so many values, which is a few per cent of its own. */
const VALUES_PER_STEP = 300;
/** And so does the opening of a match. */
const FIRST_VALUES = 6000;
const VALUES_PER_OBJECT = 4;
const LETTERS_PER_VALUE = 8;
/** One with no more values than this is hashed again sooner than it is remembered. */
const SMALL_OBJECT = 100;

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** What one step of MurmurHash3 does with a word. */
function mix(hash: number, word: number): number {
  let stirred = Math.imul(word, 0xcc9e_2d51);
  stirred = hash ^ Math.imul((stirred << 15) | (stirred >>> 17), 0x1b87_3593);
  return (Math.imul((stirred << 13) | (stirred >>> 19), 5) + 0xe654_6b64) | 0;
}

function hashOfText(text: string): number {
  let hash = 1;
  for (let at = 0; at < text.length; at++)
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x0100_0193);
  return mix(hash, text.length);
}

interface Walk {
  readonly rules: Keeping;
  readonly root: unknown;
  /** The objects that hold others, or were much work. What contains itself counts there as 0. */
  known: Map<object, number> | undefined;
  work: number;
}

function walkOver(rules: Keeping, root: unknown): Walk {
  return { rules, root, known: undefined, work: 0 };
}

/** `holder` is the object that the value is in. */
function visit(walk: Walk, value: unknown, holder?: object): number {
  walk.work++;
  if (typeof value === "number") {
    if ((value | 0) === value) return value | 0;
    double[0] = value;
    return Number.isNaN(value) ? 0x4e61_4e00 : mix(halves[0], halves[1]);
  }
  if (typeof value === "string") {
    walk.work += value.length / LETTERS_PER_VALUE;
    return hashOfText(value);
  }
  if (typeof value === "boolean") return value ? 0x7472_7565 : 0x6661_6c73;
  if (value === null || value === undefined) return 0x6e75_6c6c;
  if (typeof value === "bigint") return hashOfText(String(value));
  return typeof value === "object" ? visitOnce(walk, value, holder) : refuse(walk);
}

function visitOnce(walk: Walk, value: object, holder: object | undefined): number {
  if (holder && !walk.known?.has(holder)) (walk.known ??= new Map()).set(holder, 0);
  let hash = walk.known?.get(value);
  if (hash !== undefined) return hash;
  const size = walk.known?.size;
  const before = (walk.work += VALUES_PER_OBJECT);
  hash = visitParts(walk, value);
  if (walk.known?.size !== size || walk.work - before > SMALL_OBJECT) walk.known?.set(value, hash);
  return hash;
}

function visitParts(walk: Walk, value: object): number {
  const prototype = Object.getPrototypeOf(value) as object | null;
  let hash = 2;
  if (prototype === Array.prototype) {
    const items = value as unknown[];
    for (let at = 0; at < items.length; at++) hash = mix(hash, visit(walk, items[at], value));
    return hash;
  }
  if (prototype !== Object.prototype)
    return mix(3, visit(walk, (unwrap(walk.rules, value) ?? refuse(walk)).value, value));
  for (const key in value) {
    const item = value[key as never] as unknown;
    if (item !== undefined) hash = (hash + mix(hashOfText(key), visit(walk, item, value))) | 0;
  }
  return mix(4, hash);
}

function refuse({ rules, root }: Walk): never {
  pack(rules, root);
  throw new TypeError("The world changes while it is read.");
}

/**
 * It overlooks what honest runs may differ in: the order of keys, fields that are undefined, the sign
 * of 0, and whether equal objects are one. Throws as `pack` does.
 */
export function hashOf(rules: Keeping, data: unknown): number {
  return visit(walkOver(rules, data), data);
}

/** Compares as `hashOf` does. */
export function sameWorld(rules: Keeping, one: unknown, other: unknown): boolean {
  if (typeof one !== "object" || typeof other !== "object") return Object.is(one, other);
  try {
    return hashOf(rules, one) === hashOf(rules, other);
  } catch {
    // Only a world from before 2.0 can hold what cannot be kept.
    return sameData(one, other);
  }
}

export function digestOf(rules: Keeping, state: MatchState): { digest: number; work: number } {
  const walk = walkOver(rules, state.world);
  const hash = visit(walk, state.world);
  const { work } = walk;
  const awaited = visit(walk, state.wait?.seats);
  // Nine digits at most.
  return { digest: mix(mix(hash, state.random.position), awaited) >>> 3, work };
}

/** Call it once the views have been made, with the digest from before. */
export function expectUntouched(rules: Keeping, state: MatchState, digest: number): void {
  if (digestOf(rules, state).digest === digest) return;
  throw new TypeError(
    "A view, a question or a bot has changed the world. Look for sort(), reverse() or splice(), and use toSorted() and its kin.",
  );
}

/** Decides how often a match's digests are made: at each step of a small world, seldom for a large one. */
export class DigestBudget {
  #credit = FIRST_VALUES;

  /** The digest after so many more steps, if one is due. Throws if the world cannot be kept. */
  after(steps: number, rules: Keeping, state: MatchState, isForced = false): number | undefined {
    this.#credit = Math.min(FIRST_VALUES, this.#credit + steps * VALUES_PER_STEP);
    if (state.world === undefined || (this.#credit < 0 && !isForced)) return undefined;
    const { digest, work } = digestOf(rules, state);
    // It is made twice: see `expectUntouched`.
    this.#credit -= 2 * work;
    return digest;
  }
}
