// Any world as JSON data, and back. Plain data packs to itself, so that what is stored stays readable
// and a small change stays small. All else becomes an object with the key `TAG`. This is a stored format.
import { aside } from "./ambient.ts";
import type { KeptClass } from "./contract.ts";

const TAG = "$kept";
/** Where a build puts its modules' frozen objects, on each of its rules. */
const CONSTANTS = Symbol.for("roomwright.constants");

/** What packing needs of the rules. */
export interface Keeping {
  classes?: readonly KeptClass[];
  [CONSTANTS]?: ReadonlySet<object>;
}

interface Tagged {
  [TAG]: string;
  /** Which class, which of the objects met so far, or which of several equal constants. */
  index?: number;
  value?: unknown;
}

type Fields = Record<string, unknown>;
type NumberList = ArrayBufferView & Iterable<number>;

const TYPED: Record<string, new (items: never[]) => NumberList> = Object.fromEntries(
  [
    Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
    Float32Array, Float64Array, BigInt64Array, BigUint64Array,
  ].map((kind) => [kind.name, kind as never]),
); // prettier-ignore

/** Something in a world that would not come back the same. */
export class Unkeepable extends TypeError {}

/** An object that is neither an array nor plain, as its kind and the data that it is made from again. */
export function unwrap(rules: Keeping, value: object): Tagged | undefined {
  const prototype = Object.getPrototypeOf(value) as object | null;
  const index = rules.classes?.findIndex(({ of }) => of.prototype === prototype) ?? -1;
  if (index >= 0) {
    return { [TAG]: "class", index, value: aside("", () => rules.classes![index].save(value)) };
  }
  if (prototype === Map.prototype) return { [TAG]: "Map", value: [...(value as Map<0, 0>)] };
  if (prototype === Set.prototype) return { [TAG]: "Set", value: [...(value as Set<0>)] };
  if (prototype === Date.prototype) return { [TAG]: "Date", value: Number(value) };
  if (prototype === null) return { [TAG]: "bare", value: Object.entries(value) };
  const kind = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  if (!ArrayBuffer.isView(value) || prototype !== TYPED[kind!]?.prototype) return undefined;
  return { [TAG]: kind!, value: Array.from(value as NumberList) };
}

/** The result may share objects with `data`. Throws `Unkeepable`, with a path that begins with `name`. */
export function pack(rules: Keeping, data: unknown, name = "world"): unknown {
  const constants = rules[CONSTANTS];
  const seen = new Map<object, number>();
  /** The instances whose saved data is being packed. None can be restored from itself. */
  const saving: object[] = [];
  const path: (string | number)[] = [];

  function refuse(what: string): never {
    const place = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    throw new Unkeepable(`The world cannot be kept: ${name}${place} ${what}.`);
  }

  function visit(value: unknown): unknown {
    if (typeof value === "object") return value && visitObject(value);
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") {
      if (Object.is(value, -0)) return { [TAG]: "number", value: "-0" };
      return Number.isFinite(value) ? value : { [TAG]: "number", value: String(value) };
    }
    if (typeof value === "bigint") return { [TAG]: "bigint", value: String(value) };
    return value === undefined ? { [TAG]: "undefined" } : refuse(`is a ${typeof value}`);
  }

  function visitAt(key: string | number, value: unknown): unknown {
    if (typeof value === "string" || (Number.isFinite(value) && value !== 0)) return value;
    path.push(key);
    const packed = visit(value);
    path.pop();
    return packed;
  }

  function visitObject(value: object): unknown {
    const index = seen.get(value);
    if (saving.includes(value)) refuse("is the very instance that save() was given");
    if (index !== undefined) return { [TAG]: "same", index };
    seen.set(value, seen.size);
    const constant = constants?.has(value) && tagsOf(rules).get(value);
    if (constant) return constant;
    const prototype = Object.getPrototypeOf(value) as object | null;
    if (prototype === Array.prototype) return visitItems(value as unknown[]);
    if (prototype === Object.prototype) {
      if (TAG in value || Object.hasOwn(value, "__proto__")) {
        return { [TAG]: "object", value: visit(Object.entries(value)) };
      }
      return visitFields(value as Fields);
    }
    const tagged = unwrap(rules, value);
    if (!tagged) {
      const kind = prototype!.constructor.name;
      refuse(`is an instance of ${kind}. Give the rules classes: [{ of: ${kind}, save, restore }]`);
    }
    if (tagged[TAG] === "class") saving.push(value);
    tagged.value = visit(tagged.value);
    if (tagged[TAG] === "class") saving.pop();
    return tagged;
  }

  function visitItems(items: unknown[]): unknown[] {
    let copy = items;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      const isHole = item === undefined && !(index in items);
      const packed = isHole ? { [TAG]: "hole" } : visitAt(index, item);
      if (packed === item) continue;
      if (copy === items) copy = [...items];
      copy[index] = packed;
    }
    return copy;
  }

  function visitFields(fields: Fields): Fields {
    let copy = fields;
    for (const key in fields) {
      const item = fields[key];
      const packed = visitAt(key, item);
      if (packed === item) continue;
      if (copy === fields) copy = { ...fields };
      copy[key] = packed;
    }
    return copy;
  }

  return visit(data);
}

