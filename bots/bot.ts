import type { MoveOf, Rules, Seat, TurnRules, View, ViewOf } from "../rules/contract.ts";
import { isRealTime, versionOf } from "../rules/contract.ts";
import { sameData } from "../rules/data.ts";
import { keyOfLabels } from "../rules/fairness.ts";
import { someMovesFor } from "../rules/flow/question.ts";
import { randomMoveFrom } from "../rules/imagine.ts";
import type { Level } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { randomFrom, type Random } from "../rules/random.ts";
import { initialState, type MatchState } from "../rules/state.ts";
import { turnMoves } from "../rules/waits/wait.ts";
import { MAX_MOVES } from "./playout.ts";
import { searchMove, type SearchLimits } from "./search.ts";

/** A bot that thinks longer than this is taken to be stuck, and its match is aborted. */
export const MAX_THINK_MS = 120_000;

export const DEFAULT_PACE_MS = 600;

export interface BotTurn {
  seat: Seat;
  level: Level;
  /** The bot's own generator. It tells nothing of the match's. */
  random: Random;
  /** This seat's object from its last turn, to key a cache with. It may be new at any turn. */
  memory: object;
}

/** A bot gets a view and never the world, so it cannot cheat. It must not change the view. */
export interface Bot<R extends Rules = Rules> {
  /**
   * The move to make, or in a real-time game this tick's input. With nothing to do it returns
   * undefined, and is asked again once the match has changed.
   */
  move(view: ViewOf<R>, turn: BotTurn): MoveOf<R> | undefined;
  /** A searching bot thinks in a worker thread. Bound it by nodes, not time, so games repeat. */
  searches?: boolean;
  /** The least time that a move takes, so that people can follow. Default: 600. */
  paceMs?: number | Record<Level, number>;
}

/** What it takes to find a move, as plain data that can go to another thread. */
export interface BotTask {
  view: View;
  seat: Seat;
  level: Level;
  /** The key of the bot's generator, or labels to make one from. Never the match's own key. */
  seed: string | (string | number)[];
  /** Until the deadline, if there is one. */
  msLeft?: number;
  /** For the stock bot, which scrambles it before each playout: the match without its random key. */
  state?: MatchState;
}

export interface Playable {
  rules: Rules;
  bot?: Bot | false;
}

export function hasBot({ rules, bot }: Playable): boolean {
  return bot === undefined ? !isRealTime(rules) && rules.moves !== undefined : bot !== false;
}

/** Whether its bots play differently at each level. The stock bot does so only where it searches. */
export function hasLevels(game: Playable, options: unknown): boolean {
  if (game.bot || !hasBot(game)) return Boolean(game.bot);
  const { rules } = game;
  if (rules.scramble || rules.own) return rules.scramble !== undefined;
  // Only a world can show whether `shared` is all of it.
  const machine = new Machine(rules, { game: "", version: versionOf(rules), options, secret: "" });
  for (let seat = 0; seat < Math.max(1, machine.range.min); seat++) {
    machine.apply({ type: "join", player: String(seat), name: "" });
  }
  machine.apply({ type: "start" });
  try {
    return canSearch(rules, machine.state.world, machine.view("public")!);
  } catch {
    // Rules that cannot start fail in their first match, where the log says why.
    return false;
  }
}

function canSearch(rules: Rules, world: unknown, { shared }: View): boolean {
  return rules.scramble !== undefined || (!rules.own && sameData(shared, world));
}

export function botTask({ bot }: Playable, machine: Machine, seat: Seat, level: Level): BotTask {
  const { state, rules } = machine;
  const view = machine.view(seat)!;
  const labels = [state.random.key, seat, state.turns];
  const task: BotTask = {
    view,
    seat,
    level,
    // Hashing costs more than many bots' whole move, so it waits until the seed is read or copied.
    get seed() {
      return keyOfLabels(labels);
    },
  };
  if (state.wait?.dueAt !== undefined) task.msLeft = state.wait.dueAt - state.at;
  if (!bot && state.wait && canSearch(rules, state.world, view)) task.state = withoutKey(state);
  return task;
}

/** Only what a playout needs, so that nothing which is added to the state reaches a bot unseen. */
function withoutKey(state: MatchState): MatchState {
  const { phase, world, flow, wait, clock, turns, at, startedAt } = state;
  const seats = state.seats.map(({ out, data }) => ({
    player: "",
    name: "",
    out,
    data,
    moveIds: [],
  }));
  return { ...initialState(), phase, seats, world, flow, wait, clock, turns, at, startedAt };
}

/** Whether the task is long enough to keep off the event loop. */
export function needsThread({ bot }: Playable, task: BotTask): boolean {
  return bot ? bot.searches === true : task.state !== undefined;
}

/** The game's own bot or, without one, the stock bot. Undefined if it has nothing to do. */
export function think(
  game: Playable,
  task: BotTask,
  memory: object = {},
  limits?: SearchLimits,
): unknown {
  const { view, seat, level, state } = task;
  let random: Random | undefined;
  const turn: BotTurn = {
    seat,
    level,
    memory,
    get random() {
      return (random ??= randomOf(task));
    },
  };
  if (game.bot) return game.bot.move(view, turn);
  if (game.bot === false) throw new TypeError("this game has turned its bots off");
  if (!hasBot(game)) throw new TypeError("this game has no bot: give it one, or list its moves");
  const rules = game.rules as TurnRules;
  if (!state) return randomMoveFrom(rules, view, seat, turn.random);
  const { question } = view;
  const moves = question
    ? someMovesFor(question, turn.random, MAX_MOVES)
    : turnMoves(rules, view, seat);
  if (moves.length <= 1) return moves[0];
  return searchMove(rules, moves, { ...limits, state, seat, level, random: turn.random });
}

function randomOf({ seed }: BotTask): Random {
  return randomFrom({ key: typeof seed === "string" ? seed : keyOfLabels(seed), position: 0 });
}
