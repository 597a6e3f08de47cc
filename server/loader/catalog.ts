import { z } from "zod";
import { hasBot, hasLevels } from "../../bots/bot.ts";
import { isRealTime } from "../../rules/contract.ts";
import { seatRange } from "../../rules/options.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Game } from "../../rooms/game.ts";
import type { GameInfo } from "../../schema/api.ts";
import { bundleGames, type Bundle } from "./game-bundle.ts";
import { BUILT_IN_GAMES, loadGames, shownPath, urlOfFile } from "./game-file.ts";
import { loadMaps, type MapFolder } from "./maps.ts";
import { stopRunaways } from "./runaway.ts";

/** A game itself, or the path or URL of a module that exports games. */
export type GameSource = Game | string | URL;

export { BUILT_IN_GAMES };

export interface Offering {
  game: Game;
  /** The module that exports it, for bot threads and browsers to load. */
  url?: string;
  maps: Record<string, string>;
  info: GameInfo;
}

/** The games that a server offers, by name. */
export type Catalog = Map<string, Offering>;

export async function loadCatalog(sources: GameSource[], mapFolder?: MapFolder): Promise<Catalog> {
  const catalog: Catalog = new Map();
  for (const source of sources) {
    const { url, games } = await gamesOf(source);
    for (const game of games) {
      if (catalog.has(game.name)) {
        const places = [catalog.get(game.name)!.url, url].map((each) =>
          each === BUILT_IN_GAMES.href ? "Roomwright" : each ? shownPath(each) : "the settings",
        );
        throw new Refusal(`Two games are named "${game.name}", in ${places.join(" and in ")}.`);
      }
      if (url !== undefined && url !== BUILT_IN_GAMES.href) stopRunaways(game);
      const maps = loadMaps(game, mapFolder);
      catalog.set(game.name, { game, url, maps, info: describe(game, Object.keys(maps)) });
    }
  }
  return catalog;
}

async function gamesOf(source: GameSource): Promise<{ url?: string; games: Game[] }> {
  if (typeof source === "string" || source instanceof URL) {
    const url = urlOfFile(source);
    return { url, games: await loadGames(url) };
  }
  const isBuiltIn = (await loadGames(BUILT_IN_GAMES.href)).includes(source);
  return { url: isBuiltIn ? BUILT_IN_GAMES.href : undefined, games: [source] };
}

/** Bundles each game file for browsers, and tells its games' `info` where to find it. */
export async function bundleCatalog(catalog: Catalog): Promise<Bundle[]> {
  const bundles = new Map<string, Bundle>();
  for (const { url, info } of catalog.values()) {
    if (url === undefined || url === BUILT_IN_GAMES.href) continue;
    if (!bundles.has(url)) bundles.set(url, await bundleGames(url));
    info.module = bundles.get(url)!.entry;
  }
  return [...bundles.values()];
}

function describe(game: Game, maps: string[]): GameInfo {
  const { rules } = game;
  const shape = rules.options ?? z.object({});
  const defaults = shape.safeParse({});
  if (!defaults.success) {
    const option = defaults.error.issues[0].path.join(".");
    throw new Refusal(`${game.name}: give the option "${option}" a default.`);
  }
  const seats = seatRange(rules, defaults.data);
  const bots = game.bots ?? Math.min(seats.max - 1, Math.max(1, seats.min - 1));
  const options = z.toJSONSchema(shape, { io: "input", unrepresentable: "any" });
  return {
    name: game.name,
    title: game.title ?? game.name,
    description: game.description ?? "",
    help: game.help ?? [],
    realTime: isRealTime(rules),
    seats,
    players: game.players ?? seats,
    solo: game.solo,
    options,
    maps,
    bots: hasBot(game) ? bots : undefined,
    levels: hasLevels(game),
    tableScreen: game.tableScreen ?? false,
    leaderboard: game.leaderboard ?? "rating",
    scoreUnit: game.scoreUnit,
    picture: game.picture,
  };
}
