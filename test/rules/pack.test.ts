import assert from "node:assert/strict";
import { hashOf } from "../../rules/digest.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { pack, parse, stringify } from "../../rules/pack.ts";

class Purse {
  coins: unknown;
  constructor(coins: unknown) {
    this.coins = coins;
  }
}
const rules: any = {
  classes: [{ of: Purse, save: ({ coins }) => [coins], restore: ([coins]) => new Purse(coins) }],
};

function anyWorld(seed: number) {
  const random = seededRandom("worlds", seed);
  const made: object[] = [];
  const some = (depth: number) => Array.from({ length: random.int(4) }, () => any(depth - 1));
  const keyed = (depth: number) =>
    some(depth).map((each) => [random.pick(["a", "b", "7", "$kept", "__proto__"]), each]);
  function any(depth: number): unknown {
    const simple = [0, -0, 1.5, NaN, Infinity, -Infinity, "", "$kept", true, null, undefined, 7n];
    if (depth === 0 || random.int(4) === 0) return random.pick(simple);
    if (made.length > 0 && random.int(5) === 0) return random.pick(made);
    const value = random.pick<() => object>([
      () => some(depth),
      () => Object.assign(new Array(5), some(depth)),
      () => Object.fromEntries(keyed(depth)),
      () => Object.setPrototypeOf(Object.fromEntries(keyed(depth)), null),
      () => new Map(some(depth).map((each) => [any(depth - 1), each])),
      () => new Set(some(depth)),
      () => new Date(random.int(1e9)),
      () => new Float32Array([random.float(), -0, NaN]),
      () => new BigInt64Array([-5n]),
      () => new Purse(any(depth - 1)),
    ])();
    made.push(value);
    return value;
  }
  return { all: some(5) };
}

describe("a packed world", () => {
  it("comes back the same through JSON, with the same objects in two places", () => {
    for (let seed = 0; seed < 1000; seed++) {
      const world = anyWorld(seed);
      const text = stringify(rules, world);
      const copy = parse(rules, text);
      assert.deepEqual(copy, world, `seed ${seed}`);
      assert.equal(stringify(rules, copy), text, `seed ${seed}`);
      assert.equal(hashOf(rules, copy), hashOf(rules, world), `seed ${seed}`);
    }
  });

  it("may contain itself", () => {
    const world: any = { rooms: new Map() };
    world.rooms.set("hall", { world, doors: new Set([world.rooms]) });
    const copy: any = parse(rules, stringify(rules, world));
    assert.equal(copy.rooms.get("hall").world, copy);
    assert.ok(copy.rooms.get("hall").doors.has(copy.rooms));
  });

  it("is the world itself where that is plain", () => {
    const world = { hands: [[1, 0], []], name: "x", last: null };
    assert.equal(pack(rules, world), world);
  });

  it("names the place of what cannot be kept", () => {
    for (const run of [pack, hashOf]) {
      assert.throws(
        () => run(rules, { hands: [{ score() {} }] }),
        /world\.hands\[0\]\.score is a function/,
      );
      assert.throws(
        () => run({}, { purse: new Purse(1) }),
        /world\.purse is an instance of Purse\. Give the rules classes/,
      );
    }
  });
});

describe("a world's hash", () => {
  const hash = (world) => hashOf(rules, world);

  it("overlooks what honest runs may differ in, and nothing else", () => {
    const card = { rank: 3 };
    assert.equal(
      hash({ a: card, b: card, c: -0, d: undefined }),
      hash({ c: 0, b: { ...card }, a: { ...card } }),
    );
    const unlike = [
      [1, 2],
      [2, 1],
      [[1], 2],
      { a: 1, b: 2 },
      { a: 2, b: 1 },
      new Set([1, 2]),
      new Set([2, 1]),
      [1.5],
      ["1"],
      [1],
      [true],
      [null],
      [],
      {},
    ];
    assert.equal(new Set(unlike.map(hash)).size, unlike.length);
  });
});
