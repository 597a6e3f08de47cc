// The arena as an author would first write it: no schema, no grid, nothing packed.
import { defineGame, tickRules, z } from "roomwright";
import {
  addDiver,
  advance,
  DIVERS,
  leadersOf,
  newReef,
  PATCHES_PER_SECOND,
  sees,
  steer,
  type Thing,
} from "./reef.ts";

const axis = z.number().min(-1).max(1);

const rules = tickRules({
  seats: DIVERS,
  input: z.object({ dx: axis, dy: axis, fire: z.boolean() }),
  setup: (_options, match) => newReef(match.random),
  join: (reef, seat, match) => addDiver(reef, seat, match.random),
  step(reef, inputs, match) {
    for (const seat of match.seats)
      for (const input of inputs[seat] ?? []) steer(reef, seat, input);
    advance(reef, match.random);
  },
  shared: (reef) => ({ tick: reef.tick, leaders: leadersOf(reef) }),
  own(reef, seat) {
    const eye = reef.divers[seat];
    const inSight = (things: Thing[]): Thing[] =>
      things.filter((thing) => sees(eye, thing)).map(({ id, x, y }) => ({ id, x, y }));
    return {
      score: eye.score,
      divers: inSight(reef.divers),
      krill: inSight(reef.krill),
      darts: inSight(reef.darts),
    };
  },
});

export const reef = defineGame({
  name: "reef",
  rules,
  patchesPerSecond: PATCHES_PER_SECOND,
  smooth: ["own.*.*.x", "own.*.*.y"],
});
