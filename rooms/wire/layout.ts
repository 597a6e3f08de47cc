import { getEncodeDescriptor, encode } from "@colyseus/schema";
import type { SchemaClass } from "../../schema/envelope.ts";
import { fieldsOf, type Field } from "../../schema/fields.ts";
import { Misfit } from "../../schema/misfit.ts";

/** A type such as "uint8". */
export interface Primitive {
  /** The value as a client will have it. Throws a `Misfit`. */
  fit(value: unknown): unknown;
  encode(bytes: Uint8Array, value: unknown, cursor: { offset: number }): void;
}

/** A field with one primitive in it. */
export interface Simple extends Primitive {
  name: string;
  index: number;
}

/** Any other field. It has `primitive` or `type`. */
export interface Nested {
  name: string;
  index: number;
  kind: Field["kind"];
  primitive: Primitive | undefined;
  type: SchemaClass | undefined;
  /** Whether it is absent while it has no value. Another array or map is empty. */
  optional: boolean;
}

/** How a declared schema's fields are written. */
export interface Layout {
  size: number;
  simple: Simple[];
  nested: Nested[];
}

const layouts = new WeakMap<SchemaClass, Layout>();

export function layoutOf(type: SchemaClass): Layout {
  let layout = layouts.get(type);
  if (!layout) layouts.set(type, (layout = layOut(type)));
  return layout;
}

const parts = new WeakMap<readonly string[], Layout>();

/** The layout of just these fields. One list of names belongs to one layout. */
export function partOf({ size, simple, nested }: Layout, names: readonly string[]): Layout {
  let part = parts.get(names);
  if (part) return part;
  const isNamed = ({ name }: { name: string }): boolean => names.includes(name);
  parts.set(
    names,
    (part = { size, simple: simple.filter(isNamed), nested: nested.filter(isNamed) }),
  );
  return part;
}

function layOut(type: SchemaClass): Layout {
  const sample = new type() as unknown as Record<string, unknown>;
  const { encoders, types } = getEncodeDescriptor(sample);
  const layout: Layout = { size: types.length, simple: [], nested: [] };
  fieldsOf(type).forEach(({ name, kind, item }, index) => {
    const primitive = typeof item === "string" ? primitiveOf(item) : undefined;
    if (kind !== "one" || !primitive) {
      const optional = kind === "one" || sample[name] === undefined;
      const type = typeof item === "string" ? undefined : item;
      layout.nested.push({ name, index, kind, primitive, type, optional });
    } else if (typeof types[index] === "string") {
      layout.simple.push({ name, index, ...primitive });
    } else {
      // A quantized field rounds what it is given, and has an encoder of its own.
      const fit = (value: unknown): unknown => {
        sample[name] = primitive.fit(value);
        return sample[name];
      };
      layout.simple.push({ name, index, fit, encode: encoders[index]! });
    }
  });
  return layout;
}

const INTEGER_RANGES: Record<string, [min: number, max: number] | undefined> = {
  int8: [-0x80, 0x7f],
  uint8: [0, 0xff],
  int16: [-0x8000, 0x7fff],
  uint16: [0, 0xffff],
  int32: [-0x8000_0000, 0x7fff_ffff],
  uint32: [0, 0xffff_ffff],
  int64: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
  uint64: [0, Number.MAX_SAFE_INTEGER],
};

/** The library would wrap or round a number that does not fit, and tell nobody. */
function primitiveOf(type: string): Primitive {
  const range = INTEGER_RANGES[type];
  const fit = (value: unknown): unknown => {
    const fits = range
      ? Number.isInteger(value) && (value as number) >= range[0] && (value as number) <= range[1]
      : type === "string" || type === "boolean"
        ? typeof value === type
        : Number.isFinite(value);
    if (!fits) throw misfit(value, type);
    if (type === "float32") return Math.fround(value as number);
    return typeof value === "string" ? value.toWellFormed() : value;
  };
  return { fit, encode: encode[type as "number"] as Primitive["encode"] };
}

export function misfit(value: unknown, expected: string): Misfit {
  const shown = typeof value === "number" || value === null ? String(value) : typeof value;
  return new Misfit(` is ${shown}, which does not fit its schema (${expected})`);
}
