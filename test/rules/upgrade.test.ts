import assert from "node:assert/strict";
import { z } from "zod";
import { turnRules } from "../../rules/index.ts";
import { Machine } from "../../rules/machine.ts";

class Cat {}
class Dog {}
class Kitten {}

const keeping = (...kinds) =>
  turnRules({
    seats: 1,
    classes: kinds.map((of) => ({ of, save: () => 0, restore: () => new of() })),
    move: z.object({}),
    setup: () => ({ pet: new kinds[0]() }),
    shared: () => ({}),
    play() {},
    next: () => ({ wait: [0] }),
    upgrade() {},
  });

function upgradeTo(...kinds) {
  const header = { game: "pets", version: 1, options: {}, secret: "0".repeat(64), semantics: 2 };
  const builds = new Map([["new", keeping(...kinds)]]);
  const machine = new Machine(keeping(Cat), header, undefined, builds);
  machine.apply({ type: "join", player: "ann", name: "Ann", at: 0 });
  machine.apply({ type: "start", at: 0 });
  const refusal = machine.apply({ type: "upgrade", build: "new", at: 0 });
  return [(machine.state.world as any).pet.constructor, refusal?.message];
}

describe("an upgrade of rules with classes", () => {
  it("keeps each instance of a class that is renamed, or followed by a new one", () => {
    assert.deepEqual(upgradeTo(Kitten), [Kitten, undefined]);
    assert.deepEqual(upgradeTo(Cat, Dog), [Cat, undefined]);
  });

  it("is refused if it would restore an instance as one of another class", () => {
    const why = "Cat has another place in classes. Add new ones at the end";
    assert.deepEqual(upgradeTo(Dog, Cat), [Cat, why]);
  });
});
