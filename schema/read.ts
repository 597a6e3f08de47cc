import type { SchemaClass } from "./envelope.ts";
import { fieldsOf } from "./fields.ts";
import { readJson, type Json } from "./json.ts";

/**
 * A decoded `shared` or `own` as the plain data that the rules returned, whether or not the game
 * declares a schema. Unlike `toJSON()`, it keeps a map's key "__proto__".
 */
export function readView(decoded: object | undefined): unknown {
  if (decoded === undefined) return undefined;
  if ("$json" in decoded) return readJson(decoded as Json);
  const view: Record<string, unknown> = {};
  for (const { name, kind, item } of fieldsOf(decoded.constructor as SchemaClass)) {
    const value = (decoded as Record<string, unknown>)[name];
    if (value === undefined) continue;
    const read = (typeof item === "string" ? itself : readView) as (item: unknown) => unknown;
    const plain =
      kind === "one"
        ? read(value)
        : kind === "array"
          ? Array.from(value as unknown[], read)
          : Object.fromEntries(
              Array.from(value as Map<string, unknown>, ([key, each]) => [key, read(each)]),
            );
    if (plain !== undefined) view[name] = plain;
  }
  return view;
}

function itself(value: unknown): unknown {
  return value;
}
