import { isRecord, notPlain } from "../rules/data.ts";
import { align } from "./align.ts";
import { KINDS, ROOT_ID, type Json, type Kind } from "./json.ts";
import { Misfit } from "./misfit.ts";
import { piecesOf } from "./pieces.ts";

/** An array or object whose JSON is no longer than this is sent whole, which is cheaper than in parts. */
const LEAF_CHARS = 28;
/** A longer string goes in pieces, so that a board or a log kept in one is patched too. */
const WHOLE_STRING_CHARS = 64;
const PIECE_CHARS = 24;
/** Colyseus takes microseconds for each entry, so a view of more values than this goes in bulk. */
const MAX_VALUES = 5000;
/** Bounds how long one view keeps the thread. */
const MAX_CHARS = 250_000;

interface Node {
  readonly id: string;
  /** For a member of an object. */
  readonly name: string | undefined;
  readonly key: string;
  kind: Kind;
  /** A copy of what a leaf or a text holds, or the JSON of a bulk. */
  value: unknown;
  children: readonly Node[];
  /** The two halves of its entry's value; `next` is undefined until there is an entry. */
  next: string | undefined;
  content: string;
}

type Members = Record<string, unknown>;

const NONE: readonly Node[] = [];

/** Makes a `Json` hold a value, by changing few of its entries. */
export class JsonMirror {
  readonly #entries: Json["$json"];
  #root: Node | undefined;
  #idCount = 0;
  /** Ids are used again, so that they stay short, but never in the patch that frees them. */
  readonly #freeIds: string[] = [];
  readonly #freedIds: string[] = [];

  constructor(target: Json) {
    this.#entries = target.$json;
  }

  /** Throws a `Misfit`, having changed nothing, for a value that is not JSON or is too large. */
  update(value: unknown, name: string): void {
    if (value === undefined) {
      if (this.#root) this.#remove(this.#root);
      this.#root = undefined;
    } else if (!this.#root || !shows(this.#root, value)) {
      const flaw = notPlain(value, name);
      if (flaw !== undefined) throw new Misfit(`${flaw}, which JSON cannot carry`);
      // So that a view near the threshold is not sent over and over.
      const most = this.#root?.kind === KINDS.bulk ? MAX_VALUES / 2 : MAX_VALUES;
      if (countValues(value, most) > most) this.#writeBulk(JSON.stringify(value), name);
      else this.#write((this.#root ??= newNode(ROOT_ID)), value, "");
    }
    for (const id of this.#freedIds.splice(0)) if (id !== ROOT_ID) this.#freeIds.push(id);
  }

  #writeBulk(json: string, name: string): void {
    if (json.length > MAX_CHARS) {
      throw new Misfit(
        `${name} takes ${json.length} characters as JSON, and may take ${MAX_CHARS}. Put what never changes in fixed()`,
      );
    }
    const root = (this.#root ??= newNode(ROOT_ID));
    if (root.kind === KINDS.bulk && root.value === json) return;
    this.#writeParts(root, KINDS.bulk, piecesOf(json), "");
    root.value = json;
  }

  #write(node: Node, value: unknown, next: string): void {
    const kind = kindFor(value, node);
    if (kind === KINDS.leaf) return this.#writeLeaf(node, value, next);
    const names = kind === KINDS.object ? namesOf(value as Members) : undefined;
    const items =
      names?.map((name) => (value as Members)[name]) ?? itemsOf(value as string | unknown[]);
    this.#writeParts(node, kind, items, next, names);
    node.value = kind === KINDS.text ? value : undefined;
  }

  #writeLeaf(node: Node, value: unknown, next: string): void {
    const json = JSON.stringify(value);
    this.#removeOthers(node.children, NONE);
    node.kind = KINDS.leaf;
    node.children = NONE;
    node.value = typeof value === "object" ? JSON.parse(json) : value;
    this.#send(node, next, KINDS.leaf + json);
  }

  #writeParts(node: Node, kind: Kind, items: unknown[], next: string, names?: string[]): void {
    const old = node.children;
    const reusable = kind === node.kind ? old : NONE;
    const reused = names ? byName(reusable, names) : align(reusable, items, shows);
    const children = items.map((_, index) => reused[index] ?? this.#make(names?.[index]));
    this.#removeOthers(old, children);
    children.forEach((child, index) => {
      const sibling = children[index + 1]?.id ?? "";
      if (shows(child, items[index])) this.#send(child, sibling, child.content);
      else if (kind === KINDS.bulk) this.#writeLeaf(child, items[index], sibling);
      else this.#write(child, items[index], sibling);
    });
    node.kind = kind;
    node.children = children;
    this.#send(node, next, kind + (children[0]?.id ?? ""));
  }

