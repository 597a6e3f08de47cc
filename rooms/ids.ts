import { randomBytes } from "node:crypto";
import type { Machine } from "../rules/machine.ts";
import type { Game } from "./game.ts";
import type { MatchRecord } from "../match/stored.ts";

interface Played {
  game: Game;
  record: MatchRecord;
  machine: Machine;
}

export function isRated({ game, record, machine }: Played): boolean {
  const { outcome, seats, noShow } = machine.state;
  // Someone who never came to the board loses no rating by that.
  if (outcome && noShow) return false;
  if (outcome && seats.length > 1 && seats.some(({ moved }) => !moved)) return false;
  // Whoever played alone has beaten nobody, and counts only where scores are ranked.
  if (outcome && seats.length < 2 && game.leaderboard !== "score") return false;
  return record.ratable && !outcome?.halted && seats.every(({ bot }) => !bot);
}

export function newSecret(): string {
  return randomBytes(32).toString("hex");
}

/** 72 random bits in letters and digits, since a private match's id is its password. */
export function newId(): string {
  const id = randomBytes(9).toString("base64url");
  return /[-_]/.test(id) ? newId() : id;
}
