import { looking } from "./ambient.ts";
import { isArena, isRealTime, tickMsOf } from "./contract.ts";
import type { Rules, SeatRange, TurnRules, View } from "./contract.ts";
import { copyOf, throughJson } from "./data.ts";
import { digestOf } from "./digest.ts";
import { withChanges } from "./edit.ts";
import { endMatch, haltMatch } from "./ending.ts";
import { keyFrom } from "./fairness.ts";
import { standInFor } from "./flow/contract.ts";
import { scoresAtHalt, type SeatScore } from "./halt.ts";
import { asJournaled, SEMANTICS, stepsOf } from "./journal.ts";
import type { Entry, Header, Step, StepOf } from "./journal.ts";
import type { Shown } from "./log.ts";
import { readMove, rememberMove } from "./move.ts";
import { seatRange } from "./options.ts";
import { pack, unpack } from "./pack.ts";
import { resumeAt } from "./position.ts";
import { Referee, type Emitted } from "./referee.ts";
import {
  addSalt,
  leaveLobby,
  noteUnseated,
  rename,
  takeOver,
  takeSeat,
  whyNoSeat,
  whyNoStart,
} from "./seats.ts";
import { initialState, seatWith, snapshotOf, unpackState, viewOf, withLog } from "./state.ts";
import type { MatchState, Viewer } from "./state.ts";
import { REFUSALS, refused, type Refused } from "./text/refusals.ts";
import { chargeMarks, forget, takeUndo, watchForUndo, whyNoUndo } from "./undo/undo.ts";
import { Upgrades, type Builds } from "./upgrade.ts";
import { isMissed, noteLateness, notePassedOver } from "./waits/lateness.ts";
import { isNoShow, noteMoves } from "./waits/no-show.ts";

/** Bounds the work of rolling back a step that threw. */
const STEPS_PER_CHECKPOINT = 1024;
/** A large world gets fewer checkpoints, so that each costs a step no more than this. */
const CHARACTERS_PER_STEP = 100;
const DIVERGED = refused("leads to another state than the one that was played");
/**
 * Snapshots are a cache: those of another format are ignored, and the journal is played instead. An
 * arena's is the only copy, so a later format must bring a way to read this one.
 */
export const SNAPSHOT_FORMAT = 3;

/** The match state machine. Live play, recovery, replays and tests all feed it the same steps. */
export class Machine {
  readonly header: Header;
  /** The rules of every build that it may be played by. */
  readonly upgrades: Upgrades;
  range!: SeatRange;
  state: MatchState;
  /** What the game's code threw, if that is how the match ended. */
  fault: { error: unknown } | undefined;
  /** The last step that was taken, as the journal keeps it. */
  taken: Step | undefined;

  #referee!: Referee;
  // Rules change the world in place. The last snapshot and the steps since then can roll that back.
  #checkpoint: string | undefined;
  #sinceCheckpoint: Step[] = [];

  /** `rules` are those that the match began with. */
  constructor(rules: Rules, header: Header, snapshot?: string, builds?: Builds) {
    if ((header.semantics ?? 0) > SEMANTICS)
      throw new Error("its journal needs a newer Roomwright");
    this.header = header;
    this.upgrades = new Upgrades(rules, header, builds);
    this.#checkpoint = snapshot;
    this.state = this.#atCheckpoint();
  }

  get rules(): Rules {
    return this.upgrades.rulesOf(this.state);
  }

  /** Another machine of the same match, which stands at a snapshot. */
  fork(snapshot = snapshotOf(this.rules, this.state)): Machine {
    return new Machine(this.upgrades.first, this.header, snapshot, this.upgrades.builds);
  }