  #make(name: string | undefined): Node {
    return newNode(this.#freeIds.pop() ?? (++this.#idCount).toString(36), name);
  }

  #send(node: Node, next: string, content: string): void {
    if (next === node.next && content === node.content) return;
    node.next = next;
    node.content = content;
    this.#entries.set(node.key, next + content);
  }

  #removeOthers(old: readonly Node[], kept: readonly Node[]): void {
    if (old.every((node, index) => node === kept[index])) return;
    const keep = new Set(kept);
    for (const node of old) if (!keep.has(node)) this.#remove(node);
  }

  #remove(node: Node): void {
    for (const child of node.children) this.#remove(child);
    this.#entries.delete(node.key);
    this.#freedIds.push(node.id);
  }
}

function newNode(id: string, name?: string): Node {
  const key = name === undefined ? id : `${id}${JSON.stringify(name)}:`;
  // No value equals NaN, so a new node shows nothing.
  return {
    id,
    name,
    key,
    kind: KINDS.leaf,
    value: NaN,
    children: NONE,
    next: undefined,
    content: "",
  };
}

/** No fewer than the nodes that a value needs. It stops counting once it is past `most`. */
function countValues(value: unknown, most: number): number {
  if (typeof value === "string") return 1 + Math.floor(value.length / PIECE_CHARS);
  if (typeof value !== "object" || value === null) return 1;
  let count = 1;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && count <= most; index++) {
      count += countValues(value[index], most - count);
    }
    return count;
  }
  for (const name in value) {
    if (count > most) break;
    count +=
      Math.floor(name.length / PIECE_CHARS) + countValues((value as Members)[name], most - count);
  }
  return count;
}

/** What is in parts stays in parts, so that a list near the threshold is not sent over and over. */
function kindFor(value: unknown, node: Node): Kind {
  if (typeof value === "string") return value.length > WHOLE_STRING_CHARS ? KINDS.text : KINDS.leaf;
  if (typeof value !== "object" || value === null) return KINDS.leaf;
  const kind = Array.isArray(value) ? KINDS.array : KINDS.object;
  return kind === node.kind || JSON.stringify(value).length > LEAF_CHARS ? kind : KINDS.leaf;
}

function namesOf(members: Members): string[] {
  return Object.keys(members).filter((name) => members[name] !== undefined);
}

function itemsOf(value: string | unknown[]): unknown[] {
  if (typeof value !== "string") return value;
  return Array.from({ length: Math.ceil(value.length / PIECE_CHARS) }, (_, index) =>
    value.slice(index * PIECE_CHARS, (index + 1) * PIECE_CHARS),
  );
}

function byName(old: readonly Node[], names: string[]): readonly (Node | undefined)[] {
  if (old.every((node, index) => node.name === names[index])) return old;
  const nodes = new Map(old.map((node) => [node.name, node]));
  return names.map((name) => nodes.get(name));
}

/** Whether a node is known to hold just this value, with its keys in the same order. */
function shows({ kind, value: held, children }: Node, value: unknown): boolean {
  if (kind === KINDS.bulk) return false;
  if (kind === KINDS.array) {
    if (!Array.isArray(value) || value.length !== children.length) return false;
    return children.every((child, index) => shows(child, value[index]));
  }
  if (kind !== KINDS.object) return held === value || identical(held, value);
  if (!isPlainObject(value)) return false;
  let index = 0;
  for (const name in value) {
    if (value[name] === undefined) continue;
    const child = children[index++] as Node | undefined;
    if (child?.name !== name || !shows(child, value[name])) return false;
  }
  return index === children.length;
}

function identical(held: unknown, value: unknown): boolean {
  if (typeof held !== "object" || held === null) return held === value;
  if (Array.isArray(held)) {
    if (!Array.isArray(value) || value.length !== held.length) return false;
    return held.every((item, index) => identical(item, value[index]));
  }
  if (!isPlainObject(value)) return false;
  const names = Object.keys(held);
  let index = 0;
  for (const name in value) {
    if (value[name] === undefined) continue;
    if (names[index++] !== name) return false;
    if (!identical((held as Record<string, unknown>)[name], value[name])) return false;
  }
  return index === names.length;
}

/** A `Map` or a `Date` has no keys either, and must not pass for the empty object before it. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  const prototype: unknown = isRecord(value) && Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}
