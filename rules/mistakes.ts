// Mistakes that JavaScript lets pass, and that would quietly change a game.
import { isRecord } from "./data.ts";

/** Throws if a key of `given` is not among `known`, since a misspelt key would just be ignored. */
export function expectKeys(what: string, given: object, known: readonly string[]): void {
  for (const key in given) {
    if (known.includes(key)) continue;
    throw new TypeError(`${what} has the unknown key "${key}". It may have: ${known.join(", ")}`);
  }
}

/** Throws if a function of `owner` is declared `async`. */
export function expectNoAsync(owner: object): void {
  for (const [name, value] of Object.entries(owner)) {
    if (Object.prototype.toString.call(value) === "[object AsyncFunction]") throw isAsync(name);
  }
}

/** What the game's function `name` returned, unless that is a promise. */
export function settled<Value>(name: string, value: Value): Value {
  if (!(value instanceof Promise)) return value;
  // Its rejection would end the process.
  value.catch(() => {});
  throw isAsync(name);
}

/** Throws if the game's function `name` returned a copy of the world, which would just be ignored. */
export function expectInPlace(name: string, returned: unknown, world: unknown): void {
  if (returned === world || !isRecord(returned) || !isRecord(world)) return;
  const keys = Object.keys(world);
  const isPart = Object.values(world).includes(returned);
  if (isPart || keys.length === 0 || !keys.every((key) => key in returned)) return;
  throw new TypeError(`${name}() returns a new world: change the one that it is given, in place`);
}

/** Throws if the world has a getter, which a snapshot or an undo would turn into a fixed value. */
export function expectNoGetters(part: unknown, path = "world", seen = new Set<object>()): void {
  if (typeof part !== "object" || part === null || seen.has(part) || Object.isFrozen(part)) return;
  seen.add(part);
  if (Array.isArray(part)) {
    for (const [index, item] of part.entries()) {
      if (typeof item === "object") expectNoGetters(item, `${path}[${index}]`, seen);
    }
  }
  if (Object.getPrototypeOf(part) !== Object.prototype) return;
  for (const [key, field] of Object.entries(Object.getOwnPropertyDescriptors(part))) {
    if (!("value" in field)) {
      throw new TypeError(
        `${path}.${key} is a getter, which cannot be kept: write a function of the world`,
      );
    }
    expectNoGetters(field.value, `${path}.${key}`, seen);
  }
}

function isAsync(name: string): TypeError {
  return new TypeError(`${name}() is async, but rules cannot await: drop the async`);
}
