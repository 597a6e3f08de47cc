import { bot } from "./bot.ts";
import { readTypedMap } from "./rules/map.ts";
import { prepare, SHIPPED_MAPS, warmUp } from "./rules/prepare.ts";
import { rules } from "./rules/rules.ts";
import { NuggetsOwn, NuggetsShared } from "./schema.ts";
import { defineGame } from "roomwright";
import { picture } from "./picture.ts";

export const nuggets = defineGame({
  name: "nuggets",
  title: "Nuggets",
  description: "Race up to 25 others through a dark dungeon for 250 nuggets of gold.",
  help: [
    "Walk onto gold to take it. When the last pile is gone, the fullest purse wins.",
    "You see only what is in your line of sight. You remember the ground, but not who or what was on it.",
    "Move with the arrows, the number pad or h j k l. For a diagonal, hold two arrows or press y u b n.",
    "Hold Shift to sprint until a wall stops you. Step onto a player to swap places.",
    "On a touch screen, hold the pad to walk and swipe the map to sprint. Quit does what Q does.",
    "M shows the whole of your map. Q asks whether to quit, and your score stays.",
  ],
  picture,
  rules,
  publicRules: true,
  schema: { shared: NuggetsShared, own: NuggetsOwn, appendOnly: ["seen"] },
  bot,
  bots: 3,
  pace: "live",
  spectators: { live: true, max: 1, whileRated: false, leavers: true },
  publicOptions: ["map"],
  maps: {
    extension: ".txt",
    shipped: SHIPPED_MAPS,
    check: (text, file) => readTypedMap(text, file).warnings,
  },
  prepare,
  warmUp,
  scoreUnit: "nuggets",
});
