// One small game in each kind of rules, with and without undo and a schema.
import { defineGame, flowRules, schema, t, tickRules, turnRules, z, type Game } from "roomwright";

interface Yard {
  moves: number;
  /** About 35 characters each, as JSON. */
  crates: { id: number; x: number; y: number; load: number }[];
}

const Crate = schema({ id: t.uint16(), x: t.uint16(), y: t.uint16(), load: t.int32() }, "Crate");
const declared = { shared: schema({ moves: t.uint32(), crates: t.array(Crate) }, "Yard") };

const options = z.object({
  crates: z.int().min(1).max(50_000).default(200),
  /** How many of them are in the view. */
  shown: z.int().min(0).default(50_000),
  /** How many questions a round has. */
  round: z.int().min(1).default(1),
});
type Options = z.infer<typeof options>;

const common = {
  seats: 2,
  options,
  secrets: false as const,
  setup: ({ crates, shown, round }: Options) => ({
    moves: 0,
    shown,
    round,
    crates: Array.from({ length: crates }, (_, id) => ({ id, x: id % 97, y: id % 89, load: 100 })),
  }),
  shared: ({ moves, crates, shown }: Yard & { shown: number; round: number }): Yard => ({
    moves,
    crates: crates.slice(0, shown),
  }),
};

function unload(yard: Yard, amount: number): void {
  yard.crates[(7 * yard.moves++) % yard.crates.length].load -= amount;
}

const AN_HOUR = 3_600_000;

function turns(undo: true | undefined): object {
  return turnRules({
    ...common,
    undo,
    move: z.object({ answer: z.int() }),
    moves: () => [{ answer: 1 }, { answer: 2 }],
    play: (yard, _seat, { answer }) => unload(yard, answer),
    next: ({ moves }) => ({ wait: [moves % 2], ms: AN_HOUR }),
  });
}

function flow(undo: true | undefined): object {
  return flowRules({
    ...common,
    undo,
    *round(yard, match) {
      do {
        unload(yard, yield* match.ask(yard.moves % 2, "take", { choices: () => [1, 2] }));
      } while (yard.moves % yard.round > 0);
    },
  });
}

const ticks = tickRules({
  ...common,
  input: z.object({ push: z.boolean() }),
  step(yard) {
    yard.moves++;
    for (const crate of yard.crates) crate.x = (crate.x + 1) % 1000;
  },
});

function game(name: string, rules: object): Game {
  return defineGame({ name, rules, ...(name.endsWith("schema") && { schema: declared }) } as never);
}

export const turnsPlain = game("turns", turns(undefined));
export const turnsSchema = game("turns-schema", turns(undefined));
export const turnsUndo = game("turns-undo", turns(true));
export const turnsUndoSchema = game("turns-undo-schema", turns(true));
export const flowPlain = game("flow", flow(undefined));
export const flowSchema = game("flow-schema", flow(undefined));
export const flowUndo = game("flow-undo", flow(true));
export const flowUndoSchema = game("flow-undo-schema", flow(true));
export const ticksPlain = game("ticks", ticks);
export const ticksSchema = game("ticks-schema", ticks);

const stroke = z.object({ color: z.int(), points: z.array(z.int()).max(400) });

export const drawing = defineGame({
  name: "drawing",
  rules: turnRules({
    seats: 2,
    move: stroke,
    setup: () => ({ strokes: [] as z.infer<typeof stroke>[] }),
    shared: (picture) => picture,
    play: (picture, _seat, move) => void picture.strokes.push(move),
    next: () => ({ wait: [0], ms: AN_HOUR }),
  }),
});
