import { defineGame } from "roomwright";
import { bot } from "./bot.ts";
import { rules } from "./rules.ts";

export const werewolf = defineGame({
  name: "werewolf",
  title: "Werewolf",
  description: "Some of you hunt by night. Find them before they outnumber you.",
  help: [
    "Each night the wolves pick a victim, the seer learns one player's role, and the doctor guards somebody else.",
    "Each day you talk, accuse and vote. Whoever gets the most votes is banished; a tie spares everyone.",
    "Anyone may claim to be the seer, once a day. Bots listen to claims and accusations, but not to the chat.",
    "The village wins when no wolf is left, and the wolves once they are half of the living. The dead win with their team.",
    "From seven players there are two wolves, with a chat of their own, and a doctor.",
  ],
  rules,
  pace: "live",
  bot,
  bots: 6,
  view: () => import("./view.ts"),
});
