import type { MoveOf, Rules, Seat, TurnRules, View, ViewOf } from "../contract.ts";
import { isRealTime } from "../contract.ts";
import { sameData } from "../data.ts";
import { keyOfLabels } from "../fairness.ts";
import type { Level } from "../journal.ts";
import type { Machine } from "../machine.ts";
import { randomFrom, type Random } from "../random.ts";
import { searchMove, type OpenPosition } from "./search.ts";

/** A bot that thinks longer than this is taken to be stuck, and its match is aborted. */
export const MAX_THINK_MS = 120_000;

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

/** All that a bot is told, as plain data that can go to another thread. */
export interface BotTask {
  view: View;
  seat: Seat;
  level: Level;
  /** The key of the bot's generator, or labels to make one from. Never the match's own key. */
  seed: string | (string | number)[];
  /** Present where the view is the whole world, so that the stock bot can play ahead. */
  open?: OpenPosition;
}

export interface Playable {
  rules: Rules;
  bot?: Bot | false;
}

export function hasBot({ rules, bot }: Playable): boolean {
  return bot === undefined ? !isRealTime(rules) && rules.moves !== undefined : bot !== false;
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
  if (!bot && !rules.own && state.wait && sameData(view.shared, state.world)) {
    task.open = { seatsIn: state.seats.map(({ out }) => out === undefined), wait: state.wait };
  }
  return task;
}

/** Whether the task is long enough to keep off the event loop. */
export function needsThread({ bot }: Playable, task: BotTask): boolean {
  return bot ? bot.searches === true : task.open !== undefined;
}

/** The game's own bot or, without one, the stock bot. Undefined if it has nothing to do. */
export function think({ rules, bot }: Playable, task: BotTask, memory: object = {}): unknown {
  const { view, seat, level } = task;
  let random: Random | undefined;
  const turn: BotTurn = {
    seat,
    level,
    memory,
    get random() {
      return (random ??= randomOf(task));
    },
  };
  if (bot) return bot.move(view, turn);
  if (bot === false) throw new TypeError("this game has turned its bots off");
  const moves = (rules as TurnRules).moves?.(view, seat);
  if (!moves) throw new TypeError("this game has no bot: give it one, or list its moves");
  if (moves.length === 0) return undefined;
  if (!task.open) return turn.random.pick(moves);
  const position = { ...task.open, world: view.shared };
  return searchMove(rules as TurnRules, moves, { ...position, seat, level, random: turn.random });
}

function randomOf({ seed }: BotTask): Random {
  return randomFrom({ key: typeof seed === "string" ? seed : keyOfLabels(seed), position: 0 });
}
