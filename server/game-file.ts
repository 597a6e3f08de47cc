import { isGame, type Game } from "../rooms/game.ts";

/** Every game that a module exports. Bot threads load it the same way. */
export async function loadGames(url: string): Promise<Game[]> {
  const exported = (await import(url)) as Record<string, unknown>;
  return [...new Set(Object.values(exported).filter(isGame))];
}
