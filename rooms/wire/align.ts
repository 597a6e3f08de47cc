// Which of a list's old items each new one should be made from. Only content decides, never which
// object an item is, so that a patch tells no more than the two views do.

export interface Alignment {
  /** For each item, the index of an old one or `NEW`. No old one is given out twice. */
  from: number[];
  /** The items before `first`, and from `end` on, need no comparing. */
  first: number;
  end: number;
}

export const NEW = -1;

/** So many equal items in a row show that two lists are in step. */
const RUN = 8;
/** A list that cannot be brought into step this often has changed in place. */
const MAX_MISSES = 2;

type Same = (oldIndex: number, index: number) => boolean;

/** Keeps the old items in their order, and is undefined if nothing has changed. It takes linear time. */
export function alignByContent(
  oldLength: number,
  length: number,
  same: Same,
): Alignment | undefined {
  const shorter = Math.min(oldLength, length);
  let first = 0;
  while (first < shorter && same(first, first)) first++;
  if (first === length && length === oldLength) return undefined;
  let oldEnd = oldLength;
  let end = length;
  while (first < Math.min(oldEnd, end) && same(oldEnd - 1, end - 1)) {
    oldEnd--;
    end--;
  }
  const from = new Array<number>(length);
  for (let index = 0; index < first; index++) from[index] = index;
  for (let index = end; index < length; index++) from[index] = index - end + oldEnd;
  const alignment = { from, first, end };
  if (!pairInStep(alignment, oldEnd, same)) {
    for (let index = first; index < end; index++) from[index] = index < oldEnd ? index : NEW;
  }
  return alignment;
}

/** Fills in the middle of `from`. False if changing the items where they stand is no worse. */
function pairInStep({ from, first, end }: Alignment, oldEnd: number, same: Same): boolean {
  const inStep = (old: number, index: number): boolean => {
    const run = Math.min(RUN, oldEnd - old, end - index);
    for (let ahead = 0; ahead < run; ahead++) if (!same(old + ahead, index + ahead)) return false;
    return run > 0;
  };
  const reach = RUN + ((oldEnd - first) >> 1);
  // Bounds the search for the whole list, however many edits it has.
  let tries = (MAX_MISSES + 1) * reach;
  let old = first;
  let index = first;
  let edits = 0;
  let misses = 0;
  while (index < end && old < oldEnd) {
    if (!same(old, index)) {
      let removed = 0;
      let added = 0;
      if (!inStep(old + 1, index + 1)) {
        for (let skip = 1; skip <= reach && tries > 0 && removed + added === 0; skip++, tries--) {
          if (inStep(old + skip, index)) removed = skip;
          else if (inStep(old, index + skip)) added = skip;
        }
        if (removed + added === 0 && ++misses === MAX_MISSES) return false;
      }
      edits += removed + added || 1;
      old += removed;
      while (added-- > 0) from[index++] = NEW;
    }
    from[index++] = old++;
  }
  edits += oldEnd - old + end - index;
  from.fill(NEW, index, end);

  let inPlace = Math.abs(oldEnd - end);
  for (let at = first; at < Math.min(oldEnd, end) && inPlace <= edits; at++) {
    if (!same(at, at)) inPlace++;
  }
  return edits < inPlace;
}

/** Pairs the items that have the same key, in any order. Undefined if all keep their places. */
export function alignByKey(
  old: readonly unknown[],
  keys: readonly unknown[],
): number[] | undefined {
  let next = 0;
  while (next < old.length && next < keys.length && old[next] === keys[next]) next++;
  if (next === keys.length && next === old.length) return undefined;
  // Most keep their order, so only those that are passed over need looking up.
  const from = new Array<number>(keys.length);
  const passed = new Map<unknown, number>();
  for (let index = 0; index < next; index++) from[index] = index;
  for (let index = next; index < keys.length; index++) {
    const end = Math.min(old.length, next + RUN);
    let at = next;
    while (at < end && old[at] !== keys[index]) at++;
    from[index] = at < end ? at : NEW;
    if (at === end) continue;
    for (; next < at; next++) passed.set(old[next], next);
    next++;
  }
  for (; next < old.length; next++) passed.set(old[next], next);
  for (let index = 0; index < keys.length && passed.size > 0; index++) {
    if (from[index] !== NEW) continue;
    from[index] = passed.get(keys[index]) ?? NEW;
    passed.delete(keys[index]);
  }
  return from;
}

/** The most of these old items that can stay where they are: a longest rising subsequence. */
export function staying(from: number[]): number[] {
  let rising = 1;
  while (rising < from.length && from[rising - 1] < from[rising]) rising++;
  if (rising >= from.length) return from;
  /** For each length, where the rising subsequence of that length with the least end ends. */
  const ends: number[] = [];
  const previous = new Array<number>(from.length);
  from.forEach((old, index) => {
    let high = ends.length;
    let low = high > 0 && from[ends[high - 1]] < old ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (from[ends[middle]] < old) low = middle + 1;
      else high = middle;
    }
    previous[index] = low > 0 ? ends[low - 1] : NEW;
    ends[low] = index;
  });
  for (let length = ends.length, index = ends.at(-1)!; length > 0; index = previous[index]) {
    ends[--length] = from[index];
  }
  return ends;
}
