// A view without a schema, as clients hold it: a tree of `Json` nodes. json-patch.ts changes it.
import { OPERATION } from "@colyseus/schema";
import { copyOf } from "../../rules/data.ts";
import { FORMS, KEY_FIELD, LANES, SLOTS } from "../../schema/json.ts";
import {
  deleteField,
  editItem,
  releaseId,
  setField,
  takeId,
  writeByte,
  writeNumber,
  writeString,
} from "./draft.ts";
import { Misfit } from "../../schema/misfit.ts";

/** The form of a node that is the value in its first slot. */
export const LEAF = -1;
export type Form = (typeof FORMS)[keyof typeof FORMS] | typeof LEAF;

export type Members = Record<string, unknown>;

/** A longer string goes in pieces, so that a board or a log kept in one is patched too. */
const WHOLE_STRING_CHARS = 64;
const PIECE_CHARS = 24;
const MAX_DEPTH = 1000;
const LANE_COUNT = Object.keys(LANES).length;
const NO_NAMES: readonly string[] = [];

export class Node {
  readonly id: number;
  readonly depth: number;
  /** Its name as a member, or its `id` as an item. */
  key: unknown = undefined;
  form: Form = LEAF;
  names = NO_NAMES;
  /** Its slots or its items: primitives and nodes. A leaf may hold a copy of any value. */
  values: unknown[];
  /** By slot: the number in its first field, where a drift is added to that. */
  bases: Bases | undefined = undefined;
  /** The id of the array that holds its items. */
  list = 0;
  /** Where it keeps its items in place of `values`. */
  table: Table | undefined = undefined;
  /** A long string, whole. */
  text = "";
  /** Whether any of its items has ever changed. */
  edited = false;

  constructor(id: number, depth: number, values: unknown[] = [undefined]) {
    if (depth > MAX_DEPTH) throw new Misfit("");
    this.id = id;
    this.depth = depth;
    this.values = values;
  }
}

export type List = Pick<Node, "form" | "list" | "values">;

/** The nodes of a list, as rows. See json-table.ts. */
export interface Table {
  readonly names: readonly string[];
  /** By row. */
  readonly keys: unknown[];
  readonly ids: number[];
  /** Row after row, one for each name. */
  readonly values: unknown[];
  readonly bases: Bases;
}

export type Bases = (number | undefined)[];

export function rowOf(
  { names, keys, ids, values, bases }: Table,
  row: number,
  depth: number,
): Node {
  const first = row * names.length;
  const end = (row + 1) * names.length;
  const node = keyed(new Node(ids[row], depth, values.slice(first, end)), keys[row]);
  node.form = FORMS.$names;
  node.names = names;
  node.bases = bases.slice(first, end);
  return node;
}

/** A node's slots or its items, however it keeps them. */
export function itemsOf({ table, values, depth }: Node): unknown[] {
  return table ? table.ids.map((_, row) => rowOf(table, row, depth + 1)) : values;
}

export function newNode(value: unknown, depth: number): Node {
  return fill(new Node(takeId(), depth), value);
}

/** Makes a new node hold a value. Throws a `Misfit`, with no words, for what is not JSON. */
export function fill(node: Node, value: unknown): Node {
  const depth = node.depth + 1;
  if (isSimple(value)) {
    node.values[0] = value;
    return node;
  }
  if (typeof value === "string") {
    node.form = FORMS.pieces;
    node.text = value;
    node.values = piecesOf(value);
  } else if (Array.isArray(value)) {
    node.form = formOfArray(value);
    node.values =
      node.form === FORMS.items
        ? Array.from(value, (item) => keyed(newNode(item, depth), idOf(item)))
        : value.slice();
  } else {
    if (!isPlainObject(value)) throw new Misfit("");
    const names = namesOf(value);
    if (names.length <= SLOTS) {
      node.form = FORMS.$names;
      node.names = shared(names);
      node.values = blanks(names.length);
      names.forEach((name, slot) => (node.values[slot] = slotValue(value[name], depth)));
      return node;
    }
    node.form = FORMS.members;
    node.values = names.map((name) => keyed(newNode(value[name], depth), name));
  }
  node.list = takeId();
  return node;
}

