// The one driver of a match with no server, under `localMatch`, `check` and `playtest`. It has no
// lobby and no timers, and time passes only with its steps.
import {
  botTask,
  giveCommands,
  NEEDS_THREAD,
  needsThread,
  think,
  thinkBriefly,
} from "../bots/bot.ts";
import type { Playable } from "../bots/bot.ts";
import { isRealTime, type Inputs, type Rules, type Seat } from "./contract.ts";
import { DigestBudget } from "./digest.ts";
import type { Header, Level, Step, StepOf } from "./journal.ts";
import { Machine } from "./machine.ts";
import { sight, type Sight } from "./sight.ts";
import { isAwaited, seatsIn, type MatchState, type Viewer } from "./state.ts";
import type { Refused } from "./text/refusals.ts";

const MAX_STEPS = 10_000;
/** Half an hour. */
const MAX_TICKS = 54_000;

type TableGame = Playable & { spectators?: { live?: boolean } };

export interface Players {
  /** Those of the awaited seats that get a chance to move before the deadline, in order. */
  order(awaited: Seat[]): Seat[];
  /** Makes the seat's move, and says whether it had one. */
  move(seat: Seat): boolean;
  inputs(seat: Seat): Inputs[Seat];
}

/** A bot's move or input, and the commands that it gave on the way. */
export interface Thought {
  move: unknown;
  commands?: unknown[];
}

export interface Searching {
  /** The level at which a bot searches, if that is not its own. */
  level?: Level;
  /** Hears what the rules throw in matches that are only imagined. */
  onFault?(error: unknown): void;
}

export class Table {
  readonly game: TableGame;
  readonly machine: Machine;
  /** Those that were accepted, as the journal keeps them. */
  readonly steps: Step[] = [];

  /** Only to find a world that cannot be kept. */
  readonly #digests = new DigestBudget();
  readonly #memories: object[] = [];

  constructor(game: TableGame, header: Header) {
    this.game = game;
    this.machine = new Machine(game.rules, header);
  }

  get awaited(): Seat[] {
    return awaitedIn(this.machine.state);
  }

  /** Takes a step, or returns why not. It throws what would abort a server's match. */
  attempt(step: Step): Refused | undefined {
    const { machine } = this;
    const refusal = machine.apply(step);
    if (refusal) return refusal;
    this.steps.push(machine.taken!);
    if (machine.fault) throw machine.fault.error;
    this.#digests.after(1, machine.rules, machine.state);
    return undefined;
  }

  /** The same, and says whether the step was accepted. */
  take(step: Step): boolean {
    return this.attempt(step) === undefined;
  }

  /** Takes steps that were accepted once. */
  retake(steps: Iterable<Step>): void {
    for (const step of steps) {
      this.machine.retake(step);
      this.steps.push(step);
      if (this.machine.fault) throw this.machine.fault.error;
    }
  }

  /** What a server would show this viewer. */
  sight(viewer: Viewer, withMoves = false): Sight {
    return this.machine.looking(() => sight(this, viewer, { withMoves }));
  }

  /** A bot's move or input, found as a server finds it. It is not played, but its commands are. */
  botMove(seat: Seat, level: Level, searching?: Searching): unknown {
    const { move, commands } = this.think(seat, level, searching);
    giveCommands(seat, commands, (step) => this.attempt(step));
    return move;
  }

  /** The same, and nothing is played. */
  think(seat: Seat, level: Level, searching: Searching = {}): Thought {
    const { game } = this;
    const task = botTask(game, this.machine, seat, level);
    const memory = (this.#memories[seat] ??= {});
    const move = needsThread(game, task) ? NEEDS_THREAD : thinkBriefly(game, task, memory);
    if (move !== NEEDS_THREAD) return { move, commands: task.commands };
    // A thread is given a copy of the task, keeps no memory, and sends back a copy of the move.
    const sent = structuredClone({ ...task, level: searching.level ?? level });
    return { move: structuredClone(think(game, sent, {}, searching)) };
  }

  /** Steps a real-time match, with the inputs of each seat that is in. */
  tick(inputsOf: Players["inputs"]): Refused | undefined {
    const inputs: Inputs = {};
    const { state } = this.machine;
    for (const seat of seatsIn(state)) {
      const given = state.phase === "playing" ? inputsOf(seat) : undefined;
      if (given?.length) inputs[seat] = given;
    }
    for (const seat in inputs) if (state.seats[Number(seat)].out) delete inputs[seat];
    return this.attempt({ type: "tick", inputs });
  }

  /** Takes one step of a match in play. False if nobody has a move, and there is no deadline. */
  advance(players: Players): boolean {
    const { rules, state } = this.machine;
    // A bot's command may have ended the match.
    if (isRealTime(rules)) return !this.tick((seat) => players.inputs(seat)) || !!state.outcome;
    if (players.order(this.awaited).some((seat) => players.move(seat))) return true;
    const at = state.wait?.dueAt;
    return at !== undefined && this.take({ type: "timeout", at });
  }
}

/** After so many steps, a match is taken to be endless. */
export function stepLimitOf(rules: Rules): number {
  return isRealTime(rules) ? MAX_TICKS : MAX_STEPS;
}

export function joining(seat: Seat, more?: Partial<StepOf<"join">>): StepOf<"join"> {
  return { type: "join", player: `player-${seat}`, name: `Seat ${seat}`, ...more };
}

export function awaitedIn(state: MatchState): Seat[] {
  return [...state.seats.keys()].filter((seat) => isAwaited(state, seat));
}
