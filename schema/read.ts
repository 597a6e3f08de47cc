import type { SchemaClass } from "./envelope.ts";
import { fieldsOf } from "./fields.ts";
import { FORMS, readJson, type Json } from "./json.ts";

/**
 * A decoded `shared` or `own` as the plain data that the rules returned, whether or not the game
 * declares a schema. Unlike `toJSON()`, it keeps a map's key "__proto__".
 */
export function readView(decoded: object | undefined): unknown {
  if (decoded === undefined) return undefined;
  const fields = fieldsOf(decoded.constructor as SchemaClass);
  // A client makes its own classes, from the server's description of them.
  if (fields[FORMS.$names]?.name === "$names") return readJson(decoded as Json);
  const view: Record<string, unknown> = {};
  for (const { name, kind, item } of fields) {
    const value = (decoded as Record<string, unknown>)[name];
    if (value === undefined) continue;
    const read = (each: unknown): unknown =>
      typeof item === "string" ? each : readView(each as object);
    view[name] =
      kind === "one"
        ? read(value)
        : kind === "array"
          ? Array.from(value as unknown[], read)
          : Object.fromEntries(
              Array.from(value as Map<string, unknown>, ([key, each]) => [key, read(each)]),
            );
  }
  return view;
}
