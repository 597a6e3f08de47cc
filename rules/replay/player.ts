import { isRealTime, tickMsOf, type Rules, type Seat, type View } from "../contract.ts";
import { throughJson } from "../data.ts";
import { stepsOf, type Entry, type Header, type Step } from "../journal.ts";
import type { Shown } from "../log.ts";
import { Machine } from "../machine.ts";
import type { Emitted } from "../referee.ts";
import { sight, type Sight } from "../sight.ts";
import { copyOfView, type MatchState, type Viewer } from "../state.ts";
import { buildsNamedIn, type Builds } from "../upgrade.ts";

interface Journal {
  header: Header;
  entries: readonly Entry[];
  /** Those that its `upgrade` entries name. */
  builds?: Builds;
}

export interface PlayedMove {
  position: number;
  seat: Seat;
  move: unknown;
}

const MIN_STEPS_PER_SNAPSHOT = 64;
const MAX_SNAPSHOTS = 400;
/** Nobody wants to watch a player think. A game's own pauses, such as a deal, may be longer. */
const MAX_DELAY_MS = { move: 2000, timeout: 4000 };
const UNSTAMPED_DELAY_MS = 600;

/**
 * Shows a journal at any position, from 0, the start of play, to `length`. A position counts steps.
 * Its methods throw if the rules refuse an entry.
 */
export class ReplayPlayer {
  readonly length: number;
  /** What `match.show` noted in the last step that was taken. */
  shown: Shown[] = [];
  /** Those of the last build, which make the views of every position. */
  readonly viewRules: Rules;

  readonly #rules: Rules;
  /** The builds that the match moved onto. The last one's view draws it all. */
  readonly #builds: string[];
  readonly #steps: Step[];
  readonly #startedAt: number | undefined;
  readonly #stepsPerSnapshot: number;
  readonly #snapshots: string[];
  readonly #fixed: unknown;
  /** Runs ahead of what is shown, and leaves the snapshots. */
  readonly #scout: Machine;
  #prepared = 0;
  #machine: Machine;
  #position = 0;

  constructor(rules: Rules, { header, entries, builds }: Journal) {
    const steps = [...stepsOf(entries)];
    // A match that never started is shown as it ended.
    const lobby = steps.findIndex(({ type }) => type === "start") + 1 || steps.length;
    this.#rules = rules;
    this.#builds = buildsNamedIn(entries);
    this.viewRules = builds?.get(this.#builds.at(-1) ?? "") ?? rules;
    this.#steps = steps.slice(lobby);
    this.#startedAt = steps[lobby - 1]?.at;
    this.length = this.#steps.length;
    this.#stepsPerSnapshot = Math.max(
      MIN_STEPS_PER_SNAPSHOT,
      Math.ceil(this.length / MAX_SNAPSHOTS),
    );
    this.#scout = new Machine(rules, header, undefined, builds);
    for (const step of steps.slice(0, lobby)) this.#scout.retake(step);
    this.#snapshots = [this.#scout.snapshot()];
    this.#machine = this.#scout.fork(this.#snapshots[0]);
    this.#fixed = throughJson(this.#sightOf("public", true).view?.fixed);
  }

  get position(): number {
    return this.#position;
  }