  /** Runs the game's code that only looks, such as its views. */
  looking<Value>(run: () => Value): Value {
    return looking(this.#referee, run);
  }

  /**
   * Takes a step, or returns why not and changes nothing. A step in which the game's code throws
   * counts as taken: the match is aborted, with the world from before it. A step that `isStored` was
   * accepted once, perhaps by an earlier release that allowed more.
   */
  apply(step: Step, isStored = false): Refused | undefined {
    if (this.state.phase === "over") return REFUSALS.matchOver;
    try {
      const refusal = this.looking(() => this.#take(step, isStored));
      if (refusal !== undefined) return refusal;
      this.#sinceCheckpoint.push(this.taken!);
    } catch (error) {
      const { taken } = this;
      this.fault = { error };
      this.#rollBack();
      this.taken = taken;
      haltMatch(this.state, "aborted");
    }
    const room = Math.ceil((this.#checkpoint?.length ?? 0) / CHARACTERS_PER_STEP);
    const isDue = this.#sinceCheckpoint.length % Math.max(STEPS_PER_CHECKPOINT, room) === 0;
    try {
      if (isDue && !this.fault) this.snapshot();
      if (step.digest === undefined) return undefined;
      return step.digest === digestOf(this.rules, this.state).digest ? undefined : DIVERGED;
    } catch {
      // Whoever makes the digests finds a world that cannot be kept, and ends the match for it.
      return step.digest === undefined ? undefined : DIVERGED;
    }
  }

  /** Takes entries that were accepted once. Throws, and names the entry, if one is refused or leads elsewhere. */
  replay(entries: Iterable<Entry>): void {
    for (const _ of this.replaying(entries));
  }

  /** The same, with a pause before each step. `first` is the number of the first entry, from 0. */
  *replaying(entries: Iterable<Entry>, first = 0): Generator<void, void> {
    for (const entry of entries) {
      first++;
      for (const step of stepsOf([entry])) {
        yield;
        this.retake(step, `entry ${first} (${entry.type})`);
      }
    }
  }

  /** The same for one step. It gives what that step showed, and its events. */
  retake(step: Step, name = `a ${step.type} entry`): { shown: Shown[]; emitted: Emitted[] } {
    const refusal = this.apply(step, true);
    if (refusal === DIVERGED) throw new Error(`${name} ${refusal.message}`);
    if (refusal) throw new Error(`${name} is refused: ${refusal.message}`);
    return { shown: this.takeShown(), emitted: this.takeEmitted() };
  }

  snapshot(): string {
    this.#checkpoint = snapshotOf(this.rules, this.state);
    this.#sinceCheckpoint = [];
    return this.#checkpoint;
  }

  /** Returns the function that takes the match back to where it is now, from however broken a state. */
  savepoint(): () => void {
    const checkpoint = this.#checkpoint;
    const steps = this.#sinceCheckpoint;
    const { length } = steps;
    const { fault } = this;
    const { outcome } = this.state;
    return () => {
      this.#checkpoint = checkpoint;
      this.#sinceCheckpoint = steps.slice(0, length);
      this.fault = fault;
      this.#rollBack();
      if (outcome) endMatch(this.state, outcome);
    };
  }

  /** Undefined if the match has not started. The view may share objects with the world. */
  view(viewer: Viewer): View | undefined {
    const { world } = this.state;
    if (world === undefined) return undefined;
    return this.looking(() => withLog(viewOf(this.rules, world, viewer), this.state));
  }

  /** Why a new player could not take a seat now, short of asking the game's own `join`. */
  whyNoSeat(): Refused | undefined {
    return whyNoSeat(this);
  }

  whyNoStart(): Refused | undefined {
    return whyNoStart(this);
  }

  /** What an arena's `leave` has given since the last call of this or of `takeEmitted`. */
  takeScores(): SeatScore[] {
    return this.#referee.scores.splice(0);
  }

  /** What `match.show` has noted, likewise. */
  takeShown(): Shown[] {
    return this.#referee.shown!.splice(0);
  }

  /** The events of the steps taken since the last call. */
  takeEmitted(): Emitted[] {
    this.#referee.shown!.length = this.#referee.scores.length = 0;
    return this.#referee.emitted.splice(0);
  }

  #take(step: Step, isStored: boolean): Refused | undefined {
    const { state } = this;
    if ("seat" in step && !(step.seat in state.seats))
      return refused(`There is no seat ${step.seat}.`);
    const before = state.at;
    const at =
      step.type === "tick" ? before + tickMsOf(this.rules) : Math.max(before, step.at ?? 0);
    const isTrusted = isStored && state.legacy === true;
    this.taken = step.wait === undefined || step.type === "move" ? step : withoutWait(step);
    let move: unknown;
    if (step.type === "move") {
      const checked = this.#checkMove(step, isTrusted);
      if ("code" in checked) return checked;
      move = checked.move;
    } else if (step.type === "undo") {
      const refusal = this.#whyNoUndo(step, at - before, isTrusted);
      if (refusal !== undefined) return refusal;
    }

    const { taken } = this;
    const noShow = isNoShow(state, step);
    const missed = isMissed(state, step);
    if (state.undo) chargeMarks(state, at - before);
    state.at = at;
    const noteForUndo = state.undo && watchForUndo(this.rules as TurnRules, state, taken, move);
    const wait = state.wait?.number;
    const awaited = state.wait?.seats;
    const build = state.upgraded?.to;
    const refusal = this.#dispatch(taken, move);
    if (refusal !== undefined) {
      state.at = before;
      if (state.undo) chargeMarks(state, before - at);
      return refusal;
    }
    noteForUndo?.();
    if (state.undo && state.upgraded?.to !== build) forget(state.undo);
    if (noShow) state.noShow = true;
    else noteMoves(state, step);
    if (awaited) notePassedOver(state, step, wait!, awaited);
    noteLateness(state, step, missed);
    return undefined;
  }

  #dispatch(step: Step, move: unknown): Refused | undefined {
    const { state } = this;
    switch (step.type) {
      case "move":
        if (step.id !== undefined) rememberMove(state.seats[step.seat], step.id, step.move);
        return void this.#referee.play(step.seat, move);
      case "tick":
        if (state.phase !== "playing" || !isRealTime(this.rules))
          return refused("The match does not tick.");
        return void this.#referee.tick(asJournaled(step.inputs));
      case "timeout":
        if (state.wait?.dueAt === undefined) return refused("No deadline is pending.");
        return void this.#referee.expire();
      case "undo":
        return void this.#takeBack(step);
      case "join":
        return this.#join(step);
      case "leave":
        if (state.phase === "lobby") return void leaveLobby(state, step);
        return this.#leave(step);
      case "rename":
        return void rename(state, step);
      case "salt":
        return addSalt(state, step);
      case "start":
        return this.#start(step);
      case "finish":
        if (state.phase === "lobby") return REFUSALS.notStarted;
        return void this.#referee.finishEarly();
      case "edit":
        return this.#edit(step);
      case "upgrade":
        return this.#upgrade(step.build);
      case "halt":
        return void haltMatch(state, step.reason, scoresAtHalt(this, step.reason));
    }
  }

  #leave({ seat, reason }: StepOf<"leave">): Refused | undefined {
    const { player, bot, out } = this.state.seats[seat];
    // The seat cannot tell of it if it is out already, or will be another's.
    const isRemoval = reason === "removed" && !bot && this.state.phase === "playing";
    if (isRemoval) noteUnseated(this.state, player, reason);
    if (out === undefined) return void this.#referee.leave(seat, reason);
    return isRemoval ? undefined : refused("You are already out of this match.", "seatOut");
  }

  #edit({ changes }: StepOf<"edit">): Refused | undefined {
    const { state } = this;
    if (state.phase === "lobby") return REFUSALS.notStarted;
    const world = withChanges(pack(this.rules, state.world), changes);
    if (world === undefined) return refused("The world has no such place.");
    state.world = unpack(this.rules, world);
    return void this.#newReferee(state);
  }

