// Views with a declared schema. Only declared fields are read, so the schema is an allow-list.
import { OPERATION } from "@colyseus/schema";
import type { SchemaClass } from "../../schema/envelope.ts";
import { fieldsOf } from "../../schema/fields.ts";
import {
  change,
  closeGaps,
  deleteField,
  editItem,
  out,
  put,
  releaseId,
  setField,
  takeId,
  writeNumber,
  writeString,
} from "./draft.ts";
import { layoutOf, misfit, type Layout, type Nested } from "./layout.ts";
import { Misfit } from "../../schema/misfit.ts";

type Plain = Record<string, unknown>;

/** An object as clients hold it. Its values are by field: primitives, structs and collections. */
export interface Struct {
  readonly id: number;
  readonly layout: Layout;
  readonly values: unknown[];
}

/** An array or a map as clients hold it. */
interface Collection {
  readonly id: number;
  /** Primitives or structs. A map's have gaps, since an entry keeps its index. */
  readonly items: unknown[];
  /** For a map: each key's index. */
  indexes: Map<string, number> | undefined;
}

export function newStruct(type: SchemaClass, id: number): Struct {
  const layout = layoutOf(type);
  return { id, layout, values: new Array<unknown>(layout.size).fill(undefined) };
}

/** `appendOnly` names the arrays of this struct whose old items need no comparing. */
export function patchStruct(struct: Struct, source: unknown, appendOnly?: readonly string[]): void {
  if (typeof source !== "object" || source === null) throw misfit(source, "an object");
  const { id, layout, values } = struct;
  let name = "";
  try {
    // These go first, since each return from a nested structure costs bytes.
    for (const field of layout.simple) {
      const given = (source as Plain)[(name = field.name)] ?? undefined;
      if (given === values[field.index]) continue;
      const value = given === undefined ? given : field.fit(given);
      if (value === values[field.index]) continue;
      put(values, field.index, value);
      if (value === undefined) {
        deleteField(id, field.index);
      } else {
        setField(id, field.index);
        field.encode(out.bytes, value, out);
      }
    }
    for (const field of layout.nested) {
      const given = (source as Plain)[(name = field.name)] ?? undefined;
      patchNested(struct, field, given, appendOnly?.includes(name) ?? false);
    }
  } catch (error) {
    throw error instanceof Misfit ? error.within(`.${name}`) : error;
  }
}

function patchNested({ id, values }: Struct, field: Nested, given: unknown, grows: boolean): void {
  const { index, kind } = field;
  let held = values[index] as Struct | Collection | undefined;
  if (given === undefined && field.optional) {
    if (!held) return;
    release(held);
    put(values, index, undefined);
    return deleteField(id, index);
  }
  if (!held) {
    held =
      kind === "one"
        ? newStruct(field.type!, takeId())
        : { id: takeId(), items: [], indexes: kind === "map" ? new Map() : undefined };
    put(values, index, held);
    setField(id, index);
    writeNumber(held.id);
  }
  if (kind === "one") patchStruct(held as Struct, given);
  else if (kind === "array") patchArray(held as Collection, field, given ?? [], grows);
  else patchMap(held as Collection, field, given ?? {});
}

/** Items keep their places: an array loses its tail, changes in place or grows. */
function patchArray(array: Collection, field: Nested, source: unknown, grows: boolean): void {
  if (!Array.isArray(source)) throw misfit(source, "an array");
  const { id, items } = array;
  const known = Math.min(items.length, source.length);
  for (let index = items.length - 1; index >= known; index--) drop(array, index);
  if (items.length > known) closeGaps();
  if (items.length !== source.length) change(items, "length", known);
  const { primitive } = field;
  let index = grows ? known : 0;
  try {
    if (primitive) {
      for (; index < known; index++) {
        if (source[index] !== items[index]) replace(array, field, index, source[index]);
      }
    }
    for (index = known; index < source.length; index++) {
      items.push(newItem(field, source[index]));
      editItem(id, OPERATION.ADD, index);
      writeItem(field, items[index]);
    }
    if (primitive) return;
    for (index = grows ? known : 0; index < source.length; index++) {
      patchStruct(items[index] as Struct, source[index]);
    }
  } catch (error) {
    throw error instanceof Misfit ? error.within(`[${index}]`) : error;
  }
}