  /** Undefined unless the match is in real time. */
  get tickMs(): number | undefined {
    return isRealTime(this.#rules) ? tickMsOf(this.#rules) : undefined;
  }

  /** Seeking up to here is quick. */
  get prepared(): number {
    return this.#prepared;
  }

  /** It changes in place. */
  get state(): MatchState {
    return this.#machine.state;
  }

  /** How long to show this position, at normal speed, before the next step. */
  get delayMs(): number {
    const step = this.#steps[this.#position];
    if (!step) return Infinity;
    if (isRealTime(this.#rules)) return step.type === "tick" ? tickMsOf(this.#rules) : 0;
    const since = this.#position === 0 ? this.#startedAt : this.#steps[this.#position - 1].at;
    if (since === undefined || step.at === undefined) return UNSTAMPED_DELAY_MS;
    const most = step.type === "timeout" ? MAX_DELAY_MS.timeout : MAX_DELAY_MS.move;
    return Math.max(0, Math.min(step.at - since, most));
  }

  /** Every move of a turn-based match, with the position that it leads to. */
  moves(): PlayedMove[] {
    return this.#steps.flatMap((step, index) =>
      step.type === "move" ? { position: index + 1, seat: step.seat, move: step.move } : [],
    );
  }

  /** Each time that a seat took a move back or asked to or, with `agree`, answered another. */
  undos(): { position: number; seat: Seat; agree?: boolean }[] {
    return this.#steps.flatMap((step, index) =>
      step.type === "undo" ? { position: index + 1, seat: step.seat, agree: step.agree } : [],
    );
  }

  /** Those that the match was played by at this position. */
  get rules(): Rules {
    return this.#machine.rules;
  }

  /** Its view is a copy, but for `fixed`, which is always the same object. */
  sight(viewer: Viewer): Sight {
    const seen = this.#sightOf(viewer, false);
    const view = seen.view && { ...copyOfView(seen.view, this.viewRules), fixed: this.#fixed };
    return { ...seen, view };
  }

  view(viewer: Viewer): View | undefined {
    return this.sight(viewer).view;
  }

  #sightOf(viewer: Viewer, withFixed: boolean): Sight {
    const { state, upgrades } = this.#machine;
    const seenIn = (each: MatchState): Sight => {
      const rules = upgrades.rulesOf(each);
      const machine = { rules: withFixed ? rules : { ...rules, fixed: undefined }, state: each };
      return sight({ machine }, viewer, { watchesOn: viewer === "spectator" });
    };
    return this.#machine.looking(() => {
      const seen = seenIn(state);
      const ahead = seen.view && upgrades.ahead(this.#builds, state);
      return ahead ? { ...seen, view: { ...seen.view, ...seenIn(ahead).view! } } : seen;
    });
  }

  /** Takes the next step, if there is one, and returns its events. */
  step(): Emitted[] {
    if (this.#position === this.length) return [];
    const { shown, emitted } = this.#machine.retake(this.#steps[this.#position++]);
    const { state, upgrades } = this.#machine;
    // A view that was made for later rules could not draw what these show.
    const isOutdated =
      shown.length > 0 && this.#machine.looking(() => upgrades.ahead(this.#builds, state));
    this.shown = isOutdated ? [] : shown;
    return emitted;
  }

  /** Prepares so many more steps. A long match can so be prepared a little at a time. */
  prepare(steps: number): void {
    const end = Math.min(this.length, this.#prepared + steps);
    while (this.#prepared < end) {
      this.#scout.retake(this.#steps[this.#prepared++]);
      if (this.#prepared % this.#stepsPerSnapshot === 0) {
        this.#snapshots.push(this.#scout.snapshot());
      }
    }
  }

  /** A position outside the match means its nearer end. */
  seek(position: number): void {
    const target = Math.max(0, Math.min(Math.trunc(position) || 0, this.length));
    const index = Math.floor(target / this.#stepsPerSnapshot);
    const snapshotAt = index * this.#stepsPerSnapshot;
    if (target < this.#position || snapshotAt > this.#position) {
      this.prepare(snapshotAt - this.#prepared);
      this.#machine = this.#scout.fork(this.#snapshots[index]);
      this.#position = snapshotAt;
    }
    while (this.#position < target) this.step();
  }
}

/** The state after each step from the start of play. It is one object that changes in place. */
export function* statesOf(
  rules: Rules,
  { header, entries, builds }: Journal,
): Generator<MatchState> {
  const machine = new Machine(rules, header, undefined, builds);
  for (const step of stepsOf(entries)) {
    machine.retake(step);
    if (machine.state.world !== undefined) yield machine.state;
  }
}
