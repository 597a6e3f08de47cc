import { think, type BotTask } from "../../bots/bot.ts";
import type { Game } from "../../match/game.ts";
import { takeGame, type SharedGame } from "../loader/threads.ts";

export interface Job extends SharedGame {
  task: BotTask;
  /** When the stock bot must stop searching, by `sharedNow`. */
  until: number;
}

/** Monotonic milliseconds that are the same in every thread. */
export function sharedNow(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

export function thinkUntil(game: Game, task: BotTask, until: number): unknown {
  return think(game, task, {}, { hasTime: () => sharedNow() < until });
}

export default async function work({ task, until, ...game }: Job): Promise<unknown> {
  return thinkUntil(await takeGame(game), task, until);
}
