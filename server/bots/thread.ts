import { think, type BotTask } from "../../rules/bots/bot.ts";
import { editionOf } from "../../rules/contract.ts";
import type { Game } from "../../rooms/game.ts";
import { loadGames } from "../loader/game-file.ts";

export interface Job {
  url: string;
  name: string;
  version: number;
  task: BotTask;
}

const modules = new Map<string, Promise<Game[]>>();

export default async function work({ url, name, version, task }: Job): Promise<unknown> {
  if (!modules.has(url)) modules.set(url, loadGames(url));
  const game = (await modules.get(url)!).find((each) => each.name === name)!;
  return think(editionOf(game, version)!, task);
}