/** The result shares nothing with `packed`. */
export function unpack(rules: Keeping, packed: unknown): unknown {
  const made: unknown[] = [];

  function visit(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      const items = value.slice();
      made.push(items);
      for (let index = 0; index < items.length; index++) {
        if (typeof items[index] !== "object") continue;
        // oxlint-disable-next-line typescript/no-array-delete
        if ((items[index] as Tagged | null)?.[TAG] === "hole") delete items[index];
        else items[index] = visit(items[index]);
      }
      return items;
    }
    if (TAG in value) return visitTagged(value as Tagged);
    const fields: Fields = { ...value };
    made.push(fields);
    for (const key in fields) if (typeof fields[key] === "object") fields[key] = visit(fields[key]);
    return fields;
  }

  function visitTagged({ [TAG]: kind, index = 0, value }: Tagged): unknown {
    if (kind === "undefined") return undefined;
    if (kind === "number") return Number(value);
    if (kind === "bigint") return BigInt(value as string);
    if (kind === "same") return made[index];
    // A container is numbered before its contents, which may lead back to it.
    const place = made.push(emptyOf(kind)) - 1;
    if (kind === "constant") return (made[place] = constantOf(rules, value as string, index));
    const [target, data] = [made[place], visit(value) as [never, never][]];
    if (target instanceof Set) for (const item of data) target.add(item);
    else if (target instanceof Map) for (const [key, item] of data) target.set(key, item);
    else if (target) {
      Object.defineProperties(target, Object.getOwnPropertyDescriptors(Object.fromEntries(data)));
    } else made[place] = rebuilt(kind, index, data);
    return made[place];
  }

  function rebuilt(kind: string, index: number, data: unknown): unknown {
    if (kind === "Date") return new Date(data as number);
    if (kind !== "class") return new TYPED[kind](data as never[]);
    const kept = rules.classes?.[index];
    if (!kept) throw new TypeError(`The world needs classes[${index}], which the rules lack.`);
    return aside("", () => kept.restore(data));
  }

  return visit(packed);
}

function emptyOf(kind: string): object | undefined {
  if (kind === "Map") return new Map();
  if (kind === "Set") return new Set();
  return kind === "object" ? {} : kind === "bare" ? (Object.create(null) as object) : undefined;
}

/** Before 2.0 a world could hold anything, and a copy lost what JSON loses. */
export function stringify(rules: Keeping, world: unknown, legacy = false): string {
  try {
    return JSON.stringify(pack(rules, world));
  } catch (error) {
    if (legacy && error instanceof Unkeepable) return JSON.stringify(world);
    throw error;
  }
}

export function parse(rules: Keeping, text: string): unknown {
  const packed: unknown = JSON.parse(text);
  return text.includes(TAG) ? unpack(rules, packed) : packed;
}

// A constant of the game's modules is named by its contents, which hold in any build of the same game.
// So `hand.includes(ACE)` stays true, and in a build without that ace it is a copy.

interface Catalogue {
  tags: Map<object, Tagged>;
  byText: Map<string, object[]>;
}

const catalogues = new WeakMap<object, Catalogue>();

function catalogueOf({ classes }: Keeping, constants: ReadonlySet<object>): Catalogue {
  let catalogue = catalogues.get(constants);
  if (catalogue) return catalogue;
  catalogues.set(constants, (catalogue = { tags: new Map(), byText: new Map() }));
  for (const constant of constants) {
    try {
      const value = stringify({ classes }, constant);
      const equals = catalogue.byText.get(value) ?? [];
      catalogue.byText.set(value, equals);
      catalogue.tags.set(constant, { [TAG]: "constant", index: equals.push(constant) - 1, value });
    } catch {
      // One that holds a function is refused when a world is found to hold it.
    }
  }
  return catalogue;
}

function tagsOf(rules: Keeping): Catalogue["tags"] {
  return catalogueOf(rules, rules[CONSTANTS]!).tags;
}

function constantOf(rules: Keeping, text: string, index: number): unknown {
  const constants = rules[CONSTANTS];
  return (
    (constants && catalogueOf(rules, constants).byText.get(text)?.[index]) ?? parse(rules, text)
  );
}
