// The operations that take items out of a list and put others in.
import { OPERATION } from "@colyseus/schema";
import { NEW, staying } from "./align.ts";
import { change, clearItems, closeGaps, editItem } from "./draft.ts";
import { writeItem, type List } from "./json-node.ts";

/** Makes a list hold `values`, each new or `from` that index. Returns the indexes that are not used. */
export function moveItems(list: List, from: readonly number[], values: unknown[]): number[] {
  const kept = from.filter((at) => at !== NEW);
  const stays = staying(kept);
  if (stays.length === Math.max(list.values.length, values.length)) return [];
  const removed = rearrange(list, stays, values);
  if (stays === kept) return removed;
  // An item that moves is taken out and put back, and a decoder keeps what it held.
  const moves = new Set(kept);
  return removed.filter((at) => !moves.has(at));
}

/** Makes a list hold `values`, keeping those at the rising indexes `stays`. Returns the other indexes. */
export function rearrange(node: List, stays: readonly number[], values: unknown[]): number[] {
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
