// Brings a tree of nodes up to a new value, and writes the operations that do the same for clients.
import { OPERATION } from "@colyseus/schema";
import { notPlain } from "../../rules/data.ts";
import { FORMS, LANES } from "../../schema/json.ts";
import { alignByContent, alignByKey, NEW, staying, type Alignment } from "./align.ts";
import {
  change,
  clearItems,
  closeGaps,
  deleteField,
  editItem,
  out,
  put,
  setField,
  takeId,
  writeNumber,
} from "./draft.ts";
import {
  fieldOf,
  fill,
  formOfArray,
  hasList,
  idOf,
  isPlainObject,
  isSimple,
  keyed,
  laneOf,
  LEAF,
  namesOf,
  newNode,
  Node,
  piecesOf,
  release,
  releaseParts,
  shows,
  slotValue,
  writeDrift,
  writeItem,
  writeKey,
  writeNode,
  writeSlot,
  type Members,
} from "./json-node.ts";

/** The longest item that joins a list as one piece of JSON. */
const WHOLE_ITEM_CHARS = 2048;

/** Throws a `Misfit`, with no words, for what is not JSON. */
export function patchNode(node: Node, value: unknown): void {
  const { form } = node;
  if (form === FORMS.$names) {
    if (isPlainObject(value)) return patchRecord(node, value);
  } else if (form === FORMS.members) {
    if (isPlainObject(value)) return patchMembers(node, value);
  } else if (form === LEAF) {
    if (value !== undefined && shows(node.values[0], value)) return;
    if (patchDrift(node, 0, value)) return;
    if (isSimple(value)) return patchSlot(node, 0, value);
  } else if (form === FORMS.pieces) {
    if (value === node.text) return;
    if (typeof value === "string") {
      change(node, "text", value);
      return patchPrimitives(node, piecesOf(value));
    }
  } else if (Array.isArray(value)) {
    // A list that has once needed a wider form keeps it, so that it is not sent over and over.
    const keeps = value.length === 0 || (form === FORMS.items && node.values.length > 0);
    const needed = keeps ? form : formOfArray(value);
    if (needed === form || (needed === FORMS.numbers && form === FORMS.texts)) {
      return form === FORMS.items ? patchItems(node, value) : patchPrimitives(node, value);
    }
  }
  become(node, fill(new Node(node.id, node.depth), value));
}

/** Sends a node anew, with what `fresh` holds. */
export function become(node: Node, fresh: Node): void {
  releaseParts(node);
  deleteFields(node);
  for (const key of ["form", "names", "values", "bases", "list", "text"] as const) {
    change(node, key, fresh[key]);
  }
  writeNode(node);
}

function deleteFields(node: Node): void {
  if (node.form !== LEAF) deleteField(node.id, node.form);
  if (!hasList(node)) node.values.forEach((_, slot) => deleteSlot(node, slot));
}

function deleteSlot(node: Node, slot: number): void {
  const held = node.values[slot];
  if (held !== undefined) deleteField(node.id, fieldOf(slot, laneOf(held)));
  deleteDrift(node, slot);
}

function deleteDrift({ id, bases }: Node, slot: number): void {
  if (bases?.[slot] === undefined) return;
  put(bases, slot, undefined);
  deleteField(id, fieldOf(slot, LANES.drift));
}

function patchRecord(node: Node, members: Members): void {
  const { names, values } = node;
  let slot = 0;
  for (const name in members) {
    const value = members[name];
    if (value === undefined) continue;
    if (name !== names[slot]) return rename(node, members);
    if (value !== values[slot] && !patchDrift(node, slot, value)) patchSlot(node, slot, value);
    slot++;
  }
  if (slot < names.length) rename(node, members);
}

/** A whole number that stays near the one last sent in full takes one byte. False for any other value. */
function patchDrift(node: Node, slot: number, given: unknown): boolean {
  const { values } = node;
  const held = values[slot];
  if (!Number.isSafeInteger(given) || !Number.isSafeInteger(held)) return false;
  const bases = (node.bases ??= values.map(() => undefined));
  const known = bases[slot];
  const drift = (given as number) - (known ?? (held as number));
  if (drift < -0x80 || drift > 0x7f) return false;
  if (known === undefined) put(bases, slot, held as number);
  put(values, slot, given);
  writeDrift(node.id, slot, drift);
  return true;
}

function patchSlot(node: Node, slot: number, given: unknown): void {
  const { values } = node;
  const held = values[slot];
  if (held instanceof Node && !isSimple(given)) return patchNode(held, given);
  const value = slotValue(given, node.depth + 1);
  if (held instanceof Node) release(held);
  if (laneOf(value) === laneOf(held)) deleteDrift(node, slot);
  else deleteSlot(node, slot);
  put(values, slot, value);
  writeSlot(node, slot);
  if (value instanceof Node) writeNode(value);
}

