import assert from "node:assert/strict";
import { schema, t } from "@colyseus/schema";
import { seededRandom } from "../../rules/fairness.ts";
import type { Random } from "../../rules/random.ts";
import { Json } from "../../schema/json.ts";
import { audience } from "./audience.ts";

const RUNS = Number(process.env.RUNS ?? 25);
const KEYS = [
  ...Object.getOwnPropertyNames(Object.prototype),
  "",
  "0",
  "1",
  "-1",
  "length",
  "toJSON",
  "$names",
  "id",
  "a",
  "b",
  '":',
  "\\",
  "\0",
  "é😀",
  "\ufeff",
];
const PRIMITIVES = {
  uint8: [0, 1, 213, 255],
  int32: [0, -1, 2 ** 31 - 1],
  float64: [0, 0.1, -1e300],
  boolean: [true, false],
  string: ["", "a", "😀".repeat(40), "x".repeat(300)],
};

/** A type, and how to make its next value out of the last. */
interface Kind {
  type: any;
  next(last: any): unknown;
}

function nextList(random: Random, last: unknown, item: (last: unknown) => unknown): unknown[] {
  const list = Array.isArray(last) && random.int(8) > 0 ? [...last] : [];
  for (let edits = random.int(5); edits > 0; edits--) {
    const at = random.int(list.length + 1);
    const edit = random.int(8);
    if (edit < 4 || at === list.length) list.splice(at, 0, item(undefined));
    else if (edit < 6) list[at] = item(list[at]);
    else if (edit < 7) list.splice(at, 1 + random.int(3));
    else list.reverse();
  }
  return list;
}

function nextRecord(random: Random, last: any, item: (last: unknown) => unknown, keys = KEYS) {
  const entry = (old: any) => [old?.[0] ?? random.pick(keys), item(old?.[1])];
  return Object.fromEntries(nextList(random, Object.entries(last ?? {}), entry) as []);
}

function nextJson(random: Random, last: any, depth = 3): unknown {
  const item = (old: unknown) => nextJson(random, old, depth - 1);
  const kept = typeof last === "object" && last !== null && random.int(6) > 0;
  const choice = kept ? +Array.isArray(last) : depth > 0 ? random.int(4) : 2 + random.int(2);
  if (choice === 0)
    return nextRecord(random, kept ? last : {}, item, [...KEYS, "\ud800", "\udc00"]);
  if (choice === 1) return nextList(random, last, item);
  if (typeof last === "string" && choice === 2)
    return last.slice(random.int(30)) + '"\\😀'.repeat(9);
  if (typeof last === "number" && random.int(4) > 0) return last + random.int(161) - 80;
  return random.pick([null, "\ud83d", 2 ** 53 - 9, ...Object.values(PRIMITIVES).flat()]);
}

/** Lists and objects of the sizes and kinds that take each of the other forms. */
function crowdKind(random: Random): Kind {
  const often = (next: (last: any) => unknown) => (last: unknown) => next(next(next(last)));
  const near = (last: any) => (last ?? 5000) + random.int(161) - 80;
  const thing = (last: any) => ({
    id: last?.id ?? random.int(30),
    x: near(last?.x),
    ...(random.int(3) === 0 && { rest: nextJson(random, last?.rest, 1) }),
  });
  // Long lists of these are kept as tables, until one of them grows a part.
  const flat = (last: any) => ({
    id: last?.id ?? random.int(1000),
    x: near(last?.x),
    y: random.int(4) > 0 ? near(+last?.y || 0) : random.pick([0.5, null, "far", true]),
    ...(random.int(150) === 0 && { rest: random.pick([1, [2]]) }),
  });
  const crowd = (last: unknown) => {
    const list = nextList(random, last, flat).map((each) => (random.int(2) ? each : flat(each)));
    while (list.length > 0 && list.length < 10) list.push(flat(undefined));
    return list;
  };
  const parts = {
    rows: crowd,
    nested: (last) => [{ rows: crowd(last?.[0].rows) }],
    byId: (last) => Object.fromEntries(crowd(Object.values(last ?? {})).map((a: any) => [a.id, a])),
    dice: often((last) => nextList(random, last, () => random.int(2))),
    words: often((last) => nextList(random, last, () => random.pick(["a", "\ud83d", true, 1]))),
    things: often((last) => nextList(random, last, thing)),
    log: (last) => [...(last ?? []).slice(random.int(2)), [[random.int(3)]], { a: { b: 1 } }],
    wide: (last) =>
      Object.fromEntries(KEYS.slice(random.int(18)).map((k) => [k, thing(last?.[k])])),
  };
  return {
    type: Json,
    next: (last) =>
      Object.fromEntries(Object.entries(parts).map(([name, next]) => [name, next(last?.[name])])),
  };
}

