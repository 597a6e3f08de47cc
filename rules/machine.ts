import {
  isRealTime,
  TICK_MS,
  type Rules,
  type Seat,
  type SeatRange,
  type TurnRules,
  type View,
} from "./contract.ts";
import { copyOf, notPlain } from "./data.ts";
import { keyFrom } from "./fairness.ts";
import { isFlow, standInFor } from "./flow/contract.ts";
import {
  asJournaled,
  stepsOf,
  type Entry,
  type Header,
  type MoveId,
  type Step,
} from "./journal.ts";
import { hasTimeToMove, isMissed, noteLateness } from "./waits/lateness.ts";
import { isNoShow, noteMoves } from "./waits/no-show.ts";
import { seatRange } from "./options.ts";
import { resumeAt } from "./position.ts";
import { endMatch, Referee, type Emitted } from "./referee.ts";
import { REFUSALS } from "./text/refusal-codes.ts";
import { complaint, sentence } from "./text/complaint.ts";
import { Runaway } from "./runaway.ts";
import { initialState, seatOf, seatsIn, viewOf, type MatchState, type Viewer } from "./state.ts";
import { takeUndo, watchForUndo } from "./undo/undo.ts";

/** Seats in the life of one match, those that went out included. */
const MAX_SEATS = 250;
const REMEMBERED_MOVE_IDS = 64;
const MAX_MOVE_DEPTH = 32;
/** Bounds the work of rolling back a step that threw. */
const STEPS_PER_CHECKPOINT = 1024;
/** Snapshots are a cache: those of another format are ignored, and the journal is played instead. */
export const SNAPSHOT_FORMAT = 2;

type StepOf<Type> = Extract<Step, { type: Type }>;

/** The match state machine. Live play, recovery, replays and tests all feed it the same steps. */
export class Machine {
  readonly rules: Rules;
  readonly header: Header;
  readonly range: SeatRange;
  state: MatchState;
  /** What the game's code threw, if that is how the match ended. */
  fault: { error: unknown } | undefined;

  #referee: Referee | undefined;
  // Rules change the world in place. The last snapshot and the steps since then can roll that back.
  #checkpoint: string | undefined;
  #sinceCheckpoint: Step[] = [];

  constructor(rules: Rules, header: Header, snapshot?: string) {
    this.rules = rules;
    this.header = header;
    this.range = seatRange(rules, header.options);
    this.#checkpoint = snapshot;
    this.state = this.#atCheckpoint();
  }

