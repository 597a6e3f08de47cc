// What the rewritten modules of a game call. It is bundled into each build, and imports nothing.

/** `base ** exponent`. Engines differ in the last bits of that, and Roomwright's `Math.pow` does not. */
export function pow(base: number, exponent: number): number {
  return typeof base === "bigint" ? base ** exponent : Math.pow(base, exponent);
}

/** `owner[key] **= exponent` */
export function powAt(owner: Record<string, number>, key: string, exponent: number): number {
  return (owner[key] = pow(owner[key], exponent));
}

/** Stands around what is shuffled where the result is thrown away. */
export function inPlace<Items>(items: Items): Items {
  if (!Array.isArray(items) || !Object.isFrozen(items)) return items;
  throw new TypeError(
    "This array is a constant of the game, so shuffle() leaves it as it is. Keep the shuffled copy: const deck = random.shuffle(DECK)",
  );
}

/** One for each statement that is running as its module loads. */
const loading: { next: () => number; outer: () => number }[] = [];

/** Stands around a `Math.random` that is put aside. */
export function following(random: () => number): () => number {
  return () => (loading.at(-1)?.next ?? random)();
}

/** Until `endDraws`, what `Math.random` gives depends on the label alone. */
export function beginDraws(label: string): void {
  // SplitMix64. With 32 bits of state, two large tables could share a run of numbers.
  const word = (value: bigint): bigint => BigInt.asUintN(64, value);
  let state = 0n;
  function next(): number {
    state = word(state + 0x9e3779b97f4a7c15n);
    let mixed = word((state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = word((mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return Number((mixed ^ (mixed >> 31n)) >> 11n) / 0x20_0000_0000_0000;
  }
  for (const letter of label) state = word((state ^ BigInt(letter.charCodeAt(0))) * 0x100000001b3n);
  loading.push({ next, outer: Math.random });
  Math.random = following(Math.random);
}

export function endDraws(): void {
  Math.random = loading.pop()!.outer;
}

export function drawn<Value>(label: string, make: () => Value): Value {
  beginDraws(label);
  try {
    return make();
  } finally {
    endDraws();
  }
}

/** The game's code writes to a constant, or only hands it to a function that may. */
type Use = "changed" | "passed";

const constants: { value: unknown; use?: Use }[] = [];

export function constant<Value>(value: Value, use?: Use): Value {
  constants.push({ value, use });
  return value;
}

function isPlain(value: unknown): value is object {
  if (typeof value !== "object" || value === null || Symbol.toStringTag in value) return false;
  return [Array.prototype, Object.prototype, null].includes(Object.getPrototypeOf(value) as object);
}

function partsOf(value: object): unknown[] {
  return Object.values(Object.getOwnPropertyDescriptors(value)).flatMap((part) =>
    part.enumerable ? [part.value as unknown] : [],
  );
}

/** Everything plain that can be reached from these, without passing what is `spared`. */
function plainWithin(roots: unknown[], spared: Set<unknown>): Set<object> {
  const found = new Set(roots.filter(isPlain).filter((root) => !spared.has(root)));
  for (const value of found) {
    for (const part of partsOf(value)) if (isPlain(part) && !spared.has(part)) found.add(part);
  }
  return found;
}

function holdsNothing(value: unknown): boolean {
  const isHollow = (part: unknown): boolean => part === undefined || part === null || isPlain(part);
  return [...plainWithin([value], new Set())].every((each) => partsOf(each).every(isHollow));
}

/**
 * Freezes the constants once every module has run, since one may fill another's table. What is
 * still empty then, and is written to later, is a cache. One that is only handed on must have no
 * parts at all, since a shallow copy would take them into a world.
 */
export function freezeConstants(): void {
  const caches = constants.filter(({ value, use }) =>
    use === "changed" ? holdsNothing(value) : use && isPlain(value) && partsOf(value).length === 0,
  );
  const spared = new Set(caches.map(({ value }) => value));
  const values = constants.splice(0).map(({ value }) => value);
  const frozen = plainWithin(values, spared);
  // So that a constant which a world holds is that very object again after a snapshot.
  for (const value of frozen) {
    if ("setup" in value) Reflect.set(value, Symbol.for("roomwright.constants"), frozen);
  }
  for (const value of frozen) Object.freeze(value);
}
