import { think, type BotTask } from "../../bots/bot.ts";
import type { Game } from "../../rooms/game.ts";
import { gameIn } from "../loader/game-file.ts";

export interface Job {
  url: string;
  name: string;
  version: number;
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

export default async function work({ url, name, version, task, until }: Job): Promise<unknown> {
  return thinkUntil(await gameIn(url, name, version), task, until);
}
