// Brings a tree of nodes up to a new value, and writes the operations that do the same for clients.
import { OPERATION } from "@colyseus/schema";
import { notPlain } from "../../rules/data.ts";
import { FORMS } from "../../schema/json.ts";
import { alignByContent, alignByKey, NEW, type Alignment } from "./align.ts";
import { change, deleteField, out, put, setField, takeId, writeNumber } from "./draft.ts";
import { moveItems, rearrange } from "./json-list.ts";
import {
  blanks,
  clearSlot,
  fill,
  formOfArray,
  hasList,
  idOf,
  isPlainObject,
  isSimple,
  keyed,
  LEAF,
  namesOf,
  newNode,
  Node,
  piecesOf,
  release,
  releaseParts,
  shows,
  slotValue,
  writeItem,
  writeKey,
  writeNode,
  writeSimple,
  writeSlot,
  type Bases,
  type Members,
} from "./json-node.ts";
import { patchTable, tabulate, untabulate } from "./json-table.ts";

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
    if (isSimple(value)) return patchSlot(node, 0, value);
  } else if (form === FORMS.pieces) {
    if (value === node.text) return;
    if (typeof value === "string") {
      change(node, "text", value);
      return patchPrimitives(node, piecesOf(value));
    }
  } else if (Array.isArray(value)) {
    // A list that has once needed a wider form keeps it, so that it is not sent over and over.
    const keeps =
      value.length === 0 || (form === FORMS.items && (node.table?.ids ?? node.values).length > 0);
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
  for (const key of ["form", "names", "values", "bases", "list", "table", "text"] as const) {
    change(node, key, fresh[key]);
  }
  writeNode(node);
}

function deleteFields(node: Node): void {
  const { id, form, values, bases } = node;
  if (form !== LEAF) deleteField(id, form);
  if (!hasList(node)) values.forEach((held, slot) => clearSlot(id, slot, held, bases?.[slot]));
}

function patchRecord(node: Node, members: Members): void {
  const { names, values } = node;
  let slot = 0;
  for (const name in members) {
    const value = members[name];
    if (value === undefined) continue;
    if (name !== names[slot]) return rename(node, members);
    if (value !== values[slot]) patchSlot(node, slot, value);
    slot++;
  }
  if (slot < names.length) rename(node, members);
}

function patchSlot(node: Node, slot: number, given: unknown): void {
  const { id, values } = node;
  const held = values[slot];
  const isNode = held instanceof Node;
  if (isNode && !isSimple(given)) return patchNode(held, given);
  const bases = (node.bases ??= blanks(values.length) as Bases);
  const base = bases[slot];
  const value = slotValue(given, node.depth + 1);
  put(values, slot, value);
  if (!isNode && !(value instanceof Node)) {
    const next = writeSimple(id, slot, held, base, value);
    return next === base ? undefined : put(bases, slot, next);
  }
  if (isNode) release(held);
  clearSlot(id, slot, held, base);
  put(bases, slot, undefined);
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
  change(node, "bases", undefined);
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
  if (node.table && items.length === 0) return patchByKey(node, items, []);
  if (node.table) untabulate(node);
  const old = node.values;
  const same = (at: number, index: number): boolean => shows(old[at], items[index]);
  const alignment = alignByContent(old.length, items.length, same);
  if (alignment) patchAligned(node, items, alignment);
}

function patchByKey(node: Node, items: readonly unknown[], keys: unknown[]): void {
  if (node.table) {
    if (patchTable(node, items, keys)) return;
    untabulate(node);
  }
  const old = node.values as Node[];
  const from = alignByKey(
    old.map(({ key }) => key),
    keys,
  );
  if (from) patchAligned(node, items, { from, first: 0, end: items.length }, keys);
  else for (let index = 0; index < old.length; index++) patchItem(node, old[index], items[index]);
  tabulate(node);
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
  const nodes = from.map((at, index) =>
    at === NEW ? keyed(newItem(node, items[index]), keys?.[index]) : old[at],
  );
  for (const gone of moveItems(node, from, nodes)) release(old[gone]);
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
