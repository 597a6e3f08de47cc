import { Metadata } from "@colyseus/schema";
import type { SchemaClass } from "./envelope.ts";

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
