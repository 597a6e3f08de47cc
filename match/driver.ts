import { isRealTime, TICKS_PER_SECOND, type Inputs } from "../rules/contract.ts";
import type { Halt, MoveId, Step } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { REFUSALS } from "../rules/text/refusals.ts";
import { seatOf } from "../rules/state.ts";
import { startOf } from "../rules/undo/undo.ts";
import type { Game } from "../rooms/game.ts";
import { Bots } from "./bots.ts";
import { Countdown } from "../rooms/match/countdown.ts";
import { JournalWriter } from "./write.ts";
import type { MoveRequest } from "./move-request.ts";
import type { Opening } from "../rooms/match/opening.ts";
import { isRated } from "../rooms/ids.ts";
import { Rounds, type Work } from "../rooms/match/rounds.ts";
import type { RunnerServices } from "./services.ts";
import type { MatchRecord, Sleep } from "./stored.ts";
import { Timeouts } from "../rooms/match/timeouts.ts";
import { Timers } from "../rooms/match/timers.ts";
import { Usage } from "./usage.ts";

const TICKS_PER_COMMIT = TICKS_PER_SECOND / 2;
/** Ticking stops at this many uncommitted steps, so that a crash costs at most a second. */
const MAX_UNCOMMITTED = TICKS_PER_SECOND;
/** A commit that takes longer than this has kept the players waiting, and counts against nobody. */
const SLOW_COMMIT_MS = 250;
/** The most of a journal that one seat's moves may fill, so that it cannot end the others' match. */
const SEAT_SHARE = 0.6;

/** Whatever carries a match to its players: a room, or the simulation. */
export interface Audience {
  /** The last chance of a round to take steps, while the match is in its lobby. */
  beforeCommit(): void;
  /** The machine's state may be shown now. `seatsChanged` is false after most moves and ticks. */
  show(seatsChanged: boolean): void;
  /** A commit has failed, and is being repeated. The next `show` follows its success. */
  stalled(): void;
  /** Another process has the match. The runner does nothing more. */
  fenced(): void;
  isConnected(player: string): boolean;
}

/** Runs one match: its machine, its queue of work, its journal, its deadline and its bots. */
export class Runner {
  /** The version of the game that this match is played by. */
  readonly game: Game;
  readonly record: MatchRecord;
  readonly machine: Machine;
  /** They stop with the runner. */
  readonly timers: Timers;
  readonly writer: JournalWriter;
  readonly usage = new Usage();
  /** The store cannot be written just now. */
  stalled = false;
  stopped = false;
  readonly countdown: Countdown;
  readonly timeouts: Timeouts;

  readonly #services: RunnerServices;
  readonly #audience: Audience;
  readonly #rounds: Rounds;
  readonly #bots: Bots;
  readonly #realTime: boolean;
  /** Moves whose round has not begun, oldest first. */
  readonly #queued: { player: string; id?: MoveId }[] = [];
  readonly #moveCounts: number[] = [];
  #changed = false;
  #seatsChanged = true;
  #seatsOut = 0;
  #faultLogged = false;
  #ticksSinceCommit = 0;

