import { diffArrays } from "diff/lib/diff/array.js";

/** A list with more insertions and removals is not searched. */
const MAX_EDITS = 128;
/** The search costs the square of its edits, which may be at most this for each item. */
const SEARCH_PER_ITEM = 16;

/**
 * For each item of a list, the old item that is cheapest to turn into it, or `undefined` if it is
 * better made anew. Old items are given out at most once, and in their order.
 */
export function align<Old, New>(
  old: readonly Old[],
  items: readonly New[],
  same: (old: Old, item: New) => boolean,
): (Old | undefined)[] {
  const shorter = Math.min(old.length, items.length);
  let head = 0;
  while (head < shorter && same(old[head], items[head])) head++;
  let tail = 0;
  while (head + tail < shorter && same(old.at(-1 - tail)!, items.at(-1 - tail)!)) tail++;
  const middle = alignMiddle(
    old.slice(head, old.length - tail),
    items.slice(head, items.length - tail),
    same,
  );
  return [...old.slice(0, head), ...middle, ...old.slice(old.length - tail)];
}

/** Changes the items where they stand, unless it takes fewer edits to insert and remove some. */
function alignMiddle<Old, New>(
  old: Old[],
  items: New[],
  same: (old: Old, item: New) => boolean,
): (Old | undefined)[] {
  const inPlace = items.map((_, index): Old | undefined => old[index]);
  const changed = old.filter((item, index) => index < items.length && !same(item, items[index]));
  if (changed.length <= 2) return inPlace;
  const affordable = Math.floor(Math.sqrt(SEARCH_PER_ITEM * old.length));
  const runs = diffArrays<unknown>(old, items, {
    comparator: same as (old: unknown, item: unknown) => boolean,
    maxEditLength: Math.min(MAX_EDITS, affordable, changed.length - 1),
  });
  if (!runs) return inPlace;

  const aligned: (Old | undefined)[] = [];
  let taken = 0;
  // What is removed just where something is added has rather changed.
  let spare: Old[] = [];
  for (const { added, removed, count } of runs) {
    const run = added ? spare : old.slice(taken, (taken += count));
    if (!removed) for (let index = 0; index < count; index++) aligned.push(run[index]);
    spare = removed ? run : [];
  }
  return aligned;
}
