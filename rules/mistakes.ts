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

function isAsync(name: string): TypeError {
  return new TypeError(`${name}() is async, but rules cannot await: drop the async`);
}