  /** `game` is the current version, which plays a new match. Call `open` next. */
  constructor(services: RunnerServices, game: Game, opening: Opening, audience: Audience) {
    const { clock } = services;
    const recovered = "epoch" in opening ? opening : undefined;
    this.#services = services;
    this.#audience = audience;
    this.record = opening.record;
    this.game = recovered?.game ?? game;
    this.machine = recovered?.machine ?? new Machine(game.rules, opening.record.header);
    this.#realTime = isRealTime(this.game.rules);
    this.timers = new Timers(clock);
    this.writer = new JournalWriter(services, this.game, opening);
    const at = Math.max(this.machine.state.at, recovered?.at ?? 0);
    this.timeouts = new Timeouts(this, services, audience, at);
    this.countdown = new Countdown(clock, this.timers, (heldMs) => {
      if (!this.#realTime) this.timeouts.deadline.discount(heldMs);
      this.refresh();
    });
    this.#bots = new Bots(this, services);
    this.#rounds = new Rounds(clock, {
      turn: () => this.turn(),
      run: (work) => this.#run(work),
      commit: () => this.#commit(),
      publish: () => this.#publish(),
    });
    if (recovered) this.countDown();
  }

  /** The match's time. */
  get now(): number {
    return this.timeouts.deadline.now;
  }

  /** When the wait or the countdown ends, by the clock. */
  get endsAt(): number | undefined {
    return this.countdown.endsAt ?? this.timeouts.deadline.endsAt;
  }

  /** Nothing is queued or uncommitted, and no bot has a move to make. */
  get isAtRest(): boolean {
    return (
      this.#rounds.isIdle && !this.writer.hasWork && !this.#bots.busy && !this.countdown.before
    );
  }

  /** Takes a new match's first steps, and resolves once the match is stored and shown. */
  async open(steps: readonly Step[] = []): Promise<void> {
    await this.enqueue(() => {
      this.touch();
      for (const step of steps) this.take(step);
    });
  }

  /** What to wait for before working for this match. All matches of one creator share a turn. */
  turn(): Promise<void> | undefined {
    return this.#services.scheduler?.turn(this.record.creator || this.record.id);
  }

  /** Queues work for the next round, and resolves to its refusal once that round is shown. */
  enqueue(work: Work): Promise<string | undefined> {
    return this.#rounds.add(work);
  }

  /** Within a round: gives a step to the machine and, unless it is refused, to the journal. */
  take(step: Step): string | undefined {
    const { machine, writer } = this;
    if (step.type === "start") Object.assign(step, startOf(machine.rules, isRated(this)));
    if (step.type !== "tick") step.at ??= Math.floor(Math.max(machine.state.at, this.now));
    const refusal = machine.apply(step);
    if (refusal !== undefined) return refusal;
    writer.add(machine.taken!);
    this.#changed = true;
    if (machine.fault) this.#logFault(machine.fault.error);

    let seatsOut = 0;
    for (const { out } of machine.state.seats) if (out !== undefined) seatsOut++;
    const routine = step.type === "move" || step.type === "tick" || step.type === "timeout";
    if (!routine || seatsOut !== this.#seatsOut || machine.state.phase === "over") {
      this.#seatsChanged = writer.rosterChanged = true;
    }
    this.#seatsOut = seatsOut;
    return undefined;
  }

  /** Resolves to undefined once the move is committed and shown, or to its refusal. */
  move(player: string, { move, id, wait }: MoveRequest): Promise<string | undefined> {
    // A repeat of a move that waits for its round or its commit must not be told that it failed.
    if (this.stalled && !this.knowsMove(player, id)) return Promise.resolve(REFUSALS.stalled);
    this.#queued.push({ player, id });
    return this.enqueue(() => {
      this.#queued.shift();
      const seat = seatOf(this.machine.state, player);
      if (seat === undefined) return REFUSALS.noSeat;
      const known = this.machine.recall(seat, id, move);
      if (known) return known === "same" ? undefined : REFUSALS.reusedId;
      // Its stand-in, if it has one, is a bot.
      const { phase, seats } = this.machine.state;
      if (phase === "playing" && seats[seat].out !== undefined) return REFUSALS.seatOut;
      if (this.countdown.before && !this.#realTime) return REFUSALS.notStarted;
      const moves = this.#moveCounts[seat] ?? 0;
      const isHog = moves >= SEAT_SHARE * this.#services.limits.matchEntries;
      if (isHog && this.machine.state.seats.length > 1) return REFUSALS.tooManyMoves;
      const refusal = this.take({ type: "move", seat, move, id, wait });
      if (refusal !== undefined) return refusal;
      this.#moveCounts[seat] = moves + 1;
      this.#services.meter?.moves(this.game.name, 1);
      return undefined;
    });
  }

  /** Whether a move with this id is queued or accepted. */
  knowsMove(player: string, id: MoveId | undefined): boolean {
    if (id === undefined) return false;
    if (this.#queued.some((move) => move.player === player && move.id === id)) return true;
    const seat = seatOf(this.machine.state, player);
    return seat !== undefined && this.machine.state.seats[seat].moveIds.includes(id);
  }

  /**
   * Takes a step of a real-time match, which does not wait for its commit. Returns false, and asks
   * for no inputs, while the match stands still.
   */
  tick(gather: () => Inputs): boolean {
    const services = this.#services;
    const began = services.clock.now();
    this.countdown.endIfDue();
    const behind = this.writer.uncommitted >= MAX_UNCOMMITTED;
    if (this.countdown.before || behind || !services.holdsLease()) return false;
    try {
      const inputs = gather();
      this.#bots.addInputs(inputs);
      this.take({ type: "tick", inputs });
    } catch (error) {
      this.abort(error);
    }
    const ended = services.clock.now();
    this.usage.add(began, ended);
    services.meter?.tick(this.game.name, ended - began);
    if (++this.#ticksSinceCommit >= TICKS_PER_COMMIT || this.machine.state.outcome) {
      this.#ticksSinceCommit = 0;
      void this.enqueue(() => {});
    }
    return true;
  }

  /** Holds a real-time match for three seconds, so that its players can get ready. */
  countDown(): void {
    if (!this.#realTime || this.machine.state.phase !== "playing") return;
    this.countdown.hold("recovery");
    this.countdown.count();
  }

  /** Shows the match as it stands. Rounds call this, and a real-time room for its regular patches. */
  show(): void {
    const { clock } = this.#services;
    const began = clock.now();
    const seatsChanged = this.#seatsChanged;
    this.#changed = this.#seatsChanged = false;
    if (this.machine.state.phase === "over") this.countdown.cancel();
    if (!this.#realTime && !this.countdown.before) {
      this.timeouts.follow();
      try {
        this.#bots.wake();
      } catch (error) {
        this.abort(error);
      }
    }
    this.#audience.show(seatsChanged);
    this.usage.add(began, clock.now());
  }

  /** Within a round: has it shown, with the seats, even if it takes no step. */
  touch(): void {
    this.#changed = this.#seatsChanged = true;
  }

  refresh(): void {
    void this.enqueue(() => this.touch());
  }

  /** Ends the match without a result. */
  halt(reason: Halt): Promise<string | undefined> {
    return this.enqueue(() => this.take({ type: "halt", reason }));
  }

  /** For game code that throws outside a step: in a view or a bot. A result that is stored stands. */
  abort(error: unknown): void {
    if (this.stopped) return;
    this.#logFault(error);
    if (this.machine.state.phase !== "over") void this.halt("aborted");
  }

  /** Call it at rest. Refuses all work from now on, and resolves once the store has the match. */
  async sleep(sleep: Sleep): Promise<void> {
    this.stopped = true;
    this.#rounds.close();
    this.timers.stop();
    await this.writer.commit(this.machine, this.now, () => {}, sleep);
  }

  /** Runs no further round. Unanswered work stays so, since it may or may not have counted. */
  stop(): void {
    this.stopped = true;
    this.#rounds.halt();
    this.timers.stop();
    this.writer.stop();
  }

  /** Stops, and releases all unanswered work. Call it only when nobody is left to be told. */
  close(): void {
    this.stop();
    this.#rounds.close();
  }

  #run(work: Work): string | undefined {
    const { clock } = this.#services;
    const began = clock.now();
    try {
      return work() ?? undefined;
    } catch (error) {
      this.abort(error);
      return REFUSALS.gameFailed;
    } finally {
      this.usage.add(began, clock.now());
    }
  }

  #commit(): Promise<boolean> | undefined {
    const { writer, machine } = this;
    const { clock, limits } = this.#services;
    if (machine.state.phase === "lobby") this.#audience.beforeCommit();
    if (writer.length >= limits.matchEntries) this.take({ type: "halt", reason: "overlong" });
    if (!writer.hasWork) return undefined;
    const began = clock.now();
    return writer.commit(machine, this.now, this.#stall).then((kept) => {
      const tookMs = clock.now() - began;
      // A deadline that moved would tell everyone of a move in a secret wait.
      const slow = tookMs > SLOW_COMMIT_MS && !machine.state.wait?.secret;
      if (this.stalled || slow) this.timeouts.deadline.discount(tookMs);
      if (!kept && !this.stopped) this.#audience.fenced();
      if (kept && this.stalled) this.#resume();
      return kept;
    });
  }

  #publish(): boolean {
    const { phase } = this.machine.state;
    // An outcome that came while this commit was under way waits for its own.
    if (!this.#changed || (phase === "over" && !this.writer.ended)) return false;
    // Ticks are shown by the regular patches, and seats at once.
    if (this.#realTime && phase === "playing" && !this.#seatsChanged) return false;
    this.show();
    return true;
  }

  readonly #stall = (error: unknown): void => {
    if (this.stalled) return;
    this.stalled = true;
    this.#services.log.error(
      { match: this.record.id, err: error },
      "cannot commit; the match waits",
    );
    this.#audience.stalled();
  };

  #resume(): void {
    this.#services.log.info({ match: this.record.id }, "commits work again");
    this.stalled = false;
    this.touch();
    this.countDown();
  }

  #logFault(error: unknown): void {
    if (this.#faultLogged) return;
    this.#faultLogged = true;
    const fields = { match: this.record.id, game: this.game.name, err: error };
    this.#services.log.error(fields, "the game's code threw; the match is aborted");
  }
}
