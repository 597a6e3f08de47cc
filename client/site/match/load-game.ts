import type { GameInfo } from "../../../schema/api.ts";
import type { BrowserGame } from "./browser-game.ts";
import type { GameView } from "../../view/match.ts";
import { genericView } from "../generic-view/index.tsx";
import { urlOf } from "../shell/router.ts";

/** The game's rules, and the way to its view. */
export async function loadGame({ name, module }: GameInfo): Promise<BrowserGame> {
  const exported = module && ((await import(/* @vite-ignore */ urlOf(module))) as { default: [] });
  const candidates: (Partial<BrowserGame> | null)[] = exported ? exported.default : [];
  const game = candidates.find((each) => each?.name === name && each.rules);
  if (!game) throw new Error(`The server has a game “${name}”, but gave this page no code for it.`);
  return game as BrowserGame;
}

export async function loadView(game: BrowserGame): Promise<GameView> {
  if (!game.view) return genericView;
  const view = ((await game.view()) as { default?: GameView }).default;
  if (typeof view?.mount === "function") return view;
  throw new TypeError(`The view of “${game.name}” must export { mount } as its default.`);
}

/** Resolves once the view has fetched what it will need. If that fails, mounting it says why. */
export async function preload(view: GameView): Promise<void> {
  try {
    await view.preload?.();
  } catch {}
}
