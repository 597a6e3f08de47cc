import type { ArraySchema, MapSchema, Schema } from "@colyseus/schema";
import type { SchemaClass } from "./envelope.ts";
import { fieldsOf, type Field } from "./fields.ts";

/** A value of a view that its schema cannot carry. */
export class Misfit extends Error {
  override name = "Misfit";
  /** Puts a step in front of the path that the message starts with. */
  within(step: string): this {
    this.message = step + this.message;
    return this;
  }
}

type Plain = Record<string, unknown>;

/**
 * Makes a schema instance equal to plain data, by the smallest changes. Only declared fields are
 * read, so the schema is an allow-list.
 *
 * Call `update` exactly once for each patch, and patch in the same synchronous step: Colyseus
 * decodes an array wrongly if it shrinks and grows within one patch, and repeats its changes for a
 * client that takes the full state in between.
 */
export class Mirror {
  readonly target: Schema;
  readonly #fields: Field[];
  readonly #appendOnly: readonly string[] | undefined;
  /** What each field was last given. Plain values are several times faster to read than schemas. */
  readonly #last: unknown[];

  constructor(target: Schema, appendOnly?: readonly string[]) {
    this.target = target;
    this.#fields = fieldsOf(target.constructor as SchemaClass);
    this.#appendOnly = appendOnly;
    this.#last = new Array<unknown>(this.#fields.length).fill(undefined);
  }

  /** Throws a `Misfit` whose message starts with `name` and the path to the value. */
  update(source: unknown, name = ""): void {
    if (typeof source !== "object" || source === null)
      throw misfit(source, "an object").within(name);
    for (let index = 0; index < this.#fields.length; index++) {
      const field = this.#fields[index];
      try {
        this.#updateField(field, index, (source as Plain)[field.name] ?? undefined);
      } catch (error) {
        throw error instanceof Misfit ? error.within(`${name}.${field.name}`) : error;
      }
    }
  }

  #updateField({ name, kind, item }: Field, index: number, value: unknown): void {
    const target = this.target as unknown as Plain;
    const last = this.#last;
    if (kind === "array") {
      const items = (last[index] ??= []) as unknown[];
      const from = this.#appendOnly?.includes(name) ? items.length : 0;
      updateArray((target[name] ??= []) as ArraySchema, items, item, value ?? [], from);
    } else if (kind === "map") {
      const items = (last[index] ??= new Map()) as Map<string, unknown>;
      updateMap((target[name] ??= new Map()) as MapSchema, items, item, value ?? {});
    } else if (typeof item === "string") {
      if (value === last[index]) return;
      target[name] = last[index] = value === undefined ? undefined : checked(value, item);
    } else if (value === undefined) {
      if (target[name] !== undefined) target[name] = last[index] = undefined;
    } else {
      last[index] ??= new Mirror((target[name] ??= new item()) as Schema);
      (last[index] as Mirror).update(value);
    }
  }
}

// Arrays only lose their tail, change in place and grow: under a StateView, Colyseus turns every
// other operation into an append.
function updateArray(
  target: ArraySchema,
  last: unknown[],
  item: Field["item"],
  source: unknown,
  from: number,
): void {
  if (!Array.isArray(source)) throw misfit(source, "an array");
  while (last.length > source.length) {
    last.pop();
    target.pop();
  }
  let index = from;
  try {
    for (; index < source.length; index++) {
      const value: unknown = source[index];
      if (index >= last.length) {
        const made = make(item, value);
        target.push(made instanceof Mirror ? made.target : made);
        last.push(made);
      } else if (typeof item !== "string") {
        (last[index] as Mirror).update(value);
      } else if (value !== last[index]) {
        target[index] = last[index] = checked(value, item);
      }
    }
  } catch (error) {
    throw error instanceof Misfit ? error.within(`[${index}]`) : error;
  }
}

function updateMap(
  target: MapSchema,
  last: Map<string, unknown>,
  item: Field["item"],
  source: unknown,
): void {
  if (typeof source !== "object" || source instanceof Map) throw misfit(source, "a plain object");
  const values = source as Plain;
  for (const key of last.keys()) {
    if (Object.hasOwn(values, key) && values[key] !== undefined) continue;
    last.delete(key);
    target.delete(wellFormed(key));
  }
  for (const key in values) {
    const value = values[key];
    const known = last.get(key);
    if (value === known || value === undefined) continue;
    try {
      if (known instanceof Mirror) {
        known.update(value);
      } else {
        const made = make(item, value);
        target.set(wellFormed(key), made instanceof Mirror ? made.target : made);
        last.set(key, made);
      }
    } catch (error) {
      throw error instanceof Misfit ? error.within(`[${key}]`) : error;
    }
  }
}

function make(item: Field["item"], value: unknown): unknown {
  if (typeof item === "string") return checked(value, item);
  const mirror = new Mirror(new item());
  mirror.update(value);
  return mirror;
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

/** Colyseus would wrap or round a number that does not fit, and tell nobody. */
function checked(value: unknown, type: string): unknown {
  const range = INTEGER_RANGES[type];
  const fits = range
    ? Number.isInteger(value) && (value as number) >= range[0] && (value as number) <= range[1]
    : type === "string" || type === "boolean"
      ? typeof value === type
      : Number.isFinite(value);
  if (!fits) throw misfit(value, type);
  return typeof value === "string" ? wellFormed(value) : value;
}

/** Colyseus miscounts the bytes of half a surrogate pair, which garbles the rest of the patch. */
function wellFormed(text: string): string {
  return text.toWellFormed();
}

function misfit(value: unknown, expected: string): Misfit {
  const shown = typeof value === "number" || value === null ? String(value) : typeof value;
  return new Misfit(` is ${shown}, which does not fit its schema (${expected})`);
}
