import { botTask, needsThread, think } from "../rules/bots/bot.ts";
import type { Seat } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import { isAwaited, seatsIn, type MatchState } from "../rules/state.ts";
import { MatchRoom } from "./match-room.ts";

const DEFAULT_PACE_MS = 600;
const BUSY_RETRY_MS = 500;
const THINK_AGAIN = Symbol();

interface BotSeat {
  /** From being awaited until its move has been tried. */
  busy: boolean;
  memory: object;
}

/** A room whose match advances by moves and deadlines. */
export class TurnRoom extends MatchRoom {
  /** The wait whose clock is running. */
  #serial: number | undefined;
  readonly #bots: BotSeat[] = [];

  protected override schedule(): void {
    const { wait, seats } = this.machine.state;
    this.state.awaited = wait?.seats === "anyone" ? "anyone" : (wait?.seats.join(" ") ?? "");
    if (wait?.serial !== this.#serial) this.#startClock();
    for (let seat = 0; seat < seats.length; seat++) {
      const level = seats[seat].bot;
      if (level && isAwaited(this.machine.state, seat)) this.#wakeBot(seat, level);
    }
  }

  /** Nobody could move while the store was away, so the clock starts afresh. */
  protected override resumed(): void {
    this.#serial = undefined;
  }

  #startClock(): void {
    const { wait } = this.machine.state;
    this.#serial = wait?.serial;
    if (wait?.ms === undefined) {
      this.state.deadline = 0;
      return this.alarms.cancel("deadline");
    }
    const { ms, serial } = wait;
    const deadline = Math.max(1, Math.round(Date.now() + ms - this.state.openedAt));
    this.state.deadline = deadline;
    this.alarms.set("deadline", ms, () => {
      void this.enqueue(() => {
        const pending = this.machine.state.wait?.serial === serial;
        if (!pending || this.state.deadline !== deadline) return;
        if (this.host.trouble() === undefined) return void this.take({ type: "timeout" });
        // Nobody loses on time to an outage, which may be keeping them out.
        this.resumed();
        this.touch();
      });
    });
  }

  #wakeBot(seat: Seat, level: Level): void {
    const bot = (this.#bots[seat] ??= { busy: false, memory: {} });
    if (bot.busy) return;
    bot.busy = true;
    const { game, machine } = this;
    const pace = game.bot?.paceMs ?? DEFAULT_PACE_MS;
    const limitMs = (machine.state.wait?.ms ?? Infinity) / 2;
    const paceMs = Math.min(typeof pace === "number" ? pace : pace[level], limitMs);

    const task = game.bot && !game.bot.searches ? undefined : botTask(game, machine, seat, level);
    if (!task || !needsThread(game, task)) {
      // A quick bot looks when it moves, since others may move first.
      const choose = (): unknown => think(game, botTask(game, machine, seat, level), bot.memory);
      return this.#moveBot(seat, paceMs, choose);
    }
    const position = positionOf(machine.state);
    const wanted = (): boolean => !this.closing && positionOf(machine.state) === position;
    const began = performance.now();
    const thinking = this.host.think(game, task, wanted);
    if (!thinking) return this.#moveBot(seat, BUSY_RETRY_MS, () => THINK_AGAIN);
    thinking.then(
      (move) => {
        const restMs = paceMs - (performance.now() - began);
        this.#moveBot(seat, restMs, () => (wanted() ? move : THINK_AGAIN));
      },
      (error: unknown) => this.abort(error),
    );
  }

  #moveBot(seat: Seat, afterMs: number, choose: () => unknown): void {
    this.alarms.set(`bot ${seat}`, afterMs, () => {
      void this.enqueue(() => {
        const move = isAwaited(this.machine.state, seat) ? choose() : THINK_AGAIN;
        this.#bots[seat].busy = false;
        if (move === THINK_AGAIN) return this.touch();
        const refusal = this.take({ type: "move", seat, move });
        if (refusal !== undefined)
          throw new Error(`the bot in seat ${seat} is refused: ${refusal}`);
        this.host.meter?.moves(this.game.name, 1);
      });
    });
  }
}

/** Changes with every step that can change the world, and never changes back. */
function positionOf(state: MatchState): string {
  return [state.phase, state.turns, state.seats.length, seatsIn(state).length].join();
}
