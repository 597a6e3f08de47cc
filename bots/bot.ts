import type { InputOf, MoveOf, Rules, Seat, TurnRules, View, ViewOf } from "../rules/contract.ts";
import { isRealTime } from "../rules/contract.ts";
import { keyOfLabels } from "../rules/fairness.ts";
import { standInFor } from "../rules/flow/contract.ts";
import { someMovesFor } from "../rules/flow/question.ts";
import type { Level, Step } from "../rules/journal.ts";
import type { Machine } from "../rules/machine.ts";
import { randomFrom, type Random } from "../rules/random.ts";
import { isOpen } from "../rules/secrets.ts";
import { settled } from "../rules/mistakes.ts";
import {
  initialState,
  packState,
  unpackState,
  isAwaited,
  type MatchState,
} from "../rules/state.ts";
import type { Refused } from "../rules/text/refusals.ts";
import { banksAt, onTheClock } from "../rules/waits/clock.ts";
import { canMove, legalMoves, turnMoves } from "../rules/waits/wait.ts";
import { MAX_MOVES } from "./playout.ts";
import { searchMove, type SearchLimits } from "./search.ts";
import { chancesOf, drawnByChance, shortlistOf } from "./weights.ts";

/** A bot that thinks longer than this is taken to be stuck, and its match is aborted. */
export const MAX_THINK_MS = 120_000;

const DEFAULT_PACE_MS = 600;

/** Of the time to a deadline, the wait for a thread included. */
const DEADLINE_SHARE = 1 / 2;
/** In a turn of many actions, one deadline is for all of them. */
const TURN_SHARE = 1 / 10;
/** A bank is to last as if so many moves were still to come. */
const MOVES_AHEAD = 40;

export interface BotTurn<R extends Rules = Rules> {
  seat: Seat;
  level: Level;
  /** The bot's own generator. It tells nothing of the match's. */
  random: Random;
  /** This seat's object from its last turn, to key a cache with. It may be new at any turn. */
  memory: object;
  /** The legal moves: out of turn, only those that need no turn. */
  moves(): MoveOf<R>[];
  /** The stock bot's choice. Undefined if it would pass. */
  search(): MoveOf<R> | undefined;
  /** In real time: gives a command, just before this tick. One that the rules refuse is dropped. */
  command(move: MoveOf<R>): void;
}

/** A bot gets a view and never the world, so it cannot cheat. It must not change the view. */
export interface Bot<R extends Rules = Rules> {
  /**
   * The move to make, or in a real-time game this tick's input. With nothing to do it returns
   * undefined, and is asked again once its moves have changed. Default: `turn.search()`.
   */
  move?(view: ViewOf<R>, turn: BotTurn<R>): InputOf<R> | undefined;
  /** How likely a sensible player is to make a move, beside the others: from 0 up. It guides the stock bot. */
  weight?(view: ViewOf<R>, move: MoveOf<R>, seat: Seat): number;
  /** For a `move` with a long search of its own, which then runs in a worker thread. */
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
  /** The commands that the bot has given while it thought. */
  commands?: unknown[];
  /** The seat is not awaited, and need not move. */
  mayPass?: boolean;
  /** The most that the move should take, if the match has a deadline or a clock. */
  thinkMs?: number;
  /** For the stock bot, which scrambles it before each playout: see `knownTo`. It is packed. */
  state?: MatchState;
}

export interface Playable {
  rules: Rules;
  bot?: Bot | false;
}

export function hasBot({ rules, bot }: Playable): boolean {
  if (bot === false) return false;
  return bot?.move !== undefined || (!isRealTime(rules) && rules.moves !== undefined);
}

/** Whether the stock bot makes all its bots' moves. */
export function isStock({ bot }: Playable): boolean {
  return !bot || !bot.move;
}

/** Whether its bots play differently at each level. The stock bot does so only where it may search. */
export function hasLevels(game: Playable): boolean {
  const { scramble, own, secrets } = game.rules;
  return hasBot(game) && (!isStock(game) || scramble !== undefined || !(secrets ?? own));
}

export function botTask(game: Playable, machine: Machine, seat: Seat, level: Level): BotTask {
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
  if (!state.wait) return task;
  if (!isAwaited(state, seat)) task.mayPass = true;
  task.thinkMs = thinkMsOf(state, seat);
  const get = (): MatchState | undefined =>
    rules.scramble || isOpen(rules, state) ? packState(rules, knownTo(state, seat)) : undefined;
  if (isStock(game) || (game.bot as Bot).searches) return Object.assign(task, { state: get() });
  // A quick bot may never ask for it.
  return Object.defineProperty(task, "state", { get, enumerable: true });
}

/** What a seat may do out of turn, in JSON. Empty for nothing. */
export function offeredTo(machine: Machine, seat: Seat): string {
  const { rules, state } = machine;
  const mayAct = state.wait?.turn !== undefined || (rules as TurnRules).anytime !== undefined;
  if (!mayAct || !state.wait || isAwaited(state, seat)) return "";
  if (state.seats[seat].out && !standInFor(rules, state.seats[seat])) return "";
  const view = machine.view(seat)!;
  const moves = view.actions ?? legalMoves(rules, view, seat, false);
  return moves.length > 0 ? JSON.stringify(moves) : "";
}

/** The least that a bot takes over its move. Without a level, it is a player who moves at random. */
export function paceMsOf({ bot }: Playable, level?: Level): number {
  const pace = (bot && level ? bot.paceMs : undefined) ?? DEFAULT_PACE_MS;
  return typeof pace === "number" ? pace : pace[level!];
}

