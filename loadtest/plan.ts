import { existsSync } from "node:fs";
import type { Game } from "../match/game.ts";
import { hasBot } from "../bots/bot.ts";
import { isRealTime } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import { parseOptions, seatRange } from "../rules/options.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { BUILT_IN_GAMES, loadGames } from "../server/loader/game-file.ts";

/** Where a project made by `roomwright new` keeps its game. */
const PROJECT_GAME = "game.ts";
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
  const isFile = (entry: string): boolean => /[./\\]/.test(entry);
  const games: Game[] = [];
  for (const file of plan.games.filter(isFile)) games.push(...(await loadGames(file)));
  for (const name of plan.games.filter((entry) => !isFile(entry))) {
    if (!games.some((game) => game.name === name)) games.push(await gameNamed(name));
  }
  return games.map((game) => fixtureOf(game, plan));
}

async function gameNamed(name: string): Promise<Game> {
  const named = (games: Game[]): Game | undefined => games.find((game) => game.name === name);
  const builtIn = await loadGames(BUILT_IN_GAMES);
  let game = named(builtIn);
  if (existsSync(PROJECT_GAME)) game ??= named(await loadGames(PROJECT_GAME));
  if (game) return game;
  const names = builtIn.map((each) => each.name).join(", ");
  throw new Refusal(
    `"${name}" is not built in (${names}). For a game of your own, give its module: --game ./${name}.ts`,
  );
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
