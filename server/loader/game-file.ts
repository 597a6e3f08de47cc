import { existsSync, statSync } from "node:fs";
import nodeModule from "node:module";
import { isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { editionOf } from "../../rules/contract.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { gamesIn, type Game } from "../../rooms/game.ts";
import { entryPoints, LENT_PACKAGES, PACKAGE_ROOT } from "../package.ts";

export const BUILT_IN_GAMES = new URL(entryPoints("server")["roomwright/games"]);

interface PackageHooks {
  initialize(data: object): void;
  resolveAtOnce: unknown;
  load: unknown;
}

interface Node26 {
  registerHooks(hooks: { resolve: unknown; load: unknown }): void;
}

let hooked: Promise<void> | undefined;

/** Lets this thread import TypeScript. Hooks slow every later import, so only games pay for them. */
async function hookImports(): Promise<void> {
  const url = pathToFileURL(join(PACKAGE_ROOT, "bin/package-hooks.js"));
  const entries = entryPoints("server");
  // In a clone, tsx has by then followed tsconfig.json's `paths` from a name to the sources.
  for (const built of Object.values(entries)) entries[sourceOf(built)] = built;
  const data = { entries, lent: LENT_PACKAGES, loader: import.meta.url };
  // Node 26 warns of `register`, and Node 20 has nothing else.
  if (parseInt(process.versions.node) < 26) {
    nodeModule.register(url, { data });
  } else {
    const hooks = (await import(url.href)) as PackageHooks;
    hooks.initialize(data);
    (nodeModule as unknown as Node26).registerHooks({
      resolve: hooks.resolveAtOnce,
      load: hooks.load,
    });
  }
  (await import("tsx/esm/api")).register();
}

function sourceOf(url: string): string {
  const root = pathToFileURL(join(PACKAGE_ROOT, "/")).href;
  return url.replace(`${root}dist/`, root).replace(/\.js$/, ".ts");
}

export function urlOfFile(file: string | URL): string {
  const isUrl = file instanceof URL || file.startsWith("file:");
  return isUrl ? String(file) : pathToFileURL(resolve(file)).href;
}

/** As short as a message can give it. */
export function shownPath(url: string): string {
  const path = fileURLToPath(url);
  const near = relative(process.cwd(), path);
  return near === "" || near.startsWith("..") || isAbsolute(near) ? path : near;
}

export function requireFile(url: string): void {
  const path = fileURLToPath(url);
  if (!existsSync(path)) throw new Refusal(`${shownPath(url)}: there is no such file.`);
  if (statSync(path).isFile()) return;
  throw new Refusal(`${shownPath(url)}: this is a folder. Give the file that exports the game.`);
}

/** A user's module, in TypeScript or JavaScript. Throws a `Refusal` with the file and the cause. */
export async function importFile(url: string): Promise<object> {
  if (url !== BUILT_IN_GAMES.href) {
    requireFile(url);
    await (hooked ??= hookImports());
  }
  try {
    return (await import(url)) as object;
  } catch (error) {
    throw new Refusal(`${shownPath(url)}: ${whyUnloadable(error)}`);
  }
}

/** Every game that a module exports. Throws a `Refusal` likewise. */
export async function loadGames(url: string): Promise<Game[]> {
  const exported = await importFile(url);
  const games = gamesIn(exported);
  if (games.length > 0) return games;
  const names = Object.keys(exported).join(", ") || "nothing";
  throw new Refusal(
    `${shownPath(url)}: it exports no game (it exports ${names}). Export what defineGame() returns.`,
  );
}

const modules = new Map<string, Promise<Game[]>>();

/** For a thread, which is told of a game by its module, its name and its version. */
export async function gameIn(url: string, name: string, version: number): Promise<Game> {
  if (!modules.has(url)) modules.set(url, loadGames(url));
  const game = (await modules.get(url)!).find((each) => each.name === name)!;
  return editionOf(game, version)!;
}

function whyUnloadable(error: unknown): string {
  const { name, code } = (error ?? {}) as { name?: string; code?: string };
  const message = messageOf(error);
  if (name === "TransformError") return `it does not compile.\n${message.replace(/^.*\n/, "")}`;
  if (code === "ERR_MODULE_NOT_FOUND") return `an import is missing. ${message}`;
  if (code === "ERR_UNKNOWN_FILE_EXTENSION") {
    return `${message}. A server loads only TypeScript and JavaScript: import styles and pictures from the view.`;
  }
  return `it throws when loaded.\n${traceOf(error)}`;
}

/** An error with the frames of its stack that lie in a game's code. */
export function traceOf(error: unknown): string {
  if (!(error instanceof Error) || !error.stack) return messageOf(error);
  const frames = error.stack.split("\n").filter((line) => /^\s+at /.test(line));
  const isOurs = (frame: string): boolean =>
    /node:|node_modules|<anonymous>\)$|evalmachine/.test(frame) ||
    ["dist", "rules", "match", "bots", "schema", "rooms", "store", "server", "tools"].some(
      (folder) => frame.includes(join(PACKAGE_ROOT, folder, "/")),
    );
  return [`${error.name}: ${error.message}`, ...frames.filter((f) => !isOurs(f))].join("\n");
}
