import type { SchemaClass } from "./envelope.ts";

/** A field of a schema: one item, or an array or a map of them. */
export interface Field {
  name: string;
  kind: "one" | "array" | "map";
  /** A schema, or the name of a primitive such as "uint8". */
  item: SchemaClass | string;
}

type Declared = string | SchemaClass | { array?: Declared; map?: Declared; quantized?: object };
type Metadata = Record<number, { name: string; type: Declared } | undefined>;

const known = new WeakMap<SchemaClass, Field[]>();

export function fieldsOf(type: SchemaClass): Field[] {
  let fields = known.get(type);
  if (!fields) known.set(type, (fields = readFields(type)));
  return fields;
}

function readFields(type: SchemaClass): Field[] {
  const key = (Symbol as unknown as { metadata: symbol }).metadata;
  const metadata = (type as unknown as Record<symbol, Metadata | undefined>)[key] ?? {};
  const fields: Field[] = [];
  for (let index = 0, field; (field = metadata[index]); index++) {
    const { name, type: declared } = field;
    if (typeof declared !== "object") fields.push({ name, kind: "one", item: declared });
    else if (declared.quantized) fields.push({ name, kind: "one", item: "number" });
    else if (declared.array) fields.push({ name, kind: "array", item: declared.array as string });
    else if (declared.map) fields.push({ name, kind: "map", item: declared.map as string });
    else
      throw new TypeError(`${type.name}.${name}: a view is plain data, so use an array or a map`);
  }
  return fields;
}
