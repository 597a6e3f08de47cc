// Tiny games for the framework's own tests.
import { schema, t } from "@colyseus/schema";
import { z } from "zod";
import { defineGame } from "../../match/game.ts";
import { turnRules } from "../../rules/contract.ts";

const PLACES = ["none", "setup", "refuse", "play", "timeout", "next", "shared", "bot"] as const;

function fail(world: { fault: string; total: number }, place: string) {
  if (world.fault === place && world.total >= 2) throw new Error(`planted in ${place}`);
}

/** Two seats take turns to add 1 to 3. Whoever reaches the goal wins. A late seat adds 1. */
export const race = defineGame({
  name: "race",
  rules: turnRules({
    options: z.object({
      goal: z.int().min(1).default(10),
      ms: z.int().min(0).default(0),
      /** Where the game's code throws, once the total is 2. */
      fault: z.enum(PLACES).default("none"),
    }),
    seats: 2,
    move: z.object({ add: z.int() }),
    setup(options) {
      if (options.fault === "setup") throw new Error("planted in setup");
      return { ...options, total: 0, turn: 0 };
    },
    shared(world) {
      fail(world, "shared");
      return { total: world.total, fault: world.fault };
    },
    moves: () => [{ add: 1 }, { add: 2 }, { add: 3 }],
    refuse({ shared }, _seat, { add }) {
      fail(shared, "refuse");
      return add >= 1 && add <= 3 ? undefined : "Add 1, 2 or 3.";
    },
    play(world, seat, { add }, match) {
      world.total += add;
      world.turn = 1 - seat;
      match.emit({ type: "added" }, seat);
      fail(world, "play");
    },
    timeout(world, seat) {
      world.total += 1;
      world.turn = 1 - seat;
      fail(world, "timeout");
    },
    next(world) {
      fail(world, "next");
      if (world.total >= world.goal) return { winners: [1 - world.turn], reason: "goal" };
      return { wait: [world.turn], ms: world.ms || undefined };
    },
  }),
  pace: ({ ms }) => (ms === 0 ? undefined : ms < 3_600_000 ? "live" : "slow"),
  bot: {
    paceMs: 0,
    move({ shared }) {
      fail(shared, "bot");
      return { add: 1 };
    },
  },
  schema: { shared: schema({ total: t.uint32(), fault: t.string() }, "Race") },
});

const Item = schema({ size: t.int16(), tags: t.array("string") }, "Item");

/**
 * Anyone may join or stir at any time. Each stir makes random changes to every kind of collection,
 * and moves numbers between the hands and the table.
 */
export const jumble = defineGame({
  name: "jumble",
  rules: turnRules({
    options: z.object({ stirs: z.int().default(1_000_000), padding: z.int().default(0) }),
    seats: () => ({ min: 1, max: 4 }),
    move: z.object({ changes: z.int().min(1).max(20) }),
    setup: (options) => ({
      ...options,
      table: [] as number[],
      items: [] as { size: number; tags: string[] }[],
      named: {} as Record<string, { size: number; tags: string[] }>,
      note: "",
      hands: [] as { cards: number[]; marks: Record<string, number> }[],
    }),
    join(world, seat, { random }) {
      world.hands[seat] = { cards: [random.int(200)], marks: {} };
    },
    leave(world, seat) {
      world.table.push(...world.hands[seat].cards.splice(0));
    },
    shared: ({ table, items, named, note, stirs }) => ({ table, items, named, note, stirs }),
    own: (world, seat) => world.hands[seat],
    spectator: (world) => ({ cards: world.hands.flatMap(({ cards }) => cards), marks: {} }),
    moves: () => [{ changes: 1 }, { changes: 5 }, { changes: 20 }],
    unlisted: () => true,
    play(world, seat, { changes }, { random }) {
      const hand = world.hands[seat];
      const place = (list: unknown[]) => random.int(list.length + 1);
      const key = () => random.pick(["a", "b", "c", "d"]);
      const item = () => ({ size: random.int(600) - 300, tags: [key()] });
      const stirs = [
        () => hand.cards.splice(place(hand.cards), 0, random.int(200)),
        () => hand.cards.unshift(...world.table.splice(place(world.table), 2)),
        () => world.table.unshift(...hand.cards.splice(place(hand.cards), 2)),
        () => random.shuffle(hand.cards),
        () => (world.table = random.int(3) ? world.table.reverse() : []),
        () => (hand.marks[key()] = random.int(200)),
        () => delete hand.marks[key()],
        () => world.items.splice(place(world.items), 0, item(), item()),
        () => world.items.splice(place(world.items), random.int(4)),
        () => world.items[place(world.items)]?.tags.splice(0, random.int(2), key()),
        () => (world.named[key()] = item()),
        () => world.named[key()]?.tags.pop(),
        () => delete world.named[key()],
      ];
      for (let change = 0; change < changes; change++) random.pick(stirs)();
      world.note = key().repeat(world.padding) + world.stirs--;
    },
    next: (world) => (world.stirs > 0 ? { wait: "anyone" } : { winners: [] }),
  }),
  spectators: { live: true },
  schema: {
    shared: schema(
      {
        table: t.array("uint8"),
        items: t.array(Item),
        named: t.map(Item),
        note: t.string(),
        stirs: t.uint32(),
      },
      "Jumble",
    ),
    own: schema({ cards: t.array("uint8"), marks: t.map("uint8") }, "Hand"),
  },
});
