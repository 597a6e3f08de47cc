import { Metadata } from "@colyseus/schema";
import { isRecord } from "../rules/data.ts";
import type { SchemaClass } from "./envelope.ts";
import { Json } from "./json.ts";

/** A field of a schema: one item, or an array or a map of them. */
export interface Field {
  name: string;
  kind: "one" | "array" | "map";
  /** A schema, or the name of a primitive such as "uint8". */
  item: SchemaClass | string;
}

type Declared = Field["item"] | { array?: Field["item"]; map?: Field["item"]; quantized?: object };

const known = new WeakMap<SchemaClass, Field[]>();

export function fieldsOf(type: SchemaClass): Field[] {
  let fields = known.get(type);
  if (!fields) known.set(type, (fields = readFields(type)));
  return fields;
}

/** A view without the fields that its schemas do not declare, which must never travel. */
export function declaredIn(
  schemas: { shared: SchemaClass; own?: SchemaClass },
  { shared, own }: { shared: unknown; own: unknown },
): { shared: unknown; own: unknown } {
  return { shared: cut(schemas.shared, shared), own: schemas.own && cut(schemas.own, own) };
}

function cut(type: Field["item"], data: unknown): unknown {
  if (typeof type === "string" || type === Json || !isRecord(data)) return data;
  const fields = fieldsOf(type).map(({ name, kind, item }): [string, unknown] => {
    const value = data[name];
    if (kind === "one" || typeof value !== "object" || !value) return [name, cut(item, value)];
    if (Array.isArray(value)) return [name, value.map((each) => cut(item, each))];
    return [
      name,
      Object.fromEntries(Object.entries(value).map(([key, each]) => [key, cut(item, each)])),
    ];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

function readFields(type: SchemaClass): Field[] {
  const fields = Metadata.getFields(type) as Record<string, Declared>;
  return Object.entries(fields).map(([name, declared]): Field => {
    if (typeof declared !== "object") return { name, kind: "one", item: declared };
    if (declared.quantized) return { name, kind: "one", item: "number" };
    if (declared.array) return { name, kind: "array", item: declared.array };
    if (declared.map) return { name, kind: "map", item: declared.map };
    throw new TypeError(`${type.name}.${name}: a view is plain data, so use an array or a map`);
  });
}