  /**
   * Takes a step, or returns why not and changes nothing. A step in which the game's code throws
   * counts as taken: the match is aborted, with the world from before it.
   */
  apply(step: Step): string | undefined {
    if (this.state.phase === "over") return REFUSALS.matchOver;
    try {
      const refusal = this.#take(step);
      if (refusal !== undefined) return refusal;
      if (this.#sinceCheckpoint.length + 1 >= STEPS_PER_CHECKPOINT) this.snapshot();
      else this.#sinceCheckpoint.push(step);
    } catch (error) {
      this.fault = { error };
      this.#rollBack();
      if (error instanceof Runaway) becomeAbort(step);
      endMatch(this.state, { winners: [], reason: "aborted", halted: true });
    }
    return undefined;
  }

  /** Takes entries that were accepted once. Throws if one is refused now. */
  replay(entries: Iterable<Entry>): void {
    for (const step of stepsOf(entries)) this.retake(step);
  }

  /** The same for one step. */
  retake(step: Step): void {
    const refusal = this.apply(step);
    if (refusal !== undefined) throw new Error(`a ${step.type} entry is refused: ${refusal}`);
    this.takeEmitted();
  }

  snapshot(): string {
    this.#checkpoint = JSON.stringify(this.state);
    this.#sinceCheckpoint = [];
    return this.#checkpoint;
  }

  /** Undefined if the match has not started. The view may share objects with the world. */
  view(viewer: Viewer): View | undefined {
    const { world } = this.state;
    return world === undefined ? undefined : viewOf(this.rules, world, viewer);
  }

  hasAccepted(seat: Seat, id: MoveId | undefined): boolean {
    return id !== undefined && (this.state.seats[seat]?.moveIds.includes(id) ?? false);
  }

  /** Why a new player could not take a seat now, short of asking the game's own `join`. */
  whyNoSeat(): string | undefined {
    const { state } = this;
    if (state.phase === "over") return REFUSALS.matchOver;
    if (seatsIn(state).length >= this.range.max || state.seats.length >= MAX_SEATS) {
      return REFUSALS.matchFull;
    }
    return state.phase === "playing" && !this.rules.join ? REFUSALS.alreadyStarted : undefined;
  }

  whyNoStart(): string | undefined {
    const { state, range } = this;
    if (state.phase !== "lobby") return REFUSALS.alreadyStarted;
    if (state.seats.length < range.min) {
      return `This match needs ${range.min} ${range.min === 1 ? "player" : "players"} to start.`;
    }
    return undefined;
  }

  /** The events of the steps taken since the last call. */
  takeEmitted(): Emitted[] {
    return this.#referee?.emitted.splice(0) ?? [];
  }

  get #play(): Referee {
    return (this.#referee ??= new Referee(this.rules, this.state));
  }

  #take(step: Step): string | undefined {
    const { state } = this;
    const before = state.at;
    state.at = step.type === "tick" ? before + TICK_MS : Math.max(before, step.at ?? 0);
    const noShow = isNoShow(state, step);
    const [timed, missed] = [hasTimeToMove(state), isMissed(state, step)];
    const noteForUndo = state.undo && watchForUndo(this.rules as TurnRules, state, step);
    const emitted = this.#referee?.emitted.length;
    const refusal = this.#dispatch(step);
    if (refusal !== undefined) {
      state.at = before;
      return refusal;
    }
    noteForUndo?.(this.#play.emitted.slice(emitted));
    if (noShow) state.noShow = true;
    else noteMoves(state, step);
    noteLateness(state, step, timed, missed);
    return undefined;
  }

  #dispatch(step: Step): string | undefined {
    const { state } = this;
    if ("seat" in step && !(step.seat in state.seats)) return `There is no seat ${step.seat}.`;
    switch (step.type) {
      case "move":
        return this.#move(step);
      case "tick":
        if (state.phase !== "playing" || !isRealTime(this.rules)) return "The match does not tick.";
        return void this.#play.tick(asJournaled(step.inputs));
      case "timeout":
        if (state.wait?.dueAt === undefined) return "No deadline is pending.";
        return void this.#play.expire();
      case "undo":
        return this.#takeBack(step);
      case "join":
        return this.#join(step);
      case "leave":
        if (state.phase === "lobby") return void this.#leaveLobby(step);
        if (state.seats[step.seat].out !== undefined) return "You are already out of this match.";
        return void this.#play.leave(step.seat, step.reason);
      case "rename":
        return void (state.seats[step.seat].name = step.name);
      case "salt":
        if (state.phase !== "lobby") return "The match has started, so its shuffle is fixed.";
        if (state.salts.some(({ player }) => player === step.player))
          return "You have already sent your salt.";
        return void state.salts.push({ player: step.player, salt: step.salt });
      case "start":
        return this.#start(step);
      case "finish":
        if (state.phase === "lobby") return REFUSALS.notStarted;
        return void this.#play.finishEarly();
      case "halt":
        return void endMatch(state, { winners: [], reason: step.reason, halted: true });
    }
  }

