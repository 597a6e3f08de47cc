import { bot } from "./bot.ts";
import { rules } from "./rules/rules.ts";
import { OneLeftBoard } from "./schema.ts";
import { defineGame, timeControl } from "roomwright";
import { picture } from "./picture.ts";

export const oneleft = defineGame({
  name: "oneleft",
  title: "One Left",
  description: "Peg solitaire: make the last jump, or solve it alone.",
  help: [
    "Take turns to jump a peg straight over its neighbour into an empty hole. The jumped peg goes.",
    "Whoever makes the last possible jump wins, but leaving exactly one peg is a draw. Alone, leave one peg to win.",
    "Click a peg and then a lit hole, or drag it there.",
    "By keyboard: the arrows move the cursor and N finds a peg that can jump. Enter lifts it, an arrow aims it, and Enter lands it.",
  ],
  picture,
  rules,
  publicRules: true,
  bot,
  pace: (options) => timeControl.pace(options),
  rated: timeControl.rated,
  // The puzzle is not timed, unless its player asks for that.
  prepare(options) {
    const untimed =
      options.players === 1 &&
      options.turnSeconds === timeControl.options.turnSeconds.parse(undefined);
    return untimed ? { ...options, turnSeconds: 0 } : options;
  },
  players: { min: 1, max: 2 },
  solo: { players: 1 },
  schema: { shared: OneLeftBoard },
});
