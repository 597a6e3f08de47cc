// Questions about the values that a game's modules hold once they have loaded.

const TYPED = /^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/;

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** No getter runs. */
function partsOf(value: object): unknown[] {
  if (value instanceof Map) return [...value].flat();
  if (Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value))
    return Array.from(value as Iterable<unknown>);
  const parts = Object.values(Object.getOwnPropertyDescriptors(value));
  return parts.filter(({ enumerable }) => enumerable).map((part) => part.value as unknown);
}

/** Notes all that a variable holds, to tell later whether that has changed. Zod changes only caches. */
export function watch(get: () => unknown): () => boolean {
  const [root, seen] = [get(), new Map<object, unknown[]>()];
  function note(part: unknown): void {
    if (!isObject(part) && typeof part !== "function") return;
    if (!seen.has(part) && !("_zod" in part)) seen.set(part, partsOf(part));
  }
  note(root);
  for (const parts of seen.values()) parts.forEach(note);
  const differ = (now: unknown[], was: unknown[]): boolean =>
    now.length !== was.length || now.some((part, at) => !Object.is(part, was[at]));
  return () => differ([get()], [root]) || [...seen].some(([of, was]) => differ(partsOf(of), was));
}

/** A value and all that it holds. */
export function contentsOf(value: unknown): Set<unknown> {
  const found = new Set([value]);
  for (const each of found) {
    if (isObject(each)) for (const part of partsOf(each)) found.add(part);
  }
  return found;
}

/** The strings, numbers and truths within a value, and the keys of its objects. */
export function dataOf(value: unknown): unknown[] {
  const root = typeof value === "function" ? Object.values(value) : value;
  return [...contentsOf(root)].flatMap((part) => {
    if (isObject(part)) return Symbol.iterator in part ? [] : Object.keys(part);
    return /string|number|bigint|boolean/.test(typeof part) ? [part] : [];
  });
}

/** The text of each function, getter and method within a value. A constructor has done its work. */
export function functionsOf(value: unknown): Set<string> {
  const contents = contentsOf(value);
  const owners = new Set([...contents].filter(isObject));
  for (const each of owners) {
    owners.add((Object.getPrototypeOf(each) as object | null) ?? each);
    if (Symbol.iterator in each && !Object.hasOwn(each, "constructor")) continue;
    for (const [key, part] of Object.entries(Object.getOwnPropertyDescriptors(each))) {
      if (key !== "constructor") for (const held of Object.values(part)) contents.add(held);
    }
  }
  const functions = [...contents].filter((each) => typeof each === "function");
  return new Set(functions.map((each) => Function.prototype.toString.call(each)));
}

/**
 * Source text that makes the value again. Undefined for anything but data, and if a part of it is
 * `taken` or stands in it twice, since a copy would be another object.
 */
export function literalOf(root: unknown, taken: Set<unknown>): string | undefined {
  const met = new Set<object>();
  let isData = true;
  function write(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function" || typeof value === "symbol") isData = false;
    if (!isObject(value)) return Object.is(value, -0) ? "-0" : String(value);
    if (!(isData &&= !taken.has(value) && !met.has(value))) return "";
    met.add(value);
    const kind = Object.getPrototypeOf(value) as object | null;
    const name = kind?.constructor?.name ?? "";
    if (kind === RegExp.prototype) return RegExp.prototype.toString.call(value);
    if (kind === Map.prototype || kind === Set.prototype || TYPED.test(name)) {
      return `new ${name}([${Array.from(value as Iterable<unknown>, write).join()}])`;
    }
    const parts = Object.entries(Object.getOwnPropertyDescriptors(value));
    isData &&= parts.length === Reflect.ownKeys(value).length;
    if (Array.isArray(value) && kind === Array.prototype) {
      isData &&= parts.length === value.length + 1;
      return `[${value.map(write).join()}]`;
    }
    isData &&= !kind || kind === Object.prototype;
    isData &&= parts.every(([, part]) => "value" in part && part.enumerable);
    const written = parts.map(([key, part]) => `[${JSON.stringify(key)}]:${write(part.value)}`);
    return `{${kind ? "" : "__proto__:null,"}${written.join()}}`;
  }
  const text = write(root);
  return isData ? text : undefined;
}
