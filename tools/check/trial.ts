import {
  isRealTime,
  type Seat,
  type TickRules,
  type TurnRules,
  type View,
} from "../../rules/contract.ts";
import { copyOf, throughJson } from "../../rules/data.ts";
import type { Header, Level, Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { complaint } from "../../rules/text/complaint.ts";
import { sameWorld } from "../../rules/digest.ts";
import {
  isAwaited,
  sentSharedOf,
  snapshotOf,
  unpackState,
  type MatchState,
  type Viewer,
} from "../../rules/state.ts";
import { readMove } from "../../rules/move.ts";
import type { OpenTurn } from "../../rules/flow/open-turn.ts";
import type { ActionMove } from "../../rules/flow/question.ts";
import { executionOf } from "../../rules/flow/replay.ts";
import type { Refused } from "../../rules/text/refusals.ts";
import { takebackOf } from "../../rules/undo/undo.ts";
import { Table, type Searching, type Thought } from "../../rules/table.ts";
import { canMove, whyIllegal } from "../../rules/waits/wait.ts";
import { appendOnlyIn } from "../../rooms/wire/patches.ts";
import { traceOf } from "../../server/loader/evaluate.ts";
import { DriftWatch } from "./drift.ts";
import { differenceOf, Fault, shown, type FaultKind } from "./fault.ts";
import { leakInView, noteRedrawn, scrambled } from "./leaks.ts";
import { leakInStep, type Taken } from "./retakes.ts";
import type { Subject } from "./subject.ts";
import { Wire } from "./wire.ts";

/** Every position up to here is inspected, and after it one in so many. */
const EARLY_STEPS = 150;
const LATE_STRIDE = 23;

/**
 * One match, played three times over and inspected as it goes. Its methods throw a `Fault`, and
 * the last of its `steps` is then the one that the fault was found in.
 */
export class Trial extends Table {
  readonly subject: Subject;
  readonly header: Header;
  /** Whether a bot has used the stock search, and so has had more than its view. */
  hasSearched = false;

  /** Takes the same steps, and is never looked at. */
  readonly #twin: Machine;
  /** Takes the same steps, and is made again from a snapshot at each inspection. */
  #restored: Machine;
  readonly #wires = new Map<Viewer, Wire>();
  readonly #drift: DriftWatch;
  #fixed: unknown;
  #skipped = 0;

  constructor(subject: Subject, header: Header) {
    super(subject.game, header);
    const { rules } = subject.game;
    this.subject = subject;
    this.header = header;
    this.#drift = new DriftWatch(subject, this.machine);
    this.#twin = new Machine(rules, header);
    this.#restored = new Machine(rules, header);
  }

  /** How many steps have been taken since it began. */
  get age(): number {
    return this.steps.length - this.#skipped;
  }

  /** Begins at the end of these steps, which are known to play. */
  skipTo(steps: Step[]): void {
    this.retake(steps);
    this.#skipped = this.steps.length;
    for (const step of steps) for (const other of [this.#twin, this.#restored]) other.retake(step);
    this.#noteSeen();
    this.inspect();
  }

  override attempt(step: Step): Refused | undefined {
    const { machine } = this;
    const inspects = this.age < EARLY_STEPS || this.steps.length % LATE_STRIDE === 0;
    const before = inspects ? jsonOf(this.#twin) : undefined;
    let refusal: Refused | undefined;
    // It is noted beforehand, since code that never returns is cut off without a `finally`.
    const noted = this.steps.push(step);
    const drifted = step.type === "tick" ? this.#drift.watch(step.inputs) : undefined;
    try {
      refusal = super.attempt({ ...step });
    } catch (error) {
      throw new Fault(machine.fault ? "throws" : "snapshot", traceOf(error));
    } finally {
      this.steps.length = noted;
    }
    if (before !== undefined) this.#expectUnshared(before);
    if (refusal) {
      const cause = `The ${step.type} was refused with "${refusal.message}"`;
      if (before !== undefined) this.#expectUnchanged(before, "refusal", cause);
      this.steps.pop();
      return refusal;
    }
    const followed = [this.#twin, this.#restored].every((other) => follows(other, step));
    const [steps, emitted] = [machine.takeShown(), machine.takeEmitted()];
    this.#noteSeen(step);
    if (inspects || !followed || machine.state.phase === "over") this.inspect();
    else this.#carryViews();
    const drift = drifted?.();
    if (drift) this.#report("drift", drift);
    if (before !== undefined && step.type !== "edit")
      this.#inspectStep({ before, step, shown: steps, emitted });
    return undefined;
  }

  /** The rules must accept what the bot finds. Out of turn, a move that they refuse is a pass. */
  override think(seat: Seat, level: Level, searching?: Searching): Thought {
    const who = `The ${level} bot in seat ${seat}`;
    const onFault = (error: unknown): void =>
      void (this.subject.seen.imaginedFault ??= traceOf(error));
    const watched = { ...searching, onFault, onSearch: () => (this.hasSearched = true) };
    let thought: Thought;
    try {
      thought = super.think(seat, level, watched);
    } catch (error) {
      throw new Fault("bot", `${who} throws ${traceOf(error)}`);
    }
    const { machine } = this;
    const { rules, state } = machine;
    const { move, commands = [] } = thought;
    for (const command of commands) {
      const read = readMove(rules as TurnRules, state, command);
      if (typeof read === "string")
        throw new Fault("bot", `${who} commands ${shown(command)}: ${read}`);
    }
    if (move === undefined) return thought;
    const refusal = isRealTime(rules)
      ? whyNoInput(rules, move)
      : this.#whyRefused(move, seat, machine.view(seat)!);
    if (refusal === undefined) return thought;
    if (state.wait && !isAwaited(state, seat)) return { move: undefined };
    throw new Fault("bot", `${who} plays ${shown(move)}, which is refused: ${refusal}`);
  }

  inspect(): void {
    const { state } = this.machine;
    if (state.world === undefined) return;
    const json = jsonOf(this.machine);
    this.#expectFollowers(json);
    this.#inspectViews(json);
    this.#expectUnchanged(json, "impure", "shared(), own(), spectator() or fixed() was called");
    if (state.wait || (state.phase === "playing" && this.machine.rules.moves))
      this.#inspectMoves(json);
    this.#restored = new Machine(this.machine.rules, this.header, json);
  }

  #noteSeen(step?: Step): void {
    const { state } = this.machine;
    const { seen } = this.subject;
    const open = executionOf(state.world)?.open;
    if (open?.request.kind === "turn")
      for (const name of (open as OpenTurn).names) seen.actions.add(name);
    else if (open?.request.name) seen.questions.add(open.request.name);
    if (step?.type === "move" && state.flow) {
      const { action } = step.move as Partial<ActionMove>;
      if (action !== undefined) seen.taken.add(action);
    }
    seen.undoOffered ||= state.seats.some((_, seat) => takebackOf(state, seat).undo);
  }

  #report(kind: FaultKind, message: string): void {
    if (!this.subject.allowed.includes(kind)) throw new Fault(kind, message);
  }

  /** Runs a part of the inspection whose faults may be allowed. */
  #tolerating(run: () => void): void {
    try {
      run();
    } catch (error) {
      if (!(error instanceof Fault && this.subject.allowed.includes(error.kind))) throw error;
    }
  }

  #expectUnshared(twinBefore: string): void {
    const difference = changeSince(twinBefore, this.#twin);
    if (!difference) return;
    const message = `A step in one match changed ${difference.path} in another. Make it anew in setup(), not once for the module.`;
    throw new Fault("nondeterministic", message, true);
  }

  #expectUnchanged(before: string, kind: FaultKind, cause: string): void {
    const difference = changeSince(before, this.machine);
    if (!difference) return;
    const { path, one, other } = difference;
    throw new Fault(kind, `${cause}, and ${path} went from ${one} to ${other}.`);
  }

  #expectFollowers(json: string): void {
    const again = changeSince(json, this.#twin);
    if (again) {
      const message = `${again.path} is ${again.one} in one run and ${again.other} in another. Keep all state in the world.`;
      throw new Fault("nondeterministic", message);
    }
    const restored = changeSince(json, this.#restored);
    if (!restored) return;
    const message = `${restored.path} is ${restored.one}, but ${restored.other} if the match goes on from a snapshot. Does save() leave something out, or is an object outside the world compared by identity?`;
    this.#report("snapshot", message);
  }

  /** A server sends every position, and any view that does not fit aborts its match. */
  #carryViews(): void {
    const { rules, state } = this.machine;
    if (state.world === undefined) return;
    const viewers: Viewer[] = ["public", ...(rules.own ? state.seats.keys() : [])];
    if (rules.spectator) viewers.push("spectator");
    for (const viewer of viewers) {
      this.#tolerating(() => this.#carry(viewer, this.machine.view(viewer)!));
    }
  }

  #inspectViews(json: string): void {
    const { rules, state } = this.machine;
    this.#carryViews();
    if (rules.chat) for (const seat of state.seats.keys()) this.sight(seat);
    if (!rules.scramble) return;
    // Even without `own`, a seat has its questions and its chat channels.
    for (const viewer of ["public" as const, ...state.seats.keys()])
      this.machine.looking(() => this.#expectNoLeak(json, viewer));
  }

  #carry(viewer: Viewer, view: View): void {
    const { game } = this.subject;
    const isPublic = viewer === "public";
    const part = isPublic ? "shared" : "own";
    if (!this.#wires.has(viewer)) {
      this.#wires.set(viewer, new Wire(game.schema[part]!, appendOnlyIn(part, game)));
    }
    const { rules, state } = this.machine;
    const sent = isPublic ? this.machine.looking(() => sentSharedOf(rules, state.world)) : view.own;
    this.#wires.get(viewer)!.carry(sent, part);
    if (!isPublic) return;
    const changed = differenceOf(view.fixed, (this.#fixed ??= throughJson(view.fixed)), "fixed");
    if (!changed) return;
    const message = `${changed.path} is now ${changed.one}, but clients keep the ${changed.other} that they got at the start.`;
    throw new Fault("decoded", message);
  }

  #expectNoLeak(json: string, viewer: Seat | "public"): void {
    const { machine, subject } = this;
    const other = scrambled(machine, json, viewer);
    subject.seen.scrambled ||= !sameWorld(machine.rules, other.world, machine.state.world);
    noteRedrawn(subject.seen.ownFields, machine, other, viewer);
    const leak = leakInView(machine, other, viewer);
    if (leak) this.#report("leak", leak);
  }

  #inspectStep(taken: Taken): void {
    const { machine } = this;
    const { rules, state } = machine;
    if (!rules.scramble || state.phase !== "playing") return;
    if (!state.wait && taken.emitted.length === 0) return;
    for (const viewer of ["public" as const, ...state.seats.keys()]) {
      const leak = machine.looking(() => leakInStep(machine, taken, viewer));
      if (leak) this.#report("leak", leak);
    }
  }

  #inspectMoves(json: string): void {
    const { machine, awaited } = this;
    const rules = machine.rules as TurnRules;
    const { seats, wait } = machine.state;
    const listed = seats.map((_, seat) => this.sight(seat, true).moves!);
    this.#expectUnchanged(json, "impure", "moves() was called");
    for (const [seat, moves] of listed.entries()) {
      const view = machine.view(seat)!;
      for (const move of moves) {
        const refusal = this.#whyRefused(move, seat, view, true);
        if (refusal === undefined) continue;
        this.#report("listed", `moves() offers ${shown(move)} to seat ${seat}: ${refusal}`);
      }
      if (!awaited.includes(seat)) continue;
      for (const probe of this.subject.probes) rules.refuse?.(view, seat, probe);
    }
    this.#expectUnchanged(json, "refusal", "refuse() was called");

    const stuck = awaited.filter((seat) => !canMove(rules, machine.view(seat)!, seat, true));
    if (stuck.length === 0 || wait!.dueAt !== undefined) return;
    if (wait!.seats === "anyone" && stuck.length < awaited.length) return;
    const cause = `Seat ${stuck[0]} is awaited, but moves() offers it nothing`;
    this.#report("endless", `${cause}, and the wait has no deadline.`);
  }

  #whyRefused(move: unknown, seat: Seat, view: View, isListed = false): string | undefined {
    const rules = this.machine.rules as TurnRules;
    const read = readMove(rules, this.machine.state, copyOf(move));
    if (typeof read === "string") return read;
    // To look each listed move up in the list would take the square of their number.
    const judge = isListed ? { ...rules, moves: undefined } : rules;
    return whyIllegal(judge, view, seat, read.move, read.kept)?.message;
  }
}

function whyNoInput({ input }: TickRules, given: unknown): string | undefined {
  const { error } = input.safeParse(given);
  return error && complaint("input", error);
}

function follows(machine: Machine, step: Step): boolean {
  const refusal = machine.apply({ ...step });
  machine.takeEmitted();
  return !refusal && !machine.fault;
}

function jsonOf({ rules, state }: Machine): string {
  try {
    return snapshotOf(rules, state);
  } catch (error) {
    throw new Fault("snapshot", traceOf(error));
  }
}

function changeSince(json: string, machine: Machine): ReturnType<typeof differenceOf> {
  const now = jsonOf(machine);
  if (now === json) return undefined;
  const [before, after] = [json, now].map((text) => JSON.parse(text) as MatchState);
  // Equal objects that a module's cache gave may be one in this run, and two in that.
  if (sameWorld(machine.rules, unpackState(machine.rules, before).world, machine.state.world)) {
    after.world = before.world;
  }
  return differenceOf(before.world, after.world, "world") ?? differenceOf(before, after, "");
}
