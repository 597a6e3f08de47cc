import { bot } from "./bot.ts";
import { rules } from "./rules/rules.ts";
import { TicTacToeBoard } from "./schema.ts";
import { defineGame, timeControl } from "roomwright";
import { picture } from "./picture.ts";

export const tictactoe = defineGame({
  name: "tictactoe",
  title: "3D tic-tac-toe",
  description: "Four in a row, in any direction through a cube.",
  help: [
    "Take turns to mark a cell. Fill a straight line from edge to edge to win: a row, a column, a pillar or any diagonal.",
    "Click a cell, or tap it twice, in the cube or in the flat layers. Drag to turn the cube; scroll or pinch to zoom.",
    "By keyboard: A and D, S and W, Q and E move the cursor, and Enter places your mark. X spreads the layers apart.",
    "Make two threats with one mark: only one can be blocked.",
  ],
  picture,
  rules,
  publicRules: true,
  bot,
  pace: (options) => timeControl.pace(options),
  rated: timeControl.rated,
  players: { min: 1, max: 8 },
  schema: { shared: TicTacToeBoard },
});
