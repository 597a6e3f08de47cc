import { versionOf } from "../../../rules/contract.ts";
import { traitsOf } from "../../../rules/traits.ts";
import type { GameInfo, MatchSummary } from "../../../schema/api.ts";
import type { BrowserGame } from "./browser-game.ts";
import type { GameView } from "../../view/match.ts";
import { genericView } from "../generic-view/index.tsx";
import { api, gameInfo } from "../data/api.ts";
import { readersToken } from "../identity/identity.ts";
import { urlOf } from "../shell/router.ts";

/** A module lists its games: each as `defineGame` made it or, if its rules are private, without them. */
type Listed = Partial<BrowserGame> & { earlier?: Listed[] };

const modules = new Map<string, BrowserGame[]>();
/** Nobody can mend a view that the store has kept, whereas a fault in today's is to be seen. */
const kept = new WeakSet<BrowserGame>();

function versionsOf({ earlier = [], ...game }: Listed): BrowserGame[] {
  const { rules } = game;
  const told = rules && { version: versionOf(rules), traits: traitsOf(rules) };
  return [{ ...game, ...told } as BrowserGame, ...earlier.flatMap(versionsOf)];
}

/** Every version of the game that the module has, the newest first. */
async function loadVersions(name: string, module: string | undefined): Promise<BrowserGame[]> {
  if (module === undefined) throw new Error(`The server gave this page no code for “${name}”.`);
  const exported = (await import(/* @vite-ignore */ urlOf(module))) as { default: Listed[] };
  const listed = exported.default.filter((each) => each?.name && (each.rules ?? each.traits));
  if (!modules.has(module)) modules.set(module, listed.flatMap(versionsOf));
  const versions = modules.get(module)!.filter((game) => game.name === name);
  return versions.sort((a, b) => b.version - a.version);
}

/** The game as new matches have it, or as an earlier `version` of the same build did. */
export async function loadGame({ name, module }: GameInfo, version?: number): Promise<BrowserGame> {
  const game = (await loadVersions(name, module)).find(
    (each) => each.version === (version ?? each.version),
  );
  if (game) return game;
  throw new Error("This site does not have the rules that the match was played by.");
}

/** The game of one match, whose build may be older than this page, or newer. */
export async function loadGameOf(match: MatchSummary): Promise<BrowserGame | undefined> {
  const { id, game: name, version } = match;
  const token = await readersToken();
  const { module, build } = await api<{ module?: string; build?: string }>(`matches/${id}/module`, {
    token,
  });
  const isKept = module !== (await gameInfo(name)).module;
  const versions = await loadVersions(name, module).catch((error: unknown): BrowserGame[] => {
    if (isKept) return [{ name, version, traits: {} }];
    throw error;
  });
  const named = versions.find((each) => each.version === version);
  // A build that the match has moved onto need not have the version that it began with.
  const isUpgraded = build !== undefined && (!named || build !== (match.build ?? build));
  const game = isUpgraded ? versions[0] : named;
  if (game) game.build = build;
  if (game && isKept) kept.add(game);
  return game;
}

export async function loadView(game: BrowserGame): Promise<GameView> {
  if (!game.view) return genericView;
  const loading = game.view().catch((error: unknown) => {
    if (kept.has(game)) return { default: genericView };
    throw error;
  });
  const view = ((await loading) as { default?: GameView }).default;
  if (typeof view?.mount === "function") return view;
  throw new TypeError(`The view of “${game.name}” must export { mount } as its default.`);
}

/** Resolves once the view has fetched what it will need. If that fails, mounting it says why. */
export async function preload(view: GameView): Promise<void> {
  try {
    await view.preload?.();
  } catch {}
}