/** The most that a bot should take over its move, whether it thinks or only keeps its pace. */
export function thinkMsOf(state: MatchState, seat: Seat): number | undefined {
  const { at, wait, clock } = state;
  if (wait?.dueAt === undefined) return undefined;
  const most = (wait.dueAt - at) * (wait.turn === undefined ? DEADLINE_SHARE : TURN_SHARE);
  if (!onTheClock(state).includes(seat)) return most;
  const bank = banksAt(state, at)![seat];
  return Math.min(most, bank / MOVES_AHEAD + clock!.incrementMs * DEADLINE_SHARE);
}

/**
 * The match without its random key and other seats' data. It names only what a playout needs, so
 * that nothing which is added to the state reaches a bot unseen.
 */
export function knownTo(state: MatchState, seat: Seat): MatchState {
  const { legacy, phase, world, flow, wait, clock, turns, at, startedAt } = state;
  const seats = state.seats.map(({ name, takenAs = name, out, data }, each) => ({
    player: "",
    name: takenAs,
    out,
    data: each === seat ? data : undefined,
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

/** How long a search may go on: well before its bot is taken to be stuck. */
export function searchMs({ thinkMs = Infinity }: BotTask): number {
  return Math.min(thinkMs, MAX_THINK_MS / 2);
}

/** Whether the task is known to be long enough to keep off the event loop. */
export function needsThread(game: Playable, task: BotTask): boolean {
  return isStock(game) ? task.state !== undefined : (game.bot as Bot).searches === true;
}

/** What `thinkBriefly` gives in place of a move that takes a search. */
export const NEEDS_THREAD = Symbol("needs a thread");

/** For the event loop: a bot that calls for a search is stopped there, to be asked again in a thread. */
export function thinkBriefly(game: Playable, task: BotTask, memory?: object): unknown {
  let isStopped = false;
  try {
    const move = moveOf(game, task, memory, () => {
      isStopped = true;
      throw NEEDS_THREAD;
    });
    return isStopped ? NEEDS_THREAD : move;
  } catch (error) {
    if (isStopped) return NEEDS_THREAD;
    throw error;
  }
}

/** The game's own bot or, without one, the stock bot. Undefined if it has nothing to do. */
export function think(
  game: Playable,
  task: BotTask,
  memory?: object,
  limits?: SearchLimits,
): unknown {
  return moveOf(game, task, memory, (rules, shortlist, search) =>
    searchMove(rules, shortlist, { ...limits, ...search }),
  );
}

function moveOf(
  game: Playable,
  task: BotTask,
  memory: object = {},
  search: typeof searchMove,
): unknown {
  const { rules, bot } = game;
  if (bot === false) throw new TypeError("this game has turned its bots off");
  if (!hasBot(game)) throw new TypeError("this game has no bot: give it one, or list its moves");
  const { view, seat, level } = task;
  let random: Random | undefined;
  const turn: BotTurn = {
    seat,
    level,
    memory,
    get random() {
      return (random ??= randomOf(task));
    },
    moves: () => legalMoves(rules, view, seat, !task.mayPass),
    command(move) {
      if (!isRealTime(rules) || !rules.move) throw new TypeError("This game takes no commands.");
      (task.commands ??= []).push(move);
    },
    search: () => stockMove(game, task, turn.random, search),
  };
  if (!bot?.move) return turn.search();
  // A seat may be awaited with nothing to do, as when anyone may move.
  if (!task.mayPass && !canMove(rules, view, seat, true) && turn.moves().length === 0)
    return undefined;
  return settled("The bot's move", bot.move(view, turn));
}

function stockMove(
  game: Playable,
  task: BotTask,
  random: Random,
  search: typeof searchMove,
): unknown {
  const { rules, bot } = game as { rules: TurnRules; bot?: Bot };
  if (isRealTime(game.rules)) throw new TypeError("turn.search() needs a turn-based game.");
  const { view, seat, level, mayPass } = task;
  const moves = mayPass
    ? legalMoves(rules, view, seat, false)
    : view.question
      ? someMovesFor(view.question, random, MAX_MOVES)
      : turnMoves(rules, view, seat);
  if (moves.length === 0) return undefined;
  const weight = bot?.weight?.bind(bot);
  const chances = weight && chancesOf(weight, view, seat, moves);
  const shortlist = chances ? shortlistOf(moves, chances, level, random) : { moves };
  if (shortlist.moves.length === 1 && !mayPass) return shortlist.moves[0];
  const state = task.state && unpackState(rules, task.state);
  const found = state && search(rules, shortlist, { state, seat, level, random, weight, mayPass });
  if (found !== undefined || mayPass) return found;
  return chances ? drawnByChance(moves, chances, random) : random.pick(moves);
}

function randomOf({ seed }: BotTask): Random {
  return randomFrom({ key: typeof seed === "string" ? seed : keyOfLabels(seed), position: 0 });
}

/** Another's command may have come first, so only one that could never count is a mistake. */
export function giveCommands(
  seat: Seat,
  commands: readonly unknown[] | undefined,
  take: (step: Step) => Refused | undefined,
): void {
  for (const move of commands ?? []) {
    const refusal = take({ type: "move", seat, move });
    if (refusal?.code === "badRequest")
      throw new Error(`the bot in seat ${seat}: ${refusal.message}`);
  }
}
