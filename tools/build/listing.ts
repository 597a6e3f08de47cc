// The entry of a browser part: a module whose default export lists the file's games.
import { dirname, resolve } from "node:path";
import { inspect } from "node:util";
import { hasPublicRules, type Game } from "../../match/game.ts";
import { versionOf } from "../../rules/contract.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { traitsOf } from "../../rules/traits.ts";
import type { ViewMark } from "../../server/loader/evaluate.ts";
import { RUNTIME } from "./rewrite.ts";

/** Throws a `Refusal` if only some are, since a browser gets the whole file or none of it. */
export function arePublic(games: Game[]): boolean {
  const open = games.filter(hasPublicRules);
  const closed = games.find((game) => !open.includes(game));
  if (!closed || open.length === 0) return !closed;
  throw new Refusal(
    `the rules of "${open[0].name}" are public, and would take those of "${closed.name}" with them. Give each a file of its own.`,
  );
}

export function publicListing(file: string): string {
  return `import * as exported from ${JSON.stringify(file)};
    import { freezeConstants } from "${RUNTIME}";
    freezeConstants();
    export default Object.values(exported);`;
}

async function viewOf(game: Game, file: string): Promise<string> {
  const mark = (await game.view!().catch(() => undefined)) as Partial<ViewMark> | undefined;
  const path = mark?.viewPath;
  if (path) return path.startsWith(".") ? resolve(dirname(file), path) : path;
  throw new Refusal(
    `the view of "${game.name}" cannot be told from its rules, which are private. Write view: () => import("./view.ts"), or say publicRules: true.`,
  );
}

/** It imports each view, and of the game file nothing. */
export async function privateListing(file: string, games: Game[]): Promise<string> {
  async function listed(game: Game): Promise<string> {
    const { name, rules, smooth } = game;
    const told = { name, version: versionOf(rules), traits: traitsOf(rules), smooth };
    const data = inspect(told, { depth: null, maxArrayLength: null, maxStringLength: null });
    const view = game.view && `view: () => import(${JSON.stringify(await viewOf(game, file))})`;
    return `{ ...${data}, ${view ?? ""} }`;
  }
  const all = games.flatMap((game) => [game, ...(game.earlier ?? [])]);
  return `export default [${(await Promise.all(all.map(listed))).join()}];`;
}
