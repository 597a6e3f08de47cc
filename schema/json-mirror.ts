import { isRecord, notPlain } from "../rules/data.ts";
import { align } from "./align.ts";
import { KINDS, ROOT_ID, type Json, type Kind } from "./json.ts";
import { Misfit } from "./misfit.ts";

/** An array or object whose JSON is no longer than this is sent whole, which is cheaper than in parts. */
const LEAF_CHARS = 28;
/** A longer string goes in pieces, so that a board or a log kept in one is patched too. */
const WHOLE_STRING_CHARS = 64;
const PIECE_CHARS = 24;
/** With a seat's own view beside it, and three bytes to a character, it fits the encoder's buffer. */
const MAX_CHARS = 2 * 1024 * 1024;

interface Node {
  readonly id: string;
  /** For a member of an object. */
  readonly name: string | undefined;
  readonly key: string;
  kind: Kind;
  /** A copy of what a leaf or a text holds. */
  value: unknown;
  children: readonly Node[];
  /** The two halves of its entry's value; `next` is undefined until there is an entry. */
  next: string | undefined;
  content: string;
}

const NONE: readonly Node[] = [];

/** Makes a `Json` hold a value, by changing few of its entries. */
export class JsonMirror {
  readonly #entries: Json["$json"];
  #root: Node | undefined;
  #chars = 0;
  #idCount = 0;
  /** Ids are used again, so that they stay short, but never in the patch that frees them. */
  readonly #freeIds: string[] = [];
  readonly #freedIds: string[] = [];

  constructor(target: Json) {
    this.#entries = target.$json;
  }

  /** Throws a `Misfit`, having changed nothing, for a value that is not JSON. */
  update(value: unknown, name: string): void {
    if (value === undefined) {
      if (this.#root) this.#remove(this.#root);
      this.#root = undefined;
    } else if (!this.#root || !shows(this.#root, value)) {
      const flaw = notPlain(value, name);
      if (flaw !== undefined) throw new Misfit(`${flaw}, which JSON cannot carry`);
      this.#write((this.#root ??= newNode(ROOT_ID)), value, "");
    }
    for (const id of this.#freedIds.splice(0)) if (id !== ROOT_ID) this.#freeIds.push(id);
    if (this.#chars > MAX_CHARS) {
      throw new Misfit(`${name} takes more than 2 MB. Put what never changes in fixed()`);
    }
  }

  #write(node: Node, value: unknown, next: string): void {
    const kind = kindFor(value, node);
    const old = node.children;
    if (kind === KINDS.leaf) {
      const json = JSON.stringify(value);
      for (const child of old) this.#remove(child);
      Object.assign(node, { kind, children: NONE, value: JSON.parse(json) as unknown });
      return this.#send(node, next, kind + json);
    }
    const members = kind === KINDS.object ? membersOf(value as object) : undefined;
    const items = members?.map(([, item]) => item) ?? itemsOf(value as string | unknown[]);
    const reusable = kind === node.kind ? old : NONE;
    const reused = members ? byName(reusable, members) : align(reusable, items, shows);
    const children = items.map((_, index) => reused[index] ?? this.#make(members?.[index][0]));
    this.#removeOthers(old, children);
    children.forEach((child, index) => {
      const sibling = children[index + 1]?.id ?? "";
      if (shows(child, items[index])) this.#send(child, sibling, child.content);
      else this.#write(child, items[index], sibling);
    });
    Object.assign(node, { kind, children, value: kind === KINDS.text ? value : undefined });
    this.#send(node, next, kind + (children[0]?.id ?? ""));
  }

  #make(name: string | undefined): Node {
    return newNode(this.#freeIds.pop() ?? (++this.#idCount).toString(36), name);
  }

  #send(node: Node, next: string, content: string): void {
    if (next === node.next && content === node.content) return;
    this.#chars -= charsOf(node);
    node.next = next;
    node.content = content;
    this.#chars += charsOf(node);
    this.#entries.set(node.key, next + content);
  }

  #removeOthers(old: readonly Node[], kept: readonly Node[]): void {
    if (old.every((node, index) => node === kept[index])) return;
    const keep = new Set(kept);
    for (const node of old) if (!keep.has(node)) this.#remove(node);
  }

  #remove(node: Node): void {
    for (const child of node.children) this.#remove(child);
    this.#chars -= charsOf(node);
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

function charsOf({ key, next, content }: Node): number {
  return next === undefined ? 0 : key.length + next.length + content.length;
}

/** What is in parts stays in parts, so that a list near the threshold is not sent over and over. */
function kindFor(value: unknown, node: Node): Kind {
  if (typeof value === "string") return value.length > WHOLE_STRING_CHARS ? KINDS.text : KINDS.leaf;
  if (typeof value !== "object" || value === null) return KINDS.leaf;
  const kind = Array.isArray(value) ? KINDS.array : KINDS.object;
  return kind === node.kind || JSON.stringify(value).length > LEAF_CHARS ? kind : KINDS.leaf;
}

function membersOf(object: object): [string, unknown][] {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

function itemsOf(value: string | unknown[]): unknown[] {
  if (typeof value !== "string") return value;
  return Array.from({ length: Math.ceil(value.length / PIECE_CHARS) }, (_, index) =>
    value.slice(index * PIECE_CHARS, (index + 1) * PIECE_CHARS),
  );
}

function byName(old: readonly Node[], members: [string, unknown][]): (Node | undefined)[] {
  const nodes = new Map(old.map((node) => [node.name, node]));
  return members.map(([name]) => nodes.get(name));
}

/** Whether a node holds just this value, with its keys in the same order. */
function shows({ kind, value: held, children }: Node, value: unknown): boolean {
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