  #upgrade(build: string): Refused | undefined {
    const { state } = this;
    const refusal = this.upgrades.take(state, build);
    if (refusal || state.upgraded!.to !== build) return refusal;
    this.range = seatRange(this.rules, this.header.options);
    return void this.#newReferee(state);
  }

  #join(step: StepOf<"join">): Refused | undefined {
    const { state, rules } = this;
    if (step.into !== undefined && !isArena(rules)) return takeOver(state, step);
    const taken = takeSeat(this, step);
    if ("code" in taken) return taken;
    if (state.phase !== "playing") return undefined;
    const before = state.legacy ? undefined : digestOf(rules, state).digest;
    const refusal = this.#referee.joinLate(taken.seat, taken.before);
    // The journal will not have this step, so whatever `join` did before it refused must go.
    if (refusal && !state.legacy && digestOf(rules, state).digest !== before) this.#rollBack();
    return refusal;
  }

  #start({ from, undo }: StepOf<"start">): Refused | undefined {
    const { state } = this;
    // A position may have fewer seats left than a match needs to start.
    const refusal = from && state.phase === "lobby" ? undefined : this.whyNoStart();
    if (refusal !== undefined) return refusal;
    const salts = state.salts.map(({ salt }) => salt);
    state.random.key = keyFrom(this.header, salts);
    state.phase = "playing";
    if (undo)
      state.undo = {
        marks: [],
        trail: [],
        request: undefined,
        mover: undefined,
        undone: 0,
        declined: [],
      };
    if (from) {
      resumeAt(this.rules, state, from);
      return void this.#newReferee(state);
    }
    // A copy, since a world may keep its options and change them.
    return void this.#newReferee(state).start(throughJson(this.header.options));
  }

  /** Gives the move as the rules get it, and notes it in `taken` as the journal keeps it. */
  #checkMove(step: StepOf<"move">, isTrusted: boolean): { move: unknown } | Refused {
    const { state } = this;
    const rules = this.rules as TurnRules;
    const { seat, id, at, wait } = step;
    if (!rules.move) return refused("This game takes inputs, not moves.");
    if (state.phase === "lobby") return REFUSALS.notStarted;
    const { out } = state.seats[seat];
    if (out !== undefined && !standInFor(rules, { out })) return REFUSALS.seatOut;
    if (isTrusted) {
      // Before 2.0, `refuse` took the place of `moves`.
      const move = copyOf(step.move);
      const judge = rules.refuse ? { ...rules, moves: undefined } : rules;
      return this.#referee.refusal(seat, move, move, judge) ?? { move };
    }
    const read = readMove(rules, state, step.move);
    if (typeof read === "string") return refused(read, "badRequest");
    const { move, kept } = read;
    if (wait !== undefined && state.wait && wait !== state.wait.number && !rules.anytime?.(move)) {
      return REFUSALS.staleMove;
    }
    this.taken = { type: "move", seat, move: kept, id, at, digest: undefined };
    return this.#referee.refusal(seat, move, kept) ?? read;
  }

  #whyNoUndo(step: StepOf<"undo">, ranMs: number, isTrusted: boolean): Refused | undefined {
    const { state } = this;
    if ((step.wait ?? state.wait?.number) !== state.wait?.number) return REFUSALS.staleMove;
    const { marks, request } = state.undo ?? {};
    const canBe =
      step.agree === undefined ? marks?.some(({ seat }) => seat === step.seat) : request;
    return isTrusted && canBe ? undefined : whyNoUndo(state, step, ranMs);
  }

  #takeBack({ seat, agree }: StepOf<"undo">): void {
    const { state } = this;
    const { turns } = state;
    takeUndo(this.rules as TurnRules, state, seat, agree);
    if (state.turns !== turns) this.#newReferee(state);
  }

  /** For a state whose world is new. A flow's round is played again. */
  #newReferee(state: MatchState): Referee {
    const referee = new Referee(this.upgrades.rulesOf(state), state);
    referee.shown = [];
    referee.betweenRounds = () => {
      const changed = this.upgrades.takePending(state);
      if (changed) this.range = seatRange(changed.rules, this.header.options);
      return changed;
    };
    return (this.#referee = referee);
  }

  #atCheckpoint(): MatchState {
    const kept = this.#checkpoint ? (JSON.parse(this.#checkpoint) as MatchState) : initialState();
    const rules = this.upgrades.rulesOf(kept);
    const state = unpackState(rules, kept);
    // `map` gives another kind of array once it is compiled, which would undo all code that reads seats.
    state.seats = Array.from(state.seats, seatWith);
    if (this.header.semantics === undefined) state.legacy = true;
    this.range = seatRange(rules, this.header.options);
    this.#newReferee(state);
    return state;
  }

  #rollBack(): void {
    this.state = this.#atCheckpoint();
    try {
      for (const step of this.#sinceCheckpoint) this.looking(() => this.#take(step, true));
      this.takeEmitted();
    } catch {
      // Rules that are not deterministic may fail on a step they once took.
      this.state = this.#atCheckpoint();
    }
  }
}

function withoutWait(given: Step): Step {
  const { wait: _, ...step } = given;
  return step;
}
