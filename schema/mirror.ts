import { ArraySchema, MapSchema, type Schema } from "@colyseus/schema";
import type { SchemaClass } from "./envelope.ts";
import { fieldsOf, type Field } from "./fields.ts";
import { Json } from "./json.ts";
import { JsonMirror } from "./json-mirror.ts";
import { Misfit } from "./misfit.ts";

type Plain = Record<string, unknown>;

/**
 * Makes a schema instance equal to plain data, by the smallest changes. Only declared fields are
 * read, so the schema is an allow-list. A `Json`, as the target or within it, takes any value.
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
  readonly #optional: readonly string[];
  readonly #json: JsonMirror | undefined;

  constructor(target: Schema, appendOnly?: readonly string[]) {
    this.target = target;
    this.#fields = fieldsOf(target.constructor as SchemaClass);
    this.#appendOnly = appendOnly;
    this.#last = new Array<unknown>(this.#fields.length).fill(undefined);
    this.#optional = optionalOf(target.constructor as SchemaClass);
    if (target instanceof Json) this.#json = new JsonMirror(target);
  }

  /** Throws a `Misfit` whose message starts with `name` and the path to the value. */
  update(source: unknown, name = ""): void {
    if (this.#json) return this.#json.update(source, name);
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
    if (kind === "one" && typeof item === "string") {
      if (value === last[index]) return;
      target[name] = last[index] = value === undefined ? undefined : checked(value, item);
    } else if (value === undefined && (kind === "one" || this.#optional.includes(name))) {
      if (target[name] !== undefined) target[name] = last[index] = undefined;
    } else if (kind === "one") {
      last[index] ??= new Mirror((target[name] ??= new (item as SchemaClass)()) as Schema);
      (last[index] as Mirror).update(value);
    } else if (kind === "array") {
      const items = (last[index] ??= this.#open(name, ArraySchema, [])) as unknown[];
      const from = this.#appendOnly?.includes(name) ? items.length : 0;
      updateArray(target[name] as ArraySchema, items, item, value ?? [], from);
    } else {
      const items = (last[index] ??= this.#open(name, MapSchema, new Map())) as Map<
        string,
        unknown
      >;
      updateMap(target[name] as MapSchema, items, item, value ?? {});
    }
  }

  /** Readies a collection for its first items: an optional one is absent, and another may have a default. */
  #open<Items>(name: string, Collection: new () => ArraySchema | MapSchema, none: Items): Items {
    const target = this.target as unknown as Record<string, ArraySchema | MapSchema | undefined>;
    if (!target[name]?.keys().next().done) target[name] = new Collection();
    const collection = target[name];
    // Colyseus looks keys up in a plain object, where it would find "constructor" and its kind.
    if (collection instanceof MapSchema) Object.setPrototypeOf(collection._collectionIndexes, null);
    return none;
  }
}

const optionals = new WeakMap<SchemaClass, string[]>();

/** The fields that a new instance lacks. */
function optionalOf(type: SchemaClass): string[] {
  if (!optionals.has(type)) {
    const fresh = new type() as unknown as Plain;
    optionals.set(
      type,
      fieldsOf(type).flatMap(({ name }) => (fresh[name] === undefined ? name : [])),
    );
  }
  return optionals.get(type)!;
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
  const values = withWellFormedKeys(source as Plain);
  for (const key of last.keys()) {
    if (Object.hasOwn(values, key) && values[key] !== undefined) continue;
    last.delete(key);
    target.delete(key);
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
        target.set(key, made instanceof Mirror ? made.target : made);
        last.set(key, made);
      }
    } catch (error) {
      throw error instanceof Misfit ? error.within(`[${key}]`) : error;
    }
  }
}

/** Two keys may become one, so all are mended before any is compared. */
function withWellFormedKeys(values: Plain): Plain {
  const keys = Object.keys(values);
  if (keys.every((key) => key.isWellFormed())) return values;
  return Object.fromEntries(keys.map((key) => [wellFormed(key), values[key]]));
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
