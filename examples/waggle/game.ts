import { defineGame } from "roomwright";
import { bot } from "./bot.ts";
import { rules } from "./rules.ts";

export const waggle = defineGame({
  name: "waggle",
  title: "Waggle",
  description: "Gather pollen, trade it, and spread your hives across the meadow.",
  help: [
    "Each turn's roll makes the fields of that number bloom: a hive beside one gets 1 pollen, and a palace 2.",
    "In your turn, build and trade in any order. A hive needs a path of yours, and no hive next to it. A palace replaces a hive.",
    "Anyone may make an offer to the player whose turn it is, and that player to all. The bank gives 1 for 3 alike.",
    "On a 7, whoever holds over 7 pollen drops half. Then, as with a guard, you chase the wasp to a field: it stops blooming, and you rob a neighbour.",
    "A hive is 1 point and a palace 2. The first to the goal wins or, after 40 turns each, whoever leads.",
  ],
  rules,
  bot,
  bots: 2,
  pace: "live",
  scoreUnit: "points",
  view: () => import("./view.ts"),
});
