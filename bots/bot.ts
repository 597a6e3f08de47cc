import type { MoveOf, Rules, Seat, TurnRules, View, ViewOf } from "../rules/contract.ts";
import { isRealTime } from "../rules/contract.ts";
import { keyOfLabels } from "../rules/fairness.ts";
import { someMovesFor } from "../rules/flow/question.ts";
import { randomMoveFrom } from "../rules/imagine.ts";
import type { Level } from "../rules/journal.ts";
import type { Machine } from "../rules/machine.ts";
import { randomFrom, type Random } from "../rules/random.ts";
import { isOpen } from "../rules/secrets.ts";
import { settled } from "../rules/mistakes.ts";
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

/** Whether its bots play differently at each level. The stock bot does so only where it may search. */
export function hasLevels(game: Playable): boolean {
  const { scramble, own, secrets } = game.rules;
  return hasBot(game) && (Boolean(game.bot) || scramble !== undefined || !(secrets ?? own));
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
  if (!bot && state.wait && (rules.scramble || isOpen(rules, state)))
    task.state = withoutKey(state);
  return task;
}

/** Only what a playout needs, so that nothing which is added to the state reaches a bot unseen. */
function withoutKey(state: MatchState): MatchState {
  const { legacy, phase, world, flow, wait, clock, turns, at, startedAt } = state;
  const seats = state.seats.map(({ name, takenAs = name, out, data }) => ({
    player: "",
    name: takenAs,
    out,
    data,
    moveIds: [],
  }));
  return {
    ...initialState(),
    legacy,
    phase,
    seats,
    world,
    flow,
    wait,
    clock,
    turns,
    at,
    startedAt,
  };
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
  if (game.bot) return settled("The bot's move", game.bot.move(view, turn));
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
