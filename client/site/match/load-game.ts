import type { GameInfo, MatchSummary } from "../../../schema/api.ts";
import type { BrowserGame } from "./browser-game.ts";
import type { GameView } from "../../view/match.ts";
import { genericView } from "../generic-view/index.tsx";
import { api, gameInfo } from "../data/api.ts";
import { readersToken } from "../identity/identity.ts";
import { urlOf } from "../shell/router.ts";

const kept = new WeakSet<BrowserGame>();

/** The game's rules, and the way to its view. */
export async function loadGame({
  name,
  module,
}: Pick<GameInfo, "name" | "module">): Promise<BrowserGame> {
  const exported = module && ((await import(/* @vite-ignore */ urlOf(module))) as { default: [] });
  const candidates: (Partial<BrowserGame> | null)[] = exported ? exported.default : [];
  const game = candidates.find((each) => each?.name === name && each.rules);
  if (!game) throw new Error(`The server has a game “${name}”, but gave this page no code for it.`);
  return game as BrowserGame;
}

/** The same for one match, whose build may be older than this page, or newer. */
export async function loadGameOf({ id, game: name }: MatchSummary): Promise<BrowserGame> {
  const token = await readersToken();
  const { module } = await api<{ module?: string }>(`matches/${id}/module`, { token });
  const game = await loadGame({ name, module });
  // Nobody can mend a view that the store has kept, whereas a fault in today's is to be seen.
  if (module !== (await gameInfo(name)).module)
    for (const each of [game, ...(game.earlier ?? [])]) kept.add(each);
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
