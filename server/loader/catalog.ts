import { z } from "zod";
import { hasBot, hasLevels } from "../../bots/bot.ts";
import { isArena, isRealTime } from "../../rules/contract.ts";
import { seatRange } from "../../rules/options.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { hasPublicRules, type Game } from "../../match/game.ts";
import { kindsOf } from "../../match/rated.ts";
import type { GameInfo } from "../../schema/api.ts";
import type { Build } from "./build.ts";
import { BUILT_IN_GAMES, BUILT_IN_NAMES, builtInPath, openGameFiles } from "./game-file.ts";
import { compile } from "./compile.ts";
import { pathsOf, productOf, shownPath, type GameFile } from "./game-file.ts";
import { variantOf } from "./evaluate.ts";
import { loadMaps, type MapFolder } from "./maps.ts";

/** The path or URL of a game file or of a build's folder, a built-in game, or an unbuilt one. */
export type GameSource = Game | string | URL;

export { BUILT_IN_GAMES };

export interface Offering {
  game: Game;
  /** A game that is not from it, which only tests give, has no stored rules and no bot threads. */
  build?: Build;
  maps: Record<string, string>;
  info: GameInfo;
}

/** The games that a server offers, by name. */
export type Catalog = Map<string, Offering>;

interface CatalogSettings {
  maps?: MapFolder;
  /** Whether browsers will ask for the games. */
  drawn?: boolean;
}

/** What decides how a match goes. A built-in game may be given with anything else changed. */
const OF_PLAY = ["rules", "bot", "schema", "earlier"] as const;

function isPath(source: GameSource): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

/** The built-in game that this is, or of which it changes only settings. */
async function builtInBehind(game: Game): Promise<Game | undefined> {
  if (!BUILT_IN_NAMES.includes(game.name)) return undefined;
  const original = ((await import(BUILT_IN_GAMES.href)) as Record<string, Game>)[game.name];
  return OF_PLAY.every((key) => game[key] === original[key]) ? original : undefined;
}

/** A match can keep the rules that began it only if they are in a build. */
export async function requireBuilt(sources: GameSource[], caller: string): Promise<void> {
  for (const source of sources) {
    if (isPath(source) || (await builtInBehind(source))) continue;
    throw new Refusal(
      `${caller}: the game "${source.name}" is not built. Give its file in its place, as in games: [new URL("./game.ts", import.meta.url)], or the folder that roomwright build makes.`,
    );
  }
}

export async function loadCatalog(
  sources: GameSource[],
  { maps: mapFolder, drawn = false }: CatalogSettings = {},
): Promise<Catalog> {
  const catalog: Catalog = new Map();
  const places = new Map<string, string>();
  function offer(game: Game, place: string, build?: Build): void {
    if (places.has(game.name)) {
      const both = `${places.get(game.name)} and in ${place}`;
      throw new Refusal(`Two games are named "${game.name}", in ${both}.`);
    }
    places.set(game.name, place);
    const maps = loadMaps(game, mapFolder);
    const info = { ...describe(game, Object.keys(maps)), module: build?.browser?.entry };
    catalog.set(game.name, { game, build, maps, info });
  }

  const builtIn = pathsOf(BUILT_IN_GAMES);
  const wanted = sources.map((source) => {
    if (isPath(source)) return pathsOf(source);
    return BUILT_IN_NAMES.includes(source.name) ? [builtInPath(source.name)] : [];
  });
  const files = await openGameFiles(wanted.flat(), drawn);
  for (const [index, source] of sources.entries()) {
    const own = files.splice(0, wanted[index].length);
    if (isPath(source)) {
      for (const { path, build, games } of own) {
        const place = builtIn.includes(path) ? "Roomwright" : shownPath(path);
        for (const game of games) offer(game, place, build);
      }
    } else if (own.length === 0) offer(source, "the settings");
    else offer(await asBuilt(source, own[0]), "Roomwright", own[0].build);
  }
  return catalog;
}

/** Gives each game the browser part that its sources have now. Its rules stay as they are. */
export async function redrawCatalog(catalog: Catalog): Promise<void> {
  for (const { build, info } of catalog.values()) {
    if (build?.file === undefined) continue;
    const [compiled] = await compile("game", [build.file]);
    build.browser = productOf(build.file, compiled).browser!;
    info.module = build.browser.entry;
  }
}

/** With other rules it stays unbuilt, and only its view is the built-in game's. */
async function asBuilt(given: Game, { games: [built] }: GameFile): Promise<Game> {
  const original = await builtInBehind(given);
  if (!original) return given;
  const changes = Object.entries(given).filter(([key, to]) => original[key as keyof Game] !== to);
  return variantOf(built, Object.fromEntries(changes));
}

export function describe(game: Game, maps: string[]): GameInfo {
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
    build: game.build,
    title: game.title ?? game.name,
    description: game.description ?? "",
    help: game.help ?? [],
    realTime: isRealTime(rules),
    arena: isArena(rules),
    seats,
    players: game.players ?? seats,
    solo: game.solo,
    options,
    maps,
    bots: hasBot(game) ? bots : undefined,
    levels: hasLevels(game),
    tableScreen: game.tableScreen ?? false,
    publicRules: hasPublicRules(game),
    kinds: kindsOf(game.rated, defaults.data),
    leaderboard: isArena(rules) ? "score" : (game.leaderboard ?? "rating"),
    bestScore: game.rules.bestScore,
    scoreUnit: game.scoreUnit,
    bySeat: game.bySeat ?? [],
    seatFields: game.seatFields ?? [],
    picture: game.picture,
  };
}
