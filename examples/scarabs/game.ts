import { defineGame } from "roomwright";
import { bot } from "./bot.ts";
import { picture } from "./picture.ts";
import { rules } from "./rules.ts";

export const scarabs = defineGame({
  name: "scarabs",
  title: "Scarabs",
  description: "Two against two: roll the sun into the other team's burrow.",
  help: [
    "Choose a team. The first to three goals wins, or whoever leads when time is up.",
    "Run with the arrow keys or W, A, S and D. Space flicks a ball that is in reach.",
    "On a touch screen, drag anywhere to run, and tap Flick.",
  ],
  picture,
  rules,
  patchesPerSecond: 20,
  smooth: ["shared.ball.x", "shared.ball.y", "shared.beetles.*.x", "shared.beetles.*.y"],
  bot,
  pace: "live",
  awayMs: 30_000,
  view: () => import("./view.ts"),
});