  #join({ player, name, bot, data, http }: StepOf<"join">): string | undefined {
    const { state } = this;
    if (seatOf(state, player) !== undefined) return "You already have a seat.";
    const refusal = this.whyNoSeat();
    if (refusal !== undefined) return refusal;
    state.seats.push({
      player,
      name,
      ...(bot && { bot }),
      ...(data !== undefined && { data }),
      ...(http && { http }),
      moveIds: [],
    });
    return state.phase === "playing" ? this.#play.joinLate() : undefined;
  }

  #leaveLobby({ seat, reason }: StepOf<"leave">): void {
    const { state } = this;
    const [{ player, bot }] = state.seats.splice(seat, 1);
    if (bot || reason === "resigned") return;
    const others = state.unseated?.filter((each) => each.player !== player) ?? [];
    state.unseated = [...others, { player, reason }].slice(-MAX_SEATS);
  }

  #start({ from, undo }: StepOf<"start">): string | undefined {
    const { state } = this;
    // A position may have fewer seats left than a match needs to start.
    const refusal = from && state.phase === "lobby" ? undefined : this.whyNoStart();
    if (refusal !== undefined) return refusal;
    const salts = state.salts.map(({ salt }) => salt);
    state.random.key = keyFrom(this.header, salts);
    state.phase = "playing";
    if (undo) state.undo = { marks: [], undone: 0, declined: [] };
    if (from) {
      resumeAt(state, from);
      return void this.#newReferee(state);
    }
    // A copy, since a world may keep its options and change them.
    return void this.#play.start(structuredClone(this.header.options));
  }

  #move(step: StepOf<"move">): string | undefined {
    const { rules, state } = this;
    if (isRealTime(rules)) return "This game takes inputs, not moves.";
    if (state.phase === "lobby") return REFUSALS.notStarted;
    const { out, moveIds } = state.seats[step.seat];
    if (out !== undefined && !standInFor(rules, { out })) return REFUSALS.seatOut;
    // Before the game sees it: a loose shape would pass on what the journal cannot keep, and a
    // recursive one would overflow the stack, which lets a player abort the match.
    const flaw = notPlain(step.move ?? null, "move", MAX_MOVE_DEPTH);
    if (flaw !== undefined) return sentence(`Bad move: ${flaw.replace(/^move\./, "")}.`);
    const parsed = rules.move.safeParse(step.move);
    if (!parsed.success) return complaint("move", parsed.error);
    const move = parsed.data;
    if (step.wait !== undefined) {
      const isStale = step.wait !== state.wait!.number;
      if (isStale && !rules.anytime?.(move)) return REFUSALS.staleMove;
      // Deleting it would make a dictionary of each move that is kept.
      step.wait = undefined;
    }
    // The journal keeps only what the game declared, in a copy that the world cannot reach.
    step.move = copyOf(move);
    const refusal = this.#play.refusal(step.seat, move);
    if (refusal !== undefined) return refusal;
    if (step.id !== undefined && moveIds.push(step.id) > REMEMBERED_MOVE_IDS) moveIds.shift();
    return void this.#play.play(step.seat, move);
  }

  #takeBack(step: StepOf<"undo">): string | undefined {
    const { state } = this;
    if ((step.wait ?? state.wait?.number) !== state.wait?.number) return REFUSALS.staleMove;
    delete step.wait;
    const { turns } = state;
    const refusal = takeUndo(state, step.seat, step.agree);
    if (state.turns !== turns) this.#newReferee(state);
    return refusal;
  }

  /** For a state whose world has come from JSON. A flow has no view until its round has been played again. */
  #newReferee(state: MatchState): void {
    const isRunning = isFlow(this.rules) && state.world !== undefined;
    this.#referee = isRunning ? new Referee(this.rules, state) : undefined;
  }

  #atCheckpoint(): MatchState {
    const state = this.#checkpoint ? (JSON.parse(this.#checkpoint) as MatchState) : initialState();
    this.#newReferee(state);
    return state;
  }

  #rollBack(): void {
    this.state = this.#atCheckpoint();
    try {
      for (const step of this.#sinceCheckpoint) this.#take(step);
      this.takeEmitted();
    } catch {
      // Rules that are not deterministic may fail on a step they once took.
      this.state = this.#atCheckpoint();
    }
  }
}

/** Whatever played such a step again would hang too, so the journal gets the abort in its place. */
function becomeAbort(step: Step): void {
  for (const field in step) if (field !== "at") Reflect.deleteProperty(step, field);
  Object.assign(step, { type: "halt", reason: "aborted" } satisfies Step);
}
