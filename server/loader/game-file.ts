import { existsSync, statSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import type { Game } from "../../match/game.ts";
import { entryPoints, FROM_SOURCES, PACKAGE_ROOT } from "../package.ts";
import { isBuildFolder, readBuild, type Build } from "./build.ts";
import { compile, type Compiled } from "./compile.ts";
import { evaluate } from "./evaluate.ts";

/** Stands for all the built-in games, wherever a game file may be given. */
export const BUILT_IN_GAMES = new URL(entryPoints()["roomwright/games"]);

/** In the order of the front page. */
export const BUILT_IN_NAMES = ["tictactoe", "oneleft", "blackjack", "nuggets", "wolf"];

export function builtInFile(name: string): string {
  return join(PACKAGE_ROOT, "games", name, "view/index.ts");
}

export function builtInFolder(name: string): string {
  return join(PACKAGE_ROOT, "dist/builds", name);
}

/** A build, and the games that it holds. */
export interface GameFile {
  /** The game file or the build's folder. */
  path: string;
  build: Build;
  games: Game[];
}

function urlOfFile(file: string | URL): string {
  const isUrl = file instanceof URL || file.startsWith("file:");
  return isUrl ? String(file) : pathToFileURL(resolve(file)).href;
}

/** As short as a message can give it. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near === "" || near.startsWith("..") || isAbsolute(near) ? path : near;
}

export function builtInPath(name: string): string {
  return FROM_SOURCES ? builtInFile(name) : builtInFolder(name);
}

/** The game files and build folders that a source stands for. */
export function pathsOf(source: string | URL): string[] {
  const url = urlOfFile(source);
  return url === BUILT_IN_GAMES.href ? BUILT_IN_NAMES.map(builtInPath) : [fileURLToPath(url)];
}

/** False for the folder of a build. Throws a `Refusal` for anything else. */
export function isSourceFile(path: string): boolean {
  if (!existsSync(path)) throw new Refusal(`${shownPath(path)}: there is no such file.`);
  if (statSync(path).isFile()) return true;
  if (isBuildFolder(path)) return false;
  throw new Refusal(
    `${shownPath(path)}: this folder holds no build. Give the file that exports the game, or what roomwright build made of it.`,
  );
}

export function productOf<Product>(file: string, compiled: Compiled<Product>): Product {
  if (compiled.fault === undefined) return compiled.product;
  throw new Refusal(`${shownPath(file)}: ${compiled.fault}`);
}

/** Builds what is not built, and loads it. Throws a `Refusal` with the file and the cause. */
export async function openGameFiles(paths: string[], drawn: boolean): Promise<GameFile[]> {
  const files = paths.filter(isSourceFile);
  const compiled = await compile(drawn ? "game" : "rules", files);
  const opened: GameFile[] = [];
  for (const path of paths) {
    const index = files.indexOf(path);
    const build = index < 0 ? readBuild(path) : productOf(path, compiled[index]);
    const { games, exported } = await evaluate(build).catch((error: unknown) => {
      throw new Refusal(`${shownPath(path)}: ${messageOf(error)}`);
    });
    if (games.length === 0) {
      throw new Refusal(
        `${shownPath(path)}: it exports no game (it exports ${Object.keys(exported).join(", ") || "nothing"}). Export what defineGame() returns.`,
      );
    }
    opened.push({ path, build, games });
  }
  return opened;
}

/** Every game of a file or a build, for a command that draws none. */
export async function loadGames(source: string | URL): Promise<Game[]> {
  return (await openGameFiles(pathsOf(source), false)).flatMap(({ games }) => games);
}
