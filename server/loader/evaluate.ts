// Runs the server part of a build. Node's module cache never lets go of a module, so a build is a
// plain function here, and is collected with the last of its games.
import { createRequire, SourceMap, type SourceMapping } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import * as schema from "@colyseus/schema";
import * as zod from "zod";
import { gamesIn, type Game } from "../../match/game.ts";
import * as roomwright from "../../rooms/index.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { PACKAGE_ROOT } from "../package.ts";
import { INTERFACE, type ServerPart } from "./build.ts";

/** The name under which a script knows its host. */
export const HOST = "$roomwright";

/** All that a script is given, besides the names of CommonJS. */
interface Host {
  /** A module of `LENT`, or of Node. */
  lend(name: string): unknown;
  /** An export of "roomwright". */
  take(name: string): unknown;
  /** Stands in for `import.meta`. */
  meta: { url: string };
  /** Stands in for the `import()` of a view. */
  view(path: string): Promise<ViewMark>;
  provide(exported: object): void;
}

/** What a game's `view()` gives on a server. */
export interface ViewMark {
  viewPath: string;
}

export const SERVER_MODULES: Record<string, object> = {
  roomwright,
  zod,
  "@colyseus/schema": schema,
};

/** A build in memory. Each of its games keeps it there. */
export interface Loaded {
  part: ServerPart;
  games: Game[];
  exported: object;
}

const byGame = new WeakMap<Game, Loaded>();
const byId = new Map<string, WeakRef<Loaded>>();
const forget = new FinalizationRegistry<string>((id) => {
  if (!byId.get(id)?.deref()) byId.delete(id);
});
const sourceMaps = new WeakMap<ServerPart, SourceMap>();

export function loadedOf(game: Game): Loaded | undefined {
  return byGame.get(game);
}

/** A game of a build with other settings, which is still that build's. */
export function variantOf(game: Game, changes: Partial<Game>): Game {
  const variant = { ...game, ...changes };
  byGame.set(variant, byGame.get(game)!);
  return variant;
}

/** The builds that this thread has in memory. */
export function loadedBuilds(): string[] {
  return [...byId].flatMap(([id, loaded]) => (loaded.deref() ? id : []));
}

/** Throws a `Refusal` that goes on from "the build: ". `lent` are more modules for it to borrow. */
export async function evaluate(
  given: ServerPart,
  lent: Record<string, object> = {},
): Promise<Loaded> {
  const { id, script, map, file } = given;
  if (given.interface !== INTERFACE) {
    throw new Refusal(
      `it was built for interface ${given.interface}, and this Roomwright has ${INTERFACE}. Upgrade Roomwright.`,
    );
  }
  const part = { id, interface: INTERFACE, script, map, file };
  const loaded: Loaded = { part, games: [], exported: {} };
  byId.set(id, new WeakRef(loaded));
  forget.register(loaded, id);
  let exported: object;
  try {
    exported = await run(part, { ...SERVER_MODULES, ...lent });
  } catch (error) {
    throw new Refusal(`it throws when loaded.\n${traceOf(error)}`);
  }
  function edition(game: Game): Game {
    const own = { ...game, build: id, earlier: game.earlier?.map(edition) };
    byGame.set(own, loaded);
    return own;
  }
  return Object.assign(loaded, {
    games: gamesIn(exported).map(edition),
    exported,
  });
}

async function run(
  { id, script, file = join(process.cwd(), id) }: ServerPart,
  modules: Record<string, object>,
): Promise<object> {
  const require = createRequire(file);
  let exported!: object;
  const host: Host = {
    lend: (name) => modules[name] ?? require(name),
    take(name) {
      if (name in roomwright) return roomwright[name as keyof typeof roomwright];
      throw new Error(`This Roomwright has no ${name}. Upgrade it.`);
    },
    meta: { url: pathToFileURL(file).href },
    view: async (viewPath) => ({ viewPath }),
    provide: (given) => void (exported = given),
  };
  // On Node 20 a `Script` would stay in memory for good.
  const bind = compileFunction(
    `"use strict"; return async () => {\n${script}\n}`,
    [HOST, "require", "__filename", "__dirname"],
    { filename: `build:${id}`, lineOffset: -1 },
  ) as (...given: unknown[]) => () => Promise<void>;
  // The game's modules run here, and compute their constants.
  await bind(host, require, file, dirname(file))();
  return exported;
}

/** A stack, of any thread, with its places in loaded builds turned into the author's own. */
export function withAuthorsLines(stack: string): string {
  return stack.replace(/build:(\w+):(\d+):(\d+)/g, (place, id: string, line, column) => {
    const part = byId.get(id)?.deref()?.part;
    if (!part) return place;
    if (!sourceMaps.has(part)) sourceMaps.set(part, new SourceMap(JSON.parse(part.map)));
    const found = sourceMaps.get(part)!.findEntry(line - 1, column - 1) as Partial<SourceMapping>;
    if (!found.originalSource) return place;
    const path = join(dirname(part.file ?? ""), found.originalSource);
    return `${path}:${found.originalLine! + 1}:${found.originalColumn! + 1}`;
  });
}

const OWN_FOLDERS = "dist rules match bots schema rooms store server tools".split(" ");

/** An error with the frames of its stack that lie in a game's code. */
export function traceOf(error: unknown): string {
  if (!(error instanceof Error) || !error.stack) return messageOf(error);
  const lines = withAuthorsLines(error.stack).split("\n");
  const isOurs = (frame: string): boolean =>
    /node:|node_modules|<anonymous>\)$|evalmachine/.test(frame) ||
    OWN_FOLDERS.some((folder) => frame.includes(join(PACKAGE_ROOT, folder, "/")));
  const frames = lines.filter((line) => /^\s+at /.test(line) && !isOurs(line));
  return [`${error.name}: ${error.message}`, ...frames].join("\n");
}
