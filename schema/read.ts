import { decode, encode } from "@colyseus/schema";
import type { SchemaClass } from "./envelope.ts";
import { fieldsOf } from "./fields.ts";
import { readJson, type Json } from "./json.ts";

/**
 * A decoded `shared` or `own` as the plain data that the rules returned, whether or not the game
 * declares a schema. Unlike `toJSON()`, it keeps a map's key "__proto__".
 */
export function readView(decoded: object | undefined): unknown {
  return readWith(decoded, (value) => value);
}

/** The same for the server's own copy, whose numbers have yet to lose precision on the wire. */
export function readViewAsSent(mirrored: object | undefined): unknown {
  const bytes = new Uint8Array(9);
  return readWith(mirrored, (value, type) => {
    if (type !== "float32") return value;
    encode[type](bytes, value as number, { offset: 0 });
    return decode[type](bytes, { offset: 0 });
  });
}

function readWith(
  decoded: object | undefined,
  primitive: (value: unknown, type: string) => unknown,
): unknown {
  if (decoded === undefined) return undefined;
  if ("$json" in decoded) return readJson(decoded as Json);
  const view: Record<string, unknown> = {};
  for (const { name, kind, item } of fieldsOf(decoded.constructor as SchemaClass)) {
    const value = (decoded as Record<string, unknown>)[name];
    if (value === undefined) continue;
    const read = (each: unknown): unknown =>
      typeof item === "string" ? primitive(each, item) : readWith(each as object, primitive);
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
