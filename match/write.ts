import { isRealTime } from "../rules/contract.ts";
import { notPlain } from "../rules/data.ts";
import { entriesOf, type Step } from "../rules/journal.ts";
import { SNAPSHOT_FORMAT, type Machine } from "../rules/machine.ts";
import { placesOf } from "../rules/outcome.ts";
import { resultOf } from "../rules/replay/file.ts";
import { sleep } from "../rooms/system-time.ts";
import type { Game } from "../rooms/game.ts";
import type { Opening } from "../rooms/match/opening.ts";
import { isRated } from "../rooms/ids.ts";
import type { RunnerServices } from "./services.ts";
import type { MatchRecord, Sleep, Snapshot, StoredLine, Write } from "./stored.ts";

/** Bounds what recovery must play again: ten seconds of a real-time match. */
const STEPS_PER_SNAPSHOT = 300;
/** A match that sleeps may be woken for every move, and each time plays these again. */
const STEPS_PER_SNAPSHOT_ASLEEP = 32;
/** Moves come as fast as a player likes, so a large world gets fewer: this many bytes a move. */
const SNAPSHOT_BYTES_PER_MOVE = 100;
const RETRY_MS = [20, 100, 250, 500];

/** Gets a machine's steps into the journal, in order and exactly once. */
export class JournalWriter {
  readonly epoch: number;
  /** How many entries are committed. */
  length = 0;
  /** Whether the outcome is committed. */
  ended = false;
  /** Set this when the phase or a seat has changed. */
  rosterChanged = false;

  readonly #services: RunnerServices;
  readonly #game: Game;
  readonly #record: MatchRecord;
  #created = false;
  #pending: Step[] = [];
  #chat: Write["chat"];
  #stepsInFlight = 0;
  #stepsSinceSnapshot = 0;
  #stepsPerSnapshot = STEPS_PER_SNAPSHOT;
  #warned = false;
  #stopped = false;

  constructor(services: RunnerServices, game: Game, opening: Opening) {
    this.#game = game;
    this.#services = services;
    this.#record = opening.record;
    this.epoch = "epoch" in opening ? opening.epoch : 1;
    if (!("epoch" in opening)) return;
    this.#created = true;
    this.length = (opening.snapshot?.entries ?? 0) + opening.entries.length;
    this.#stepsSinceSnapshot = opening.entries.length;
    this.ended = opening.result !== undefined;
  }

  /** Steps that a crash would lose. */
  get uncommitted(): number {
    return this.#pending.length + this.#stepsInFlight;
  }

  get hasWork(): boolean {
    return this.#pending.length > 0 || !this.#created || this.#chat !== undefined;
  }

  add(step: Step): void {
    this.#pending.push(step);
  }

  /** `drops` is the number of the line that it pushes out of the history. */
  addLine(line: StoredLine, drops: number | undefined): void {
    this.#chat ??= { add: [], drop: [] };
    this.#chat.add.push(line);
    if (drops !== undefined) this.#chat.drop.push(drops);
  }

  /**
   * Commits all pending steps; false means that the match is no longer this runner's. A commit that
   * ends in an error may still have happened, so the same write is repeated until the store
   * answers. That makes it count once, and leaves nothing to undo.
   */
  async commit(
    machine: Machine,
    at: number,
    onFailure: (error: unknown) => void,
    falling?: Sleep,
  ): Promise<boolean> {
    const write = this.#nextWrite(machine, at, falling);
    const { clock } = this.#services;
    const began = clock.now();
    for (let attempt = 0; !this.#stopped; attempt++) {
      try {
        if ((await this.#services.journal.append(write)) === "fenced") return false;
        this.#services.meter?.commit(clock.now() - began);
        this.#created = true;
        this.#stepsInFlight = 0;
        this.length += write.entries.length;
        this.ended ||= write.ending !== undefined;
        return true;
      } catch (error) {
        onFailure(error);
        await sleep(clock, RETRY_MS[Math.min(attempt, RETRY_MS.length - 1)]);
      }
    }
    return false;
  }

  /** Gives up on a commit that keeps failing. */
  stop(): void {
    this.#stopped = true;
  }

  #nextWrite(machine: Machine, at: number, falling: Sleep | undefined): Write {
    const { state } = machine;
    const entries = entriesOf(this.#pending);
    const write: Write = {
      id: this.#record.id,
      epoch: this.epoch,
      first: this.length,
      entries,
      time: { at, dueAt: state.wait?.dueAt, awaited: state.wait?.seats },
    };
    this.#stepsInFlight = this.#pending.length;
    this.#stepsSinceSnapshot += this.#pending.length;
    this.#pending = [];

    if (!this.#created) write.record = this.#record;
    if (falling) write.sleep = falling;
    if (this.#chat) write.chat = this.#chat;
    this.#chat = undefined;
    if (this.ended) return write;
    if (this.rosterChanged) {
      this.rosterChanged = false;
      const seats = state.seats.map(({ player, name, bot, out }) => ({
        player,
        name,
        bot: bot !== undefined,
        left: out !== undefined,
      }));
      write.roster = { phase: state.phase, seats };
    }
    if (state.phase === "over") {
      const rated = isRated({ game: this.#game, record: this.#record, machine });
      const { creator, header } = this.#record;
      write.ending = {
        result: resultOf(machine),
        rated,
        at: this.#services.clock.date(),
        places: placesOf(state.outcome!, state.seats.length),
        lowestWins: machine.rules.bestScore === "lowest",
        practice: header.seed !== undefined && creator !== "",
      };
    } else if (
      this.#stepsSinceSnapshot >= (falling ? STEPS_PER_SNAPSHOT_ASLEEP : this.#stepsPerSnapshot)
    ) {
      this.#stepsSinceSnapshot = 0;
      write.snapshot = this.#snapshotOf(machine, this.length + entries.length);
      const bytes = isRealTime(machine.rules) ? 0 : (write.snapshot?.state.length ?? 0);
      this.#stepsPerSnapshot = Math.max(STEPS_PER_SNAPSHOT, bytes / SNAPSHOT_BYTES_PER_MOVE);
    }
    return write;
  }

  /** A world that JSON would change gets none: its journal rebuilds it exactly, if more slowly. */
  #snapshotOf(machine: Machine, entries: number): Snapshot | undefined {
    const flaw = notPlain(machine.state.world ?? null, "world");
    if (flaw === undefined) return { format: SNAPSHOT_FORMAT, entries, state: machine.snapshot() };
    if (!this.#warned) {
      const { id, header } = this.#record;
      this.#services.log.warn({ match: id, game: header.game }, `${flaw}, so no snapshot is kept`);
    }
    this.#warned = true;
    return undefined;
  }
}
