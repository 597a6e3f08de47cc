import { defineGame } from "roomwright";
import { bot } from "./bot.ts";
import { rules } from "./rules.ts";

export const bigTop = defineGame({
  name: "big-top",
  title: "Big Top",
  description: "Build a circus from a few pennies, one card at a time.",
  help: [
    "In your turn, play one act (a blue card) from your hand. Some acts let you play more.",
    "Then buy one card with the coins in your hand. It joins your deck, and you draw five new cards.",
    "Posters, Parades and Ovations bring fame, but do nothing in your hand. A scrapped card is gone for good.",
    "The season ends when the Ovations or any three piles are gone, or after 30 turns each. Most fame wins.",
  ],
  rules,
  bot,
  pace: "live",
  scoreUnit: "stars",
  view: () => import("./view.ts"),
});
