import { copyOf } from "./data.ts";

/** Puts a value at a place in the world or, without one, takes away what is there. */
export interface Change {
  path: string[];
  value?: unknown;
}

/** A copy of plain data with these changes. Undefined if one has no place to go. */
export function withChanges(data: unknown, changes: readonly Change[]): unknown {
  const root = { data: copyOf(data) };
  for (const { path, value } of changes) {
    const keys = ["data", ...path];
    const last = keys.pop()!;
    let owner: unknown = root;
    for (const key of keys) {
      owner = Object.hasOwn(Object(owner), key) ? Reflect.get(owner as object, key) : undefined;
    }
    if (typeof owner !== "object" || owner === null || last === "__proto__") return undefined;
    if (Array.isArray(owner) && !(/^\d+$/.test(last) && Number(last) <= owner.length))
      return undefined;
    if (value !== undefined) Reflect.set(owner, last, copyOf(value));
    else if (Array.isArray(owner)) owner.splice(Number(last), 1);
    else Reflect.deleteProperty(owner, last);
  }
  return root.data;
}
