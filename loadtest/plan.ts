import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Game } from "../rooms/game.ts";
import { hasBot } from "../rules/bot.ts";
import { isRealTime } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import { parseOptions, seatRange } from "../rules/options.ts";
import { Refusal } from "../rules/refusal.ts";
import { loadGames } from "../server/game-file.ts";
import { siblingModule } from "../server/sibling.ts";

const USUAL_PLAYERS = 4;
const USUAL_THINK_MS = 600;

/** What the simulated players do. It is plain data, and goes to each worker. */
export interface Plan {
  /** The site's root, with its final slash. */
  url: string;
  /** Names of games, and paths of modules that export games. Matches take them in turn. */
  games: string[];
  options?: Record<string, unknown>;
  players?: number;
  thinkMs?: number;
  level: Level;
  /** How long a player stays, on average, before dropping out or quitting. Default: for ever. */
  churnSeconds?: number;
  /** Public matches, which the lobby lists and ratings count. */
  rated: boolean;
}

/** One game of a plan, with the plan's gaps filled in. */
export interface Fixture {
  game: Game;
  players: number;
  /** The mean. Undefined in a real-time game, whose players act at every tick. */
  thinkMs: number | undefined;
}

/** Throws a `Refusal` if the plan cannot be played. */
export async function fixturesOf(plan: Plan): Promise<Fixture[]> {
  const builtIn = await loadGames(siblingModule("../rooms/games", import.meta.url));
  const isFile = (entry: string): boolean => /[./\\]/.test(entry);
  const games: Game[] = [];
  for (const file of plan.games.filter(isFile)) {
    if (!existsSync(file)) throw new Refusal(`There is no file ${file}.`);
    const exported = await loadGames(pathToFileURL(resolve(file)).href);
    if (exported.length === 0) throw new Refusal(`${file} exports no game.`);
    games.push(...exported);
  }
  for (const name of plan.games.filter((entry) => !isFile(entry))) {
    const game = [...games, ...builtIn].find((each) => each.name === name);
    if (!game) {
      const names = builtIn.map((each) => each.name).join(", ");
      throw new Refusal(
        `"${name}" is not built in (${names}). For a game of your own, give its module: --game ./game.ts`,
      );
    }
    if (!games.includes(game)) games.push(game);
  }
  return games.map((game) => fixtureOf(game, plan));
}

function fixtureOf(game: Game, plan: Plan): Fixture {
  if (!hasBot(game)) throw new Refusal(`${game.name} has no bot, so nothing can play it.`);
  const { min, max } = seatRange(game.rules, parseOptions(game.rules, plan.options));
  const players = plan.players ?? Math.max(min, Math.min(max, USUAL_PLAYERS));
  if (players < min || players > max) {
    const range = min === max ? min : `${Math.max(1, min)} to ${max}`;
    throw new Refusal(`With these options ${game.name} takes ${range} players, not ${players}.`);
  }
  const pace = game.bot?.paceMs ?? USUAL_THINK_MS;
  const thinkMs = plan.thinkMs ?? (typeof pace === "number" ? pace : pace[plan.level]);
  return { game, players, thinkMs: isRealTime(game.rules) ? undefined : thinkMs };
}
