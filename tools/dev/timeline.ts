// A journal under the newest rules, which may not get to its end.
import type { Guard } from "../../match/services.ts";
import type { Game } from "../../match/game.ts";
import { inSteps } from "../../rooms/in-steps.ts";
import type { Seat } from "../../rules/contract.ts";
import { throughJson } from "../../rules/data.ts";
import { entriesOf, type Header, type Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { stillOf, type Still } from "../../rules/replay/film.ts";
import { sight } from "../../rules/sight.ts";
import type { Viewer } from "../../rules/state.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { traceOf } from "../../server/loader/evaluate.ts";
import { shown } from "../check/fault.ts";
import { inWords } from "../words.ts";
import type { Fault, Moment, Row } from "../../schema/dev.ts";
import { asData } from "./world.ts";

const MIN_STEPS_PER_SNAPSHOT = 64;
/** A long journal's snapshots lie so much of its length apart. */
const SNAPSHOT_SHARE = 1 / 100;
const ROWS_EACH_WAY = 150;
const ABORTED =
  "No step threw, so it was a bot, a view that could not travel, or code that never returned. The server's log names it.";

type Stop = Omit<Fault, "step">;

export class Timeline {
  readonly game: Game;
  readonly header: Header;
  /** Up to the start, and after it. The second grows as the match is played. */
  readonly lobby: Step[];
  readonly steps: Step[];

  readonly #guard: Guard;
  readonly #snapshots: { at: number; state: string }[] = [];
  #end = 0;
  #stop: Stop | undefined;

  constructor(guard: Guard, game: Game, header: Header, all: Step[]) {
    const started = all.findIndex(({ type }) => type === "start") + 1;
    if (started === 0) throw new Refusal("That match never started.");
    this.#guard = guard;
    this.game = game;
    this.header = header;
    this.lobby = all.slice(0, started);
    this.steps = all.slice(started);
  }

  /** Plays the steps that are new. Gives the last position that the rules reach, and why, if it is early. */
  async reach(): Promise<{ end: number; fault?: Fault }> {
    const isBehind = this.#snapshots.length === 0 || this.#end < this.steps.length;
    if (isBehind && !this.#stop) {
      await this.run(() => this.#scout()).catch((error: unknown) => {
        if (this.#snapshots.length === 0) throw error;
        this.#stop = { kind: "throws", detail: messageOf(error) };
      });
    }
    const end = this.#end;
    return { end, fault: this.#stop && { ...this.#stop, step: wordsFor(this.steps[end]) } };
  }

  /** Runs the game's code so that an endless loop does not hang the server. It fails with a `Refusal`. */
  run<Result>(work: () => Iterator<unknown, Result>): Promise<Result> {
    return inSteps(this.#guard, { owner: "dev" }, work).catch((error: unknown) => {
      throw error instanceof Refusal ? error : new Refusal(traceOf(error));
    });
  }

  /** A machine of its own at a position that has been reached. */
  *machineAt(position: number): Generator<void, Machine> {
    const { at, state } = this.#snapshots.findLast((each) => each.at <= position)!;
    const machine = new Machine(this.game.rules, this.header, state);
    for (const step of this.steps.slice(at, position)) {
      yield;
      machine.retake(step);
    }
    return machine;
  }

  /** A position beyond the end means the end. */
  async moment(wanted = Infinity): Promise<Moment> {
    const { end, fault } = await this.reach();
    const at = Math.min(wanted, end);
    // A running match may have gone on meanwhile. Only a fault leaves steps to list beyond the end.
    const listed = fault ? this.steps : this.steps.slice(0, end);
    return {
      at,
      end,
      fault,
      rows: this.#rowsAround(at, listed),
      ...(await this.run(() => this.#look(at))),
    };
  }

  *#look(at: number): Generator<void, Omit<Moment, "at" | "end" | "rows">> {
    const machine = yield* this.machineAt(Math.max(0, at - 1));
    const before = asData(machine.rules, machine.state.world);
    if (at > 0) machine.retake(this.steps[at - 1]);
    const { world, wait, seats, phase, at: time } = machine.state;
    return {
      world: asData(machine.rules, world),
      before,
      msLeft: wait?.dueAt === undefined ? undefined : wait.dueAt - time,
      isOver: phase === "over",
      options: this.header.options as Moment["options"],
      stills: seats.map((_, seat) => seenBy(machine, seat)),
    };
  }

  *#scout(): Generator<void, void> {
    if (this.#snapshots.length === 0) this.#snapshots.push({ at: 0, state: this.#atStart() });
    let at = this.#end;
    const machine = yield* this.machineAt(at);
    while (at < this.steps.length) {
      yield;
      const stop = whyStopped(machine, this.steps[at]);
      if (stop) return void (this.#stop = stop);
      at++;
      const stride = Math.max(MIN_STEPS_PER_SNAPSHOT, at * SNAPSHOT_SHARE);
      if (at >= this.#snapshots.at(-1)!.at + stride) {
        this.#snapshots.push({ at, state: machine.snapshot() });
      }
      this.#end = Math.max(this.#end, at);
    }
  }

  #atStart(): string {
    const machine = new Machine(this.game.rules, this.header);
    for (const step of this.lobby) {
      const stop = whyStopped(machine, step);
      if (stop) throw new Refusal(`The match cannot start. ${stop.detail}`);
    }
    return machine.snapshot();
  }

  #rowsAround(position: number, steps: Step[]): Row[] {
    const rows: Row[] = [{ at: 0, text: "The match starts" }];
    let ticks = 0;
    steps.forEach((step, index) => {
      const at = index + 1;
      if (step.type !== "tick" || index === this.#end) {
        ticks = 0;
        return void rows.push({ at, ...rowOf(step) });
      }
      // A run of ticks is cut where the author stands, and where the rules stop.
      if (ticks++ > 0) rows.pop();
      rows.push({ at, text: ticks === 1 ? "A tick" : `Ticks from ${at - ticks + 1}` });
      if (at === position || at === this.#end) ticks = 0;
    });
    const here = rows.findIndex(({ at }) => at >= position);
    return rows.slice(Math.max(0, here - ROWS_EACH_WAY), here + ROWS_EACH_WAY);
  }
}

/** Takes the step, or says why the timeline ends before it. The machine is then of no more use. */
export function whyStopped(machine: Machine, step: Step): Stop | undefined {
  if (step.type === "halt" && step.reason === "aborted") {
    return { kind: "aborted", detail: whyBroken(machine) ?? ABORTED };
  }
  const refusal = machine.apply(step, true);
  machine.takeEmitted();
  if (machine.fault) return { kind: "throws", detail: traceOf(machine.fault.error) };
  return refusal && { kind: "refused", detail: refusal.message };
}

/** Why a match could not go on from where the machine stands, though no step has thrown. */
export function whyBroken(machine: Machine): string | undefined {
  try {
    machine.snapshot();
    for (const seat of machine.state.seats.keys()) machine.view(seat);
    return undefined;
  } catch (error) {
    return traceOf(error);
  }
}

/** A text is what the view threw. */
function seenBy(machine: Machine, seat: Seat): Still | string {
  try {
    const { rules, state } = machine;
    const seen = { rules, state, sight: (viewer: Viewer) => sight({ machine }, viewer) };
    return machine.looking(() => throughJson(stillOf(seen, seat)));
  } catch (error) {
    return traceOf(error);
  }
}

function wordsFor(step: Step): string {
  return step.type === "tick" ? "A tick" : inWords(entriesOf([step])[0]);
}

function rowOf(step: Step): Omit<Row, "at"> {
  if (step.type === "move") return { seat: step.seat, text: shown(step.move) };
  return { seat: "seat" in step ? step.seat : undefined, text: wordsFor(step) };
}
