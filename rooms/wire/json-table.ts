// A long list of flat objects that all have the same names, as the things in sight mostly are. Its
// items are kept in rows, side by side, since a node for each would lie all over the memory, and
// fetching those takes several times as long as comparing them. Clients see no difference.
import { FORMS } from "../../schema/json.ts";
import { alignByKey, NEW } from "./align.ts";
import { change, releaseId, takeId } from "./draft.ts";
import { moveItems } from "./json-list.ts";
import {
  blanks,
  isPlainObject,
  isSimple,
  itemsOf,
  rowOf,
  writeKey,
  writeNode,
  writeSimple,
  type Node,
  type Table,
} from "./json-node.ts";

const LEAST_ROWS = 8;

/** Keeps a list's items as a table from now on, if they make one. */
export function tabulate(list: Node): void {
  const rows = list.values as Node[];
  if (rows.length < LEAST_ROWS) return;
  const [{ names }] = rows;
  const fits = (row: Node): boolean =>
    row.form === FORMS.$names &&
    row.names.length === names.length &&
    row.names.every((name, slot) => name === names[slot] && isSimple(row.values[slot]));
  if (!rows.every(fits)) return;
  change(list, "table", {
    names,
    keys: rows.map(({ key }) => key),
    ids: rows.map(({ id }) => id),
    values: cellsOf(rows, names, ({ values }, slot) => values[slot]),
    bases: cellsOf(rows, names, ({ bases }, slot) => bases?.[slot]),
  });
  change(list, "values", []);
}

/** Gives each item a node of its own again. */
export function untabulate(list: Node): void {
  change(list, "values", itemsOf(list));
  change(list, "table", undefined);
}

/** False, having done nothing, if some item does not fit the list's table. */
export function patchTable(list: Node, items: readonly unknown[], keys: unknown[]): boolean {
  const old = list.table!;
  const { names } = old;
  const values = valuesOf(items, names);
  if (!values) return false;
  const from = alignByKey(old.keys, keys);
  const ids = from ? realign(list, from) : old.ids;
  const bases = blanks(values.length) as Table["bases"];
  const table = { names, keys, ids, values, bases };
  let isEdited = false;
  for (let row = 0; row < ids.length; row++) {
    const source = from ? from[row] : row;
    if (source === NEW) {
      const node = rowOf(table, row, list.depth + 1);
      if (list.form === FORMS.members) writeKey(node);
      writeNode(node);
      continue;
    }
    let at = row * names.length;
    let was = source * names.length;
    for (let slot = 0; slot < names.length; slot++, at++, was++) {
      const held = old.values[was];
      const base = old.bases[was];
      const isKept = isSame(held, values[at]);
      bases[at] = isKept ? base : writeSimple(ids[row], slot, held, base, values[at]);
      isEdited ||= !isKept;
    }
  }
  if (from || isEdited) change(list, "table", table);
  if (isEdited && !list.edited) change(list, "edited", true);
  return true;
}

/** V8 compares numbers in place only where it has seen nothing else. */
function isSame(one: unknown, other: unknown): boolean {
  return typeof one === "number" && typeof other === "number" ? one === other : one === other;
}

/** Row after row. Undefined unless each item has just these names, and simple values. */
function valuesOf(items: readonly unknown[], names: readonly string[]): unknown[] | undefined {
  const values = blanks(items.length * names.length);
  let at = 0;
  for (const item of items) {
    if (!isPlainObject(item)) return undefined;
    let slot = 0;
    for (const name in item) {
      const value = item[name];
      if (value === undefined) continue;
      if (name !== names[slot++] || !isSimple(value)) return undefined;
      values[at++] = value;
    }
    if (slot < names.length) return undefined;
  }
  return values;
}

/** Has clients put the rows into their new order, and gives the rows' ids. */
function realign({ table, list }: Node, from: readonly number[]): number[] {
  const old = table!.ids;
  const ids = from.map((source) => (source === NEW ? takeId() : old[source]));
  // A node in a list travels as its id.
  const numbers = { form: FORMS.numbers, list, values: old };
  for (const gone of moveItems(numbers, from, ids)) releaseId(old[gone]);
  return ids;
}

function cellsOf<Cell>(
  rows: readonly Node[],
  { length }: readonly string[],
  read: (row: Node, slot: number) => Cell,
): Cell[] {
  const cells = blanks(rows.length * length) as Cell[];
  for (let at = 0; at < cells.length; at++)
    cells[at] = read(rows[Math.floor(at / length)], at % length);
  return cells;
}
