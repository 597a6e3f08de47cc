import { Metadata, Schema, type ArraySchema, type DefinitionType } from "@colyseus/schema";

/** The most members that an object keeps in fields of its own. A schema has room for 63 fields. */
export const SLOTS = 14;

/** A slot is four fields: a number, what to add to that number, a value as JSON, and a node. */
export const LANES = { number: 0, drift: 1, json: 2, node: 3 } as const;

/** A node has at most one of these fields, given by index. With none, it is the value in slot 0. */
export const FORMS = {
  /** An object whose members are in the slots. */
  $names: 56,
  /** An array of numbers. */
  numbers: 57,
  /** An array of values as JSON. */
  texts: 58,
  /** A long string, in pieces as JSON. */
  pieces: 59,
  /** An array of nodes. */
  items: 60,
  /** An object, as nodes that each have a `key`. */
  members: 61,
} as const;

export const KEY_FIELD = 62;

const SLOT_FIELDS = Array.from({ length: SLOTS }, (_, slot) =>
  ["n", "d", "j", "c"].map((lane) => `${lane}${slot}`),
);

/** Carries any JSON value, as a tree of nodes like itself. docs/protocol.md has the format. */
export class Json extends Schema {
  declare $names?: string;
  declare numbers?: ArraySchema<number>;
  declare texts?: ArraySchema<string>;
  declare pieces?: ArraySchema<string>;
  declare items?: ArraySchema<Json>;
  declare members?: ArraySchema<Json>;
  declare key?: string;
}

const LANE_TYPES: DefinitionType[] = ["number", "int8", "string", Json];

// `schema()` cannot declare a class that holds itself.
Metadata.setFields(Json, {
  ...Object.fromEntries(
    SLOT_FIELDS.flatMap((names) => names.map((name, lane) => [name, LANE_TYPES[lane]])),
  ),
  $names: "string",
  numbers: { array: "number" },
  texts: { array: "string" },
  pieces: { array: "string" },
  items: { array: Json },
  members: { array: Json },
  key: "string",
});

/** The value that a decoded `Json` holds, as a fresh copy. */
export function readJson(node: Json): unknown {
  const { $names, numbers, texts, pieces, items, members } = node;
  if ($names !== undefined) return readRecord(node, $names);
  if (numbers) return numbers.toArray();
  if (texts) return parseAll(texts);
  if (pieces) return parseAll(pieces).join("");
  if (items) return items.toArray().map(readJson);
  if (!members) return readSlot(node, 0);
  return Object.fromEntries(
    members.toArray().map((each) => [JSON.parse(each.key!), readJson(each)]),
  );
}

function parseAll(texts: ArraySchema<string>): unknown[] {
  return JSON.parse(`[${texts.toArray().join()}]`) as unknown[];
}

function readSlot(node: Json, slot: number): unknown {
  const fields = node as unknown as Record<string, unknown>;
  const names = SLOT_FIELDS[slot];
  const number = fields[names[LANES.number]] as number | undefined;
  if (number !== undefined) return number + ((fields[names[LANES.drift]] as number) ?? 0);
  const json = fields[names[LANES.json]] as string | undefined;
  if (json !== undefined) return JSON.parse(json);
  const child = fields[names[LANES.node]] as Json | undefined;
  return child && readJson(child);
}

interface Shape {
  names: string[];
  /** It has each name as its own, so that assigning to "__proto__" in a copy is harmless. */
  blank: Record<string, unknown>;
}

const MAX_SHAPES = 1000;
const shapes = new Map<string, Shape>();

function readRecord(node: Json, text: string): object {
  let shape = shapes.get(text);
  if (!shape) {
    if (shapes.size === MAX_SHAPES) shapes.clear();
    const names = JSON.parse(`[${text}]`) as string[];
    shape = { names, blank: Object.fromEntries(names.map((name) => [name, null])) };
    shapes.set(text, shape);
  }
  const { names, blank } = shape;
  const record = { ...blank };
  for (let slot = 0; slot < names.length; slot++) record[names[slot]] = readSlot(node, slot);
  return record;
}
