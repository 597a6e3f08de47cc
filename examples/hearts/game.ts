import { defineGame } from "roomwright";
import { rules } from "./rules.ts";

export { rules };

export const hearts = defineGame({
  name: "hearts",
  title: "Hearts",
  description: "Duck the hearts and the queen of spades, or take them all.",
  help: [
    "Pass three cards: left, right, across, and every fourth deal not at all.",
    "The two of clubs leads. Follow suit if you can; the highest card of that suit takes the trick.",
    "A heart costs 1 point and the queen of spades 13. None may go on the first trick, and hearts cannot lead until one has been played.",
    "Take all 26 points and everyone else gets them instead. When someone reaches the target, the lowest score wins.",
  ],
  rules,
  pace: "live",
  bySeat: ["shared.scores", "shared.taken", "shared.held"],
  seatFields: ["shared.trick.*.seat", "shared.lastTrick.*.seat"],
  bots: 3,
  scoreUnit: "points",
  view: () => import("./view.ts"),
});