/** An object's keys have changed. The nodes in it become members, so that none is sent again. */
function rename(node: Node, members: Members): void {
  const { id, depth, names, values } = node;
  if (!values.some((value) => value instanceof Node)) {
    return become(node, fill(new Node(id, depth), members));
  }
  deleteFields(node);
  const nodes = values.map((value) => (value instanceof Node ? value : newNode(value, depth + 1)));
  change(node, "form", FORMS.members);
  change(node, "names", []);
  change(node, "values", nodes);
  change(node, "list", takeId());
  setField(id, FORMS.members);
  writeNumber(node.list);
  nodes.forEach((member, index) => writeItem(node, OPERATION.ADD, index, member));
  nodes.forEach((member, index) => {
    change(member, "key", names[index]);
    writeKey(member);
    if (member !== values[index]) writeNode(member);
  });
  patchMembers(node, members);
}

function patchMembers(node: Node, members: Members): void {
  // Looking a member up by a name that is a number is slow, so all are taken at once.
  const values = Object.values(members);
  if (!values.includes(undefined)) return patchByKey(node, values, Object.keys(members));
  const defined = values.filter((value) => value !== undefined);
  patchByKey(node, defined, namesOf(members));
}

function patchItems(node: Node, items: readonly unknown[]): void {
  if (idOf(items[0]) !== undefined) return patchByKey(node, items, items.map(idOf));
  const old = node.values;
  const same = (at: number, index: number): boolean => shows(old[at], items[index]);
  const alignment = alignByContent(old.length, items.length, same);
  if (alignment) patchAligned(node, items, alignment);
}

function patchByKey(node: Node, items: readonly unknown[], keys: readonly unknown[]): void {
  const old = node.values as Node[];
  const from = alignByKey(old, keys);
  if (from) return patchAligned(node, items, { from, first: 0, end: items.length }, keys);
  for (let index = 0; index < old.length; index++) patchItem(node, old[index], items[index]);
}

function patchItem(list: Node, item: Node, value: unknown): void {
  const { offset } = out;
  patchNode(item, value);
  if (out.offset > offset && !list.edited) change(list, "edited", true);
}

function patchAligned(
  node: Node,
  items: readonly unknown[],
  { from, first, end }: Alignment,
  keys?: readonly unknown[],
): void {
  const old = node.values as Node[];
  const nodes: Node[] = [];
  const kept: number[] = [];
  for (let index = 0; index < from.length; index++) {
    const at = from[index];
    if (at !== NEW) kept.push(at);
    nodes.push(at === NEW ? keyed(newItem(node, items[index]), keys?.[index]) : old[at]);
  }
  const stays = staying(kept);
  if (stays.length < Math.max(old.length, nodes.length)) {
    // An item that moves is taken out and put back, and a decoder keeps what it held.
    const moves = stays === kept ? undefined : new Set(kept);
    for (const at of rearrange(node, stays, nodes)) if (!moves?.has(at)) release(old[at]);
  }
  for (let index = first; index < end; index++) {
    if (from[index] !== NEW) {
      patchItem(node, nodes[index], items[index]);
    } else {
      if (node.form === FORMS.members) writeKey(nodes[index]);
      writeNode(nodes[index]);
    }
  }
}

/** Where no item has ever changed, as in a log or a drawing, one with parts is cheaper whole. */
function newItem({ depth, edited }: Node, value: unknown): Node {
  const hasParts = typeof value === "object" && !Object.values(value ?? {}).every(isSimple);
  if (!edited && hasParts && notPlain(value, "") === undefined) {
    const json = JSON.stringify(value);
    if (json.length <= WHOLE_ITEM_CHARS) return new Node(takeId(), depth + 1, [JSON.parse(json)]);
  }
  return newNode(value, depth + 1);
}

function patchPrimitives(node: Node, items: readonly unknown[]): void {
  const old = node.values;
  const alignment = alignByContent(
    old.length,
    items.length,
    (at, index) => old[at] === items[index],
  );
  if (!alignment) return;
  const { from, first, end } = alignment;
  for (let index = first; index < end; index++) {
    const at = from[index];
    if (at === NEW || old[at] === items[index]) continue;
    put(old, at, items[index]);
    writeItem(node, OPERATION.REPLACE, at, items[index]);
  }
  if (old.length === items.length && !from.includes(NEW)) return;
  const stays = from.filter((at) => at !== NEW);
  rearrange(node, stays, items.slice());
}

/** Makes a list hold `values`, keeping those at the rising indexes `stays`. Returns the other indexes. */
function rearrange(node: Node, stays: readonly number[], values: unknown[]): number[] {
  const { list, values: old } = node;
  const removed: number[] = [];
  for (let at = 0, next = 0; at < old.length; at++) {
    if (next < stays.length && at === stays[next]) next++;
    else removed.push(at);
  }
  if (stays.length === 0 && old.length > 1) clearItems(list);
  else for (const at of removed) editItem(list, OPERATION.DELETE, at);
  if (removed.length > 0) closeGaps();
  // A decoder inserts no value in front of an equal one, so each that stays takes the first place it can.
  for (let index = 0, next = 0; index < values.length; index++) {
    if (next < stays.length && old[stays[next]] === values[index]) next++;
    else writeItem(node, OPERATION.ADD, index, values[index]);
  }
  change(node, "values", values);
  return removed;
}
