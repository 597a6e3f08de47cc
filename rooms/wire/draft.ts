// A draft is one view's patch in the making. It writes @colyseus/schema's operations, and notes
// each change to the server's record of what clients hold, so that it can be taken back whole.
import { encode, OPERATION } from "@colyseus/schema";
import "../../schema/numbers.ts";
import { TooLarge } from "../../schema/misfit.ts";

/** The largest state or patch. Pages that no draft has touched take no memory. */
const MAX_BYTES = 16 * 1024 * 1024;

/** So few are copied sooner one by one than by a call into Node. */
const SHORT_BYTES = 64;

/** In front of the id of the structure that the following operations are for. */
const SWITCH_TO_STRUCTURE = 255;

/** In front of a `number` of one byte, and of two. */
const UINT8 = 0xcc;
const UINT16 = 0xcd;

/** The id of the state itself, at which a decoder begins. */
export const ROOT_ID = 0;

export const NO_BYTES: Uint8Array = new Uint8Array(0);

/** Numbers the structures of the views that draw on it: `next`, then every `step`th. */
export interface Ids {
  readonly fresh: { next: number };
  readonly step: number;
  /** The first `spares` of them can be used again. */
  readonly spare: number[];
  spares: number;
}

export function idsFrom(next: number, step: number): Ids {
  return { fresh: { next }, step, spare: [], spares: 0 };
}

/**
 * For what is drafted apart from `pool`'s views, but sent in the same patch. It takes new ids from
 * `pool`, and none of its spares, which that very patch may have freed.
 */
export function beside({ fresh, step }: Ids): Ids {
  return { fresh, step, spare: [], spares: 0 };
}

/** An id for good, taken outside any draft. */
export function reserveId({ fresh, step }: Ids): number {
  return (fresh.next += step) - step;
}

/** What a draft has written so far. One runs at a time, and never waits. */
export const out = { bytes: Buffer.allocUnsafeSlow(MAX_BYTES), offset: 0 };

let entered = -1;
let ids: Ids;
const released: number[] = [];
/** For each change: what was changed, the key, and the value before. */
const changes: unknown[] = [];
let changeCount = 0;

/**
 * Returns what `write` writes about the structure `root` and those in it. Its changes stand if it
 * returns true. A patch about the state itself must come first in its frame.
 */
export function draft(root: number, pool: Ids, write: () => boolean): Uint8Array {
  out.offset = 0;
  entered = root === ROOT_ID ? ROOT_ID : -1;
  ids = pool;
  let stands = false;
  try {
    const wanted = write();
    if (out.offset > MAX_BYTES) throw new TooLarge(` takes more than ${MAX_BYTES} bytes`);
    stands = wanted;
    return stands && out.offset > 0 ? copyOut() : NO_BYTES;
  } finally {
    // A decoder drops a structure only as the patch ends, so its id is free from the next one on.
    if (stands) for (const id of released) pool.spare[pool.spares++] = id;
    else takeBack();
    if (released.length > 0) released.length = 0;
    while (changeCount > 0) changes[--changeCount] = undefined;
  }
}

function copyOut(): Uint8Array {
  const { bytes, offset } = out;
  const copy = Buffer.allocUnsafe(offset);
  if (offset > SHORT_BYTES) bytes.copy(copy, 0, 0, offset);
  else for (let at = 0; at < offset; at++) copy[at] = bytes[at];
  return copy;
}

function takeBack(): void {
  for (let at = changeCount - 3; at >= 0; at -= 3) {
    (changes[at] as Record<string, unknown>)[changes[at + 1] as string] = changes[at + 2];
  }
}

function note(holder: object, key: PropertyKey, before: unknown): void {
  changes[changeCount++] = holder;
  changes[changeCount++] = key;
  changes[changeCount++] = before;
}

export function change<Holder extends object, Key extends keyof Holder>(
  holder: Holder,
  key: Key,
  value: Holder[Key],
): void {
  note(holder, key, holder[key]);
  holder[key] = value;
}

/** `change` for an item of an array. It is apart so that V8 sees only arrays here. */
export function put<Item>(items: Item[], index: number, value: Item): void {
  note(items, index, items[index]);
  items[index] = value;
}

export function takeId(): number {
  if (ids.spares === 0) {
    note(ids.fresh, "next", ids.fresh.next);
    return reserveId(ids);
  }
  change(ids, "spares", ids.spares - 1);
  return ids.spare[ids.spares];
}

export function releaseId(id: number): void {
  released.push(id);
}

export function writeByte(byte: number): void {
  out.bytes[out.offset++] = byte;
}

export function writeNumber(value: number): void {
  if ((value & 0xffff) !== value) return void encode.number(out.bytes, value, out);
  // Most are ids and indexes, which the library comes to only after many other tests.
  if (value > 0x7f) writeByte(value > 0xff ? UINT16 : UINT8);
  writeByte(value);
  if (value > 0xff) writeByte(value >> 8);
}

/** The text must be well formed: the library miscounts half a surrogate pair. */
export function writeString(text: string): void {
  encode.string(out.bytes, text, out);
}

function enter(id: number): void {
  if (entered === id) return;
  entered = id;
  writeByte(SWITCH_TO_STRUCTURE);
  writeNumber(id);
}

/** A decoder closes the gaps in an array only when it is told which structure comes next. */
export function closeGaps(): void {
  entered = -1;
}

/** The value, or the id of a structure, is to follow. */
export function setField(id: number, field: number): void {
  enter(id);
  writeByte(OPERATION.ADD | field);
}

export function deleteField(id: number, field: number): void {
  enter(id);
  writeByte(OPERATION.DELETE | field);
}

/** For an array or a map. `ADD` inserts into an array, and is followed by the key in a map. */
export function editItem(id: number, operation: OPERATION, index: number): void {
  enter(id);
  writeByte(operation);
  writeNumber(index);
}

export function clearItems(id: number): void {
  enter(id);
  writeByte(OPERATION.CLEAR);
}
