import assert from "node:assert/strict";
import { alignByContent } from "../../rooms/wire/align.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { TooLarge } from "../../schema/misfit.ts";
import { read } from "../kit/manual.ts";
import { audience } from "./audience.ts";

/** The bytes of the patch that takes a client from one view to the next. */
function costOf(before: unknown, after: unknown) {
  const room = audience();
  const client = room.join(0);
  room.show(before);
  client.frames.length = 0;
  room.show(after);
  assert.deepEqual(client.view().shared, after);
  return Buffer.concat(client.frames).length;
}

const filled = <Item>(length: number, item: (index: number) => Item) =>
  Array.from({ length }, (_, index) => item(index));

describe("a view without a schema", () => {
  const boards = {
    "a flat array": (cell) => filled(400, (at) => (at === 333 ? cell : 0)),
    "rows with nulls": (cell) =>
      filled(20, (y) => filled(20, (x) => (cell && x === 7 && y === 9 ? "white" : null))),
    "a new object": (cell) =>
      filled(400, (at) => (cell && at === 333 ? { seat: 1, piece: "rook" } : null)),
    "large objects": (cell) =>
      filled(400, (at) => ({ terrain: "forest", height: at, owner: at === 333 ? cell : 0 })),
    "an object by place": (cell) =>
      Object.fromEntries(filled(400, (at) => [`${at % 20},${at}`, at === 333 ? cell : 0])),
    "one string": (cell) => filled(400, (at) => (at === 333 ? cell : 0)).join(""),
  };
  for (const [name, boardOf] of Object.entries(boards)) {
    it(`patches one cell of 400 and the turn in at most 45 bytes: ${name}`, () => {
      const bytes = costOf({ board: boardOf(0), turn: 0 }, { board: boardOf(1), turn: 1 });
      assert.ok(bytes <= 45, `${bytes} bytes`);
    });
  }

  const random = seededRandom("lists");
  const lists = {
    "dice rolls": filled(2000, () => 1 + random.int(6)),
    "chat lines": filled(1200, (id) => ({ id, text: `line number ${id}`, by: id % 3 })),
  };
  for (const [name, list] of Object.entries<unknown[]>(lists)) {
    it(`sends only the items that enter or leave a long list of ${name}`, () => {
      const item = list[77];
      const edits = [0, 1000, list.length - 1].flatMap((at) => [
        list.toSpliced(at, 1),
        list.toSpliced(at, 0, item),
      ]);
      const several = [[...list.slice(1), item], list.toSpliced(1100, 1).toSpliced(100, 1)];
      for (const after of [...edits, ...several]) {
        const bytes = costOf({ list }, { list: after });
        assert.ok(bytes <= 120, `${bytes} bytes`);
      }
    });
  }

  it("sends nothing for a view that is as it was", () => {
    assert.equal(costOf(lists, structuredClone(lists)), 0);
  });

  it("sees a change that the rules made in place", () => {
    const room = audience();
    const client = room.join(0);
    const world = { small: [1], long: filled(50, () => ({ x: 0 })) };
    room.show(world);
    world.small.push(2);
    world.long[3].x++;
    room.show(world);
    assert.deepEqual(client.view().shared, world);
  });

  it("is refused with the path of what is not JSON, and clients keep the last good one", () => {
    const room = audience();
    const client = room.join(0);
    room.show({ turn: 0, rows: [[], [{}]] });
    const loop: unknown[] = [];
    loop.push(loop);
    for (const [value, words] of [
      [NaN, " is NaN"],
      [undefined, " is undefined"],
      [1n, " is a bigint"],
      [new Set([1]), " is an instance of Set"],
      [new Date(0), " is an instance of Date"],
      [{ f() {} }, ".f is a function"],
      [loop, "[0] contains itself"],
    ]) {
      assert.throws(() => room.show({ turn: 1, rows: [[], [value]] }), {
        name: "Misfit",
        message: `shared.rows[1][0]${words as string}, which JSON cannot carry`,
      });
    }
    room.show({ turn: 0, rows: [[], [{}]] });
    assert.equal(client.frames.length, 1);
    assert.throws(() => room.show({}, { 0: { seen: new Map() } }), /^Misfit: own\.seen is an/);
  });

  it("is refused past 250,000 characters, and clients keep the last good one", () => {
    const room = audience();
    const client = room.join(0);
    const longest = "x".repeat(249_998);
    const nearLimit = [124_000, 126_000].map((n) => (room.show("x".repeat(n)), room.isNearLimit()));
    assert.deepEqual(nearLimit, [false, true]);
    assert.throws(() => room.check(`${longest}x`), TooLarge);
    room.show(longest);
    assert.throws(() => room.show(`${longest}x`), /shared takes 250001 characters as JSON/);
    assert.throws(() => room.show({ [longest]: 1 }), /may take 250000/);
    room.show(longest);
    assert.equal(client.view().shared, longest);
  });

  it("searches a list that has all changed in time that follows its length", () => {
    let comparisons = 0;
    alignByContent(128, 128, () => (comparisons++, false));
    assert.ok(comparisons < 16 * 128, `${comparisons} comparisons`);
  });

  it("sends a stroke in at most twice its JSON, however large the picture", () => {
    const room = audience();
    const client = room.join(0);
    const ink: unknown[] = [];
    room.show({ ink });
    for (let count = 0; count < 600; count++) {
      const points = filled(random.pick([2, 8, 100]), () => random.int(1000));
      ink.push({ color: count % 8, points });
      room.show({ ink });
      assert.ok(client.frames.at(-1)!.length <= 2 * JSON.stringify(ink.at(-1)).length);
    }
    assert.deepEqual(client.view().shared, { ink });
  });

  it("follows things by their id as they move, change places, come and go", () => {
    const things = filled(60, (id) => ({ kind: "mote", x: 1000 + 70 * id, y: 5000 - id, id }));
    const moved = things.map((thing) => ({ ...thing, x: thing.x + 2, y: thing.y - 3 }));
    const after = [moved[50], ...moved.slice(1, 50), ...moved.slice(51), { ...moved[0], id: 99 }];
    const bytes = costOf({ things }, { things: after });
    assert.ok(bytes <= 8 * things.length, `${bytes} bytes`);
  });

  it("does not send a large member again when its object gains a key", () => {
    assert.ok(costOf({ turn: 0, ...lists }, { winner: 1, turn: 0, ...lists }) <= 120);
  });

  describe("that is large", () => {
    const units = (count: number) => filled(count, (id) => ({ id, x: 7 * id, name: '"😀\ud800' }));

    it("arrives exactly as it grows and shrinks", () => {
      const room = audience();
      const client = room.join(0);
      for (const count of [1249, 5000, 625, 3000, 0]) {
        room.show(units(count), { 0: units(count) });
        assert.deepEqual(client.view(), { shared: units(count), own: units(count) });
      }
    });

    it("sends one change in 2,000 items in at most 40 bytes", () => {
      for (const items of [units(2000), units(2000).map(({ x, name }) => ({ x, name }))]) {
        const after = items.with(1500, { ...items[1500], x: 123_456.789 });
        assert.ok(costOf({ items }, { items: after }) <= 40);
      }
    });

    for (const [name, list] of Object.entries<unknown[]>({
      objects: units(5000),
      "dice rolls": filled(50_000, () => 1 + random.int(6)),
      "a board that is nearly empty": filled(50_000, () => (random.int(100) ? 0 : random.int(9))),
    })) {
      it(`sends little more than the place of a change: ${name}`, () => {
        assert.equal(costOf(list, structuredClone(list)), 0);
        for (const after of [list.with(2500, 123_456), list.toSpliced(4000, 0, list[7]).slice(1)]) {
          const bytes = costOf(list, after);
          assert.ok(bytes <= 150, `${bytes} bytes`);
        }
      });
    }
  });

  it("is read by the manual's code for other clients", () => {
    const [, code] = /```js\n(function read[^]*?)```/.exec(read("docs/protocol.md"))!;
    // oxlint-disable-next-line no-implied-eval
    const readByHand = new Function(`${code}; return read`)();
    const room = audience();
    const client = room.join(0);
    const view = { "": null, 'a":\n': [[1], lists["chat lines"][0]], text: "😀 \\".repeat(40) };
    room.show(view);
    assert.deepEqual(readByHand(client.state.shared), view);
    assert.equal(readByHand(client.state.own.get("0")), undefined);
    room.show(lists);
    assert.deepEqual(readByHand(client.state.shared), lists);
    for (const x of [1000, 990]) room.show({ x, words: ["a", true], more: {} });
    assert.deepEqual(readByHand(client.state.shared), { x: 990, words: ["a", true], more: {} });
  });
});
