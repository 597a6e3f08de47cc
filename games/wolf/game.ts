import { FULL_TURN } from "./rules/angles.ts";
import { playableMap } from "./rules/arena.ts";
import { bot } from "./bot.ts";
import { SHIPPED_MAPS } from "./rules/maps.ts";
import { prepareOptions, warmUp } from "./rules/options.ts";
import { rules } from "./rules/rules.ts";
import { WolfInput, WolfShared } from "./schema.ts";
import { defineGame } from "roomwright";
import { picture } from "./picture.ts";

/** Farther than a player can run between two patches. */
const SNAP_DISTANCE = 60;

export const wolf = defineGame({
  name: "wolf",
  title: "Wolf",
  description: "Hold out together with one bullet each. Kill one, and two appear.",
  help: [
    "Your team has fled, and they are coming. Four hits kill an enemy; then two more appear.",
    "You have one bullet in flight at a time, so a miss costs time. You cannot hurt a teammate.",
    "W and S move, A and D go sideways. The mouse or ← and → turn. Space or a click fires.",
    "V switches between first person and top-down, where you point to aim. Escape frees the mouse.",
    "On a phone, the left thumb moves and the right thumb turns; tap or hold Fire to shoot.",
    "The match ends when everyone is dead. Your score is your kills.",
  ],
  picture,
  rules,
  publicRules: true,
  schema: { shared: WolfShared, input: WolfInput },
  smooth: [
    { path: "shared.tick", jump: Infinity },
    { path: "shared.players.*.x", jump: SNAP_DISTANCE },
    { path: "shared.players.*.y", jump: SNAP_DISTANCE },
    { path: "shared.players.*.angle", wrap: FULL_TURN },
  ],
  bot,
  bots: 1,
  maps: {
    extension: ".map",
    shipped: SHIPPED_MAPS,
    check: (text, file) => playableMap(text, file).warnings,
  },
  prepare: prepareOptions,
  warmUp,
  publicOptions: ["map", "enemies", "practice"],
  awayMs: 60_000,
  patchesPerSecond: 10,
  leaderboard: "score",
  scoreUnit: "kills",
});