function jsonKind(random: Random): Kind {
  return { type: Json, next: (last) => nextJson(random, last) };
}

function itemKind(random: Random, depth: number): Kind {
  if (depth > 0 && random.int(2) === 0) return objectKind(random, depth - 1);
  const type = random.pick(Object.keys(PRIMITIVES));
  return { type, next: () => random.pick(PRIMITIVES[type]) };
}

function fieldKind(random: Random, depth: number): Kind {
  const { type, next } = itemKind(random, depth);
  const field = random.pick<Kind>([
    { type: typeof type === "string" ? t[type]() : t.ref(type), next },
    { type: t.array(type), next: (last) => nextList(random, last, next) },
    { type: t.map(type), next: (last) => nextRecord(random, last, next) },
  ]);
  if (random.int(2) === 0) return field;
  return {
    type: field.type.optional(),
    next: (last) => (random.int(4) === 0 ? undefined : field.next(last)),
  };
}

function objectKind(random: Random, depth = 1 + random.int(2)): Kind {
  const fields = ["a", "b", "c"].slice(random.int(3)).map((name) => ({
    name,
    ...fieldKind(random, depth),
  }));
  return {
    type: schema(Object.fromEntries(fields.map(({ name, type }) => [name, type]))),
    next: (last) =>
      Object.fromEntries(
        fields
          .map(({ name, next }) => [
            name,
            last && random.int(3) === 0 ? last[name] : next(last?.[name]),
          ])
          .filter(([, value]) => value !== undefined),
      ),
  };
}

/** Clients come and go while the views change. The secrets of seat 1 follow from `secret` alone. */
function play(kindOf: (random: Random) => Kind, seed: number, secret = 0) {
  const random = seededRandom("views", seed);
  const secrets = seededRandom("secrets", seed, secret);
  let source = random;
  const own = kindOf({ int: (n) => source.int(n), pick: (all) => source.pick(all) } as Random);
  const shared = kindOf(random);
  const room = audience({ shared: shared.type, own: own.type });
  const clients = [room.join(0, true), room.join(1)];
  const everyone = [...clients];
  let world: any = { own: {} };
  for (let patch = 0; patch < 12; patch++) {
    source = random;
    const mine = { 0: own.next(world.own[0]), spectator: own.next(world.own.spectator) };
    source = secrets;
    world = { shared: shared.next(world.shared), own: { ...mine, 1: own.next(world.own[1]) } };
    if (random.int(5) === 0) clients.shift()?.leave();
    if (random.int(3) === 0) {
      clients.push(room.join(random.pick([0, 1, "spectator"] as const), random.int(2) === 0));
      everyone.push(clients.at(-1)!);
    }
    // Neither a view that is only checked nor one that is refused leaves a trace.
    room.check(shared.next(world.shared), world.own);
    if (kindOf !== objectKind) assert.throws(() => room.show({ ...(world.shared as {}), z: NaN }));
    room.show(world.shared, world.own);
    for (const { viewer, view, state, structures } of clients) {
      const expected = { shared: world.shared, own: world.own[viewer] };
      assert.deepEqual(view(), expected, `seed ${seed}, patch ${patch}`);
      assert.deepEqual(room.read(viewer), expected);
      // What has left the view has left the decoder too.
      assert.equal(structures(), room.count(viewer));
      if (kindOf !== objectKind) assert.equal(JSON.stringify(view()), JSON.stringify(expected));
      assert.deepEqual([...state.own.keys()], [String(viewer)]);
    }
  }
  return everyone.filter(({ viewer }) => viewer !== 1).map(({ frames }) => frames);
}

describe("any sequence of views", () => {
  const complaints: unknown[] = [];
  const { warn, error } = console;
  beforeEach(() => void (console.warn = console.error = (...parts) => complaints.push(parts)));
  afterEach(() => {
    Object.assign(console, { warn, error });
    assert.deepEqual(complaints.splice(0), []);
  });

  for (const [name, kindOf] of [
    ["any schema", objectKind],
    ["no schema", jsonKind],
    ["no schema and long lists", crowdKind],
  ] as const) {
    it(`reaches every client exactly, with ${name}`, () => {
      for (let seed = 0; seed < RUNS; seed++) play(kindOf, seed);
    });

    it(`sends the others the same bytes whatever one seat's view holds, with ${name}`, () => {
      for (let seed = 0; seed < RUNS / 5; seed++) {
        assert.deepEqual(play(kindOf, seed, 1), play(kindOf, seed, 2), `seed ${seed}`);
      }
    });
  }
});