/** V8 has six kinds of array, and code that meets most of them is slow. These are all of one. */
export function blanks(count: number): unknown[] {
  return new Array<unknown>(count).fill(undefined);
}

export function slotValue(value: unknown, depth: number): unknown {
  return isSimple(value) ? value : newNode(value, depth);
}

export function keyed(node: Node, key: unknown): Node {
  node.key = key;
  return node;
}

/** What follows an item through a list in which it moves and changes, if it has that. */
export function idOf(item: unknown): unknown {
  const id = typeof item === "object" ? (item as Members | null)?.id : undefined;
  return typeof id === "object" ? undefined : id;
}

/** Whether a value needs no node of its own. */
export function isSimple(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value === "string") return value.length <= WHOLE_STRING_CHARS;
  return value === null || typeof value === "boolean";
}

/** A `Map` or a `Date` has no keys either, and must not pass for the empty object before it. */
export function isPlainObject(value: unknown): value is Members {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function namesOf(members: Members): string[] {
  return Object.keys(members).filter((name) => members[name] !== undefined);
}

/** A null is most often a place that an object will take, so it is a node. */
export function formOfArray(items: readonly unknown[]): Form {
  let form: Form = items.length > 0 ? FORMS.numbers : FORMS.items;
  for (const item of items) {
    if (item === null || !isSimple(item)) return FORMS.items;
    if (typeof item !== "number") form = FORMS.texts;
  }
  return form;
}

export function piecesOf(text: string): string[] {
  return Array.from({ length: Math.ceil(text.length / PIECE_CHARS) }, (_, index) =>
    text.slice(index * PIECE_CHARS, (index + 1) * PIECE_CHARS),
  );
}

let lastNames = NO_NAMES;

/** Objects that are made one after another mostly have the same names, and need one list of them. */
function shared(names: string[]): readonly string[] {
  const same =
    names.length === lastNames.length && names.every((name, index) => name === lastNames[index]);
  return same ? lastNames : (lastNames = names);
}

export function hasList({ form }: Node): boolean {
  return form !== LEAF && form !== FORMS.$names;
}

/** Frees the ids of all that is in a node. */
export function releaseParts(node: Node): void {
  if (hasList(node)) releaseId(node.list);
  for (const value of itemsOf(node)) if (value instanceof Node) release(value);
}

export function release(node: Node): void {
  releaseId(node.id);
  releaseParts(node);
}

function fieldOf(slot: number, lane: number): number {
  return slot * LANE_COUNT + lane;
}

function laneOf(value: unknown): number {
  if (typeof value === "number") return LANES.number;
  return value instanceof Node ? LANES.node : LANES.json;
}

/** Writes all of a node, for a client that has none of it. */
export function writeNode(node: Node): void {
  const { id, form, list } = node;
  const values = itemsOf(node);
  if (hasList(node)) {
    setField(id, form);
    writeNumber(list);
    values.forEach((value, index) => writeItem(node, OPERATION.ADD, index, value));
  } else {
    if (form === FORMS.$names) {
      setField(id, form);
      writeString(JSON.stringify(node.names).slice(1, -1));
    }
    values.forEach((_, slot) => writeSlot(node, slot));
  }
  for (const value of values) {
    if (!(value instanceof Node)) continue;
    if (form === FORMS.members) writeKey(value);
    writeNode(value);
  }
}

export function writeKey({ id, key }: Node): void {
  setField(id, KEY_FIELD);
  writeString(JSON.stringify(key));
}

/** Of a node in the slot, only its id. */
export function writeSlot({ id, values, bases }: Node, slot: number): void {
  const value = values[slot];
  const base = bases?.[slot];
  if (value !== undefined) writeValue(id, slot, base ?? value);
  if (base !== undefined) writeDrift(id, slot, (value as number) - base);
}

function writeValue(id: number, slot: number, value: unknown): void {
  setField(id, fieldOf(slot, laneOf(value)));
  if (value instanceof Node) writeNumber(value.id);
  else if (typeof value === "number") writeNumber(value);
  else writeString(JSON.stringify(value));
}

/**
 * Writes a simple value over another, or into an empty slot, and returns the slot's new base. A whole
 * number that stays near the one last sent in full takes one byte.
 */
export function writeSimple(
  id: number,
  slot: number,
  held: unknown,
  base: number | undefined,
  given: unknown,
): number | undefined {
  if (Number.isSafeInteger(given) && Number.isSafeInteger(held)) {
    const drift = (given as number) - (base ?? (held as number));
    if (drift >= -0x80 && drift <= 0x7f) {
      writeDrift(id, slot, drift);
      return base ?? (held as number);
    }
  }
  clearSlot(id, slot, laneOf(held) === laneOf(given) ? undefined : held, base);
  writeValue(id, slot, given);
  return undefined;
}

/** Deletes the fields that hold a value and its drift, where there are such. */
export function clearSlot(id: number, slot: number, held: unknown, base: number | undefined): void {
  if (held !== undefined) deleteField(id, fieldOf(slot, laneOf(held)));
  if (base !== undefined) deleteField(id, fieldOf(slot, LANES.drift));
}

function writeDrift(id: number, slot: number, drift: number): void {
  setField(id, fieldOf(slot, LANES.drift));
  writeByte(drift);
}

export function writeItem(
  { form, list }: List,
  operation: OPERATION,
  index: number,
  value: unknown,
): void {
  editItem(list, operation, index);
  if (value instanceof Node) writeNumber(value.id);
  else if (form === FORMS.numbers) writeNumber(value as number);
  else writeString(JSON.stringify(value));
}

/** A copy of what clients hold. */
export function readNode(held: unknown): unknown {
  if (!(held instanceof Node)) return copyOf(held);
  const { form } = held;
  const values = itemsOf(held);
  if (form === LEAF) return copyOf(values[0]);
  if (form === FORMS.pieces) return held.text;
  if (form !== FORMS.$names && form !== FORMS.members) return values.map(readNode);
  return Object.fromEntries(
    values.map((value, index) => [held.names[index] ?? (value as Node).key, readNode(value)]),
  );
}

/** Whether clients hold just this value, with its keys in the same order. */
export function shows(held: unknown, value: unknown): boolean {
  if (typeof held !== "object" || held === null) return held === value;
  if (Array.isArray(held)) return showsItems(held, value);
  if (!(held instanceof Node)) return showsMembers(Object.keys(held), Object.values(held), value);
  const { form } = held;
  const values = itemsOf(held);
  if (form === FORMS.$names) return showsMembers(held.names, values, value);
  if (form === FORMS.members) return showsMembers(undefined, values, value);
  if (form === FORMS.pieces) return held.text === value;
  return form === LEAF ? shows(values[0], value) : showsItems(values, value);
}

function showsItems(held: readonly unknown[], items: unknown): boolean {
  if (!Array.isArray(items) || items.length !== held.length) return false;
  for (let index = 0; index < held.length; index++) {
    if (held[index] !== items[index] && !shows(held[index], items[index])) return false;
  }
  return true;
}

function showsMembers(
  names: readonly string[] | undefined,
  held: readonly unknown[],
  members: unknown,
): boolean {
  if (!isPlainObject(members)) return false;
  let index = 0;
  for (const name in members) {
    const value = members[name];
    if (value === undefined) continue;
    if (name !== (names ? names[index] : (held[index] as Node | undefined)?.key)) return false;
    if (held[index] !== value && !shows(held[index], value)) return false;
    index++;
  }
  return index === held.length;
}
