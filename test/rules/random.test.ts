import assert from "node:assert/strict";
import { createCipheriv, createHash } from "node:crypto";
import { commitmentTo, keyFrom, seededRandom } from "../../rules/fairness.ts";
import { randomFrom } from "../../rules/random.ts";

const WORDS = 2 ** 32;
const draw = (random, count) => Array.from({ length: count }, () => random.int(WORDS));

describe("the generator", () => {
  it("gives the words of RFC 8439's first test vector (appendix A.1)", () => {
    const random = randomFrom({ key: "00".repeat(32), position: 0 });
    assert.deepEqual(draw(random, 4), [0xade0b876, 0x903df1a0, 0xe56a5d40, 0x28bd8653]);
  });

  it("agrees with OpenSSL's ChaCha20 across blocks, from any stored position", () => {
    const key = createHash("sha256").update("a key").digest();
    const stream = createCipheriv("chacha20", key, Buffer.alloc(16)).update(Buffer.alloc(4 * 400));
    for (const position of [0, 15, 16, 63, 64, 199]) {
      const state = { key: key.toString("hex"), position };
      const expected = Array.from({ length: 200 }, (_, i) =>
        stream.readUInt32LE(4 * (position + i)),
      );
      assert.deepEqual(draw(randomFrom(state), 200), expected);
      assert.equal(state.position, position + 200);
    }
  });

  it("does not favour small numbers in a range that 2^32 is no multiple of", () => {
    // Taking the word modulo this range would put half of the draws in its first third.
    const random = seededRandom("bias");
    const low = Array.from({ length: 6000 }, () => random.int(3 * 2 ** 30)).filter(
      (n) => n < 2 ** 30,
    );
    assert.ok(Math.abs(low.length - 2000) < 150, `${low.length} of 6000`);
  });

  it("shuffles four items into all 24 orders equally often", () => {
    const random = seededRandom("shuffle");
    const counts = new Map();
    for (let round = 0; round < 24_000; round++) {
      const order = random.shuffle([1, 2, 3, 4]).join("");
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    const chiSquared = [...counts.values()].reduce((sum, n) => sum + (n - 1000) ** 2 / 1000, 0);
    assert.equal(counts.size, 24);
    // The 99.9th percentile for 23 degrees of freedom.
    assert.ok(chiSquared < 49.7, String(chiSquared));
  });

  it("names a range that it cannot draw from", () => {
    const random = seededRandom(1);
    for (const below of [0, -1, 1.5, NaN, WORDS + 1]) {
      assert.throws(() => random.int(below), /give a whole number from 1 to 2\^32/);
    }
    assert.throws(() => random.pick([]), /nothing to pick/);
  });
});

describe("a match's key", () => {
  const secret = "ab".repeat(32);

  it("is committed to by the secret's SHA-256", () => {
    assert.equal(commitmentTo(secret), createHash("sha256").update(secret).digest("hex"));
  });

  it("changes with the secret, each salt, their order and where one ends", () => {
    const salts = [[], ["a"], ["b"], ["a", "b"], ["b", "a"], ["ab"], ['a","b']];
    const keys = [...salts.map((each) => keyFrom({ secret }, each)), keyFrom({ secret: "cd" }, [])];
    assert.equal(new Set(keys).size, keys.length);
  });

  it("comes from a chosen seed alone", () => {
    assert.equal(keyFrom({ secret, seed: "1" }, ["a"]), keyFrom({ secret: "", seed: "1" }, []));
    assert.notEqual(keyFrom({ secret, seed: "1" }, []), keyFrom({ secret, seed: "2" }, []));
  });
});
