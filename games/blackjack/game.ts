import { bot } from "./bot.ts";
import { rules } from "./rules/rules.ts";
import { version1 } from "./rules/version-1.ts";
import { BlackjackOwn, BlackjackShared } from "./schema.ts";
import { picture } from "./picture.ts";
import { defineGame } from "roomwright";

const game = defineGame({
  name: "blackjack",
  title: "Blackjack",
  description: "Beat the dealer together: the table on a big screen, your cards on your phone.",
  help: [
    "Get closer to 21 than the dealer without going over. Pictures count 10, aces 11 or 1.",
    "The dealer draws to 16 and stays on every 17. You have 20 seconds for each decision.",
    "Party rules: hit or stay, a tie wins, and most rounds won takes the match.",
    "Casino rules: bet from 1,000 chips, a blackjack pays 3 to 2, ties push, and most chips takes the match.",
    "Keys: H hit, S stay, D double, P split, I insure, N no insurance, B bet, T hint.",
  ],
  picture,
  rules,
  publicRules: true,
  schema: { shared: BlackjackShared, own: BlackjackOwn },
  bot,
  bots: 2,
  pace: "live",
  tableScreen: true,
  skipAfterMs: 10_000,
});

export const blackjack: typeof game = {
  ...game,
  earlier: [{ ...game, rules: version1 }],
};
