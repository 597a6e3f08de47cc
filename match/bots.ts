import { botTask, DEFAULT_PACE_MS, needsThread, think } from "../bots/bot.ts";
import type { Inputs, Seat, TickRules, TurnRules } from "../rules/contract.ts";
import { standInFor } from "../rules/flow/contract.ts";
import type { Level, Step } from "../rules/journal.ts";
import type { Machine } from "../rules/machine.ts";
import { isAwaited, seatsIn, type MatchState } from "../rules/state.ts";
import { whyIllegal } from "../rules/waits/wait.ts";
import type { Game } from "../rooms/game.ts";
import type { Work } from "../rooms/match/rounds.ts";
import type { RunnerServices } from "./services.ts";
import type { MatchRecord } from "./stored.ts";
import type { Timers } from "../rooms/match/timers.ts";

const BUSY_RETRY_MS = 500;
const THINK_AGAIN = Symbol();

/** What bots need of the runner. */
interface Playable {
  readonly game: Game;
  readonly record: MatchRecord;
  readonly machine: Machine;
  readonly timers: Timers;
  readonly stopped: boolean;
  enqueue(work: Work): Promise<unknown>;
  take(step: Step): string | undefined;
  touch(): void;
  abort(error: unknown): void;
}

interface BotSeat {
  /** From being awaited until its move has been tried. */
  busy: boolean;
  /** The position in which it had nothing to do. */
  idleAt?: string;
  /** The wait in which it last began a search. */
  searchedIn?: number;
  memory: object;
}

/** Plays the seats that bots hold. */
export class Bots {
  readonly #match: Playable;
  readonly #services: Pick<RunnerServices, "clock" | "think" | "meter">;
  #seats: BotSeat[] = [];
  /** The serial of the secret wait that was pending at the last `wake`. */
  #secret: number | undefined;

  constructor(match: Playable, services: Pick<RunnerServices, "clock" | "think" | "meter">) {
    this.#match = match;
    this.#services = services;
  }

  /** Whether one of them is about to move. */
  get busy(): boolean {
    return this.#seats.some(({ busy }) => busy);
  }

  /** In a turn-based match: sets each bot that is awaited to work. */
  wake(): void {
    const { rules, state } = this.#match.machine;
    // Thinking left over from a secret wait would show in a bot's timing that it had been awaited.
    if (this.#secret !== undefined && this.#secret !== state.wait?.serial) {
      this.#seats = this.#seats.map(({ memory }) => ({ busy: false, memory }));
    }
    this.#secret = state.wait?.secret && state.wait.serial;
    for (let seat = 0; seat < state.seats.length; seat++) {
      const level = state.seats[seat].bot ?? standInFor(rules, state.seats[seat]);
      if (level && isAwaited(state, seat)) this.#wake(seat, level);
    }
  }

  /** In a real-time match: adds each bot's input for the next tick. */
  addInputs(inputs: Inputs): void {
    const { game, machine } = this.#match;
    machine.state.seats.forEach(({ bot, out }, seat) => {
      if (!bot || out) return;
      const input = think(game, botTask(game, machine, seat, bot), this.#seat(seat).memory);
      if (input === undefined) return;
      inputs[seat] = [{ ...(game.rules as TickRules).input.parse(input), lag: 0 }];
    });
  }

  #seat(seat: Seat): BotSeat {
    return (this.#seats[seat] ??= { busy: false, memory: {} });
  }

  #wake(seat: Seat, level: Level): void {
    const match = this.#match;
    const { game, machine } = match;
    const { clock } = this.#services;
    const bot = this.#seat(seat);
    if (bot.busy) return;
    const position = positionOf(machine.state);
    if (bot.idleAt === position) return;
    bot.busy = true;
    const pace = game.bot?.paceMs ?? DEFAULT_PACE_MS;
    const { at, wait } = machine.state;
    const limitMs = ((wait?.dueAt ?? Infinity) - at) / 2;
    const paceMs = Math.min(typeof pace === "number" ? pace : pace[level], limitMs);

    const task = game.bot && !game.bot.searches ? undefined : botTask(game, machine, seat, level);
    if (!task || !needsThread(game, task)) {
      // A quick bot looks when it moves, since others may move first.
      const choose = (): unknown => think(game, botTask(game, machine, seat, level), bot.memory);
      return this.#move(seat, bot, paceMs, choose);
    }
    // A second search in one wait runs on, or a stream of `anytime` moves could use up the bot's time.
    const persists = bot.searchedIn === wait!.serial;
    bot.searchedIn = wait!.serial;
    const isCurrent = (): boolean => positionOf(machine.state) === position;
    const wanted = (): boolean =>
      !match.stopped && (isCurrent() || (persists && machine.state.wait?.serial === wait!.serial));
    const isLegal = (move: unknown): boolean =>
      move !== undefined && !whyIllegal(game.rules as TurnRules, machine.view(seat)!, seat, move);
    const began = clock.now();
    const thinking = this.#services.think(game, task, wanted, match.record);
    if (!thinking) return this.#move(seat, bot, BUSY_RETRY_MS, () => THINK_AGAIN);
    thinking.then(
      (move) => {
        const restMs = paceMs - (clock.now() - began);
        this.#move(seat, bot, restMs, () =>
          wanted() && (isCurrent() || isLegal(move)) ? move : THINK_AGAIN,
        );
      },
      (error: unknown) => void (match.machine.state.outcome || match.abort(error)),
    );
  }

  #move(seat: Seat, bot: BotSeat, afterMs: number, choose: () => unknown): void {
    const match = this.#match;
    if (this.#seats[seat] !== bot) return;
    match.timers.set(`bot ${seat}`, afterMs, () => {
      void match.enqueue(() => {
        if (this.#seats[seat] !== bot) return;
        const move = isAwaited(match.machine.state, seat) ? choose() : THINK_AGAIN;
        bot.busy = false;
        if (move === THINK_AGAIN) return match.touch();
        if (move === undefined) return void (bot.idleAt = positionOf(match.machine.state));
        const refusal = match.take({ type: "move", seat, move });
        if (refusal !== undefined) {
          throw new Error(`the bot in seat ${seat} is refused: ${refusal}`);
        }
        this.#services.meter?.moves(match.game.name, 1);
      });
    });
  }
}

/** Changes with every step that can change the world, and never changes back. */
function positionOf(state: MatchState): string {
  return [state.phase, state.turns, state.seats.length, seatsIn(state).length].join();
}