function patchMap(map: Collection, field: Nested, source: unknown): void {
  if (typeof source !== "object" || source instanceof Map) throw misfit(source, "a plain object");
  const given = withWellFormedKeys(source as Plain);
  const { id, items } = map;
  const before = map.indexes!;
  const indexesToChange = (): Map<string, number> => {
    if (map.indexes === before) change(map, "indexes", new Map(before));
    return map.indexes!;
  };
  for (const [key, index] of before) {
    if (Object.hasOwn(given, key) && given[key] !== undefined) continue;
    indexesToChange().delete(key);
    drop(map, index);
  }
  let gap = 0;
  for (const key in given) {
    const value = given[key];
    if (value === undefined) continue;
    let index = before.get(key);
    try {
      if (index === undefined) {
        while (items[gap] !== undefined) gap++;
        indexesToChange().set(key, (index = gap));
        put(items, index, newItem(field, value));
        editItem(id, OPERATION.ADD, index);
        writeString(key);
        writeItem(field, items[index]);
      }
      if (!field.primitive) patchStruct(items[index] as Struct, value);
      else if (value !== items[index]) replace(map, field, index, value);
    } catch (error) {
      throw error instanceof Misfit ? error.within(`[${key}]`) : error;
    }
  }
}

/** Two keys may become one, so all are mended before any is compared. */
function withWellFormedKeys(values: Plain): Plain {
  const keys = Object.keys(values);
  if (keys.every((key) => key.isWellFormed())) return values;
  return Object.fromEntries(keys.map((key) => [key.toWellFormed(), values[key]]));
}

/** A struct is empty until it is patched. */
function newItem({ primitive, type }: Nested, value: unknown): unknown {
  return primitive ? primitive.fit(value) : newStruct(type!, takeId());
}

function writeItem({ primitive }: Nested, item: unknown): void {
  if (primitive) primitive.encode(out.bytes, item, out);
  else writeNumber((item as Struct).id);
}

function replace({ id, items }: Collection, field: Nested, index: number, given: unknown): void {
  const value = field.primitive!.fit(given);
  if (value === items[index]) return;
  put(items, index, value);
  editItem(id, OPERATION.REPLACE, index);
  writeItem(field, value);
}

function drop({ id, items }: Collection, index: number): void {
  release(items[index]);
  put(items, index, undefined);
  editItem(id, OPERATION.DELETE, index);
}

function release(value: unknown): void {
  if (typeof value !== "object") return;
  const held = value as Struct | Collection;
  releaseId(held.id);
  ("items" in held ? held.items : held.values).forEach(release);
}

/** Writes all of a struct, for a client that has none of it. */
export function writeStruct({ id, layout, values }: Struct): void {
  for (const { index, encode } of layout.simple) {
    if (values[index] === undefined) continue;
    setField(id, index);
    encode(out.bytes, values[index], out);
  }
  for (const field of layout.nested) {
    const held = values[field.index] as Struct | Collection | undefined;
    if (!held) continue;
    setField(id, field.index);
    writeNumber(held.id);
    if ("items" in held) writeCollection(held, field);
    else writeStruct(held);
  }
}

function writeCollection({ id, items, indexes }: Collection, field: Nested): void {
  const add = (index: number, key?: string): void => {
    editItem(id, OPERATION.ADD, index);
    if (key !== undefined) writeString(key);
    writeItem(field, items[index]);
  };
  if (indexes) indexes.forEach((index, key) => add(index, key));
  else items.forEach((_, index) => add(index));
  if (!field.primitive) for (const item of items) if (item) writeStruct(item as Struct);
}

/** A copy of what clients hold. */
export function readStruct({ values }: Struct, type: SchemaClass): object {
  const plain: Plain = {};
  fieldsOf(type).forEach(({ name, kind, item }, index) => {
    const held = values[index];
    if (held === undefined) return;
    const read = (each: unknown): unknown =>
      typeof item === "string" ? each : readStruct(each as Struct, item);
    if (kind === "one") return void (plain[name] = read(held));
    const { items, indexes } = held as Collection;
    plain[name] = indexes
      ? Object.fromEntries(Array.from(indexes, ([key, at]) => [key, read(items[at])]))
      : items.map(read);
  });
  return plain;
}
