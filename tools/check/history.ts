// A match played again with one thing changed: a draw, a move or a seat's data. It goes through the
// rules alone, so it is a match that could really have been played.
import type { Seat, TurnRules } from "../../rules/contract.ts";
import { copyOf, throughJson } from "../../rules/data.ts";
import { keyFrom } from "../../rules/fairness.ts";
import type { Header, Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { readMove } from "../../rules/move.ts";
import { randomFrom, randomWith, type Random } from "../../rules/random.ts";
import { Referee } from "../../rules/referee.ts";
import { sight } from "../../rules/sight.ts";
import type { MatchState } from "../../rules/state.ts";

/** Each change plays a history again, so only so many of a match's steps are in it. */
const MAX_STEPS = 200;

export interface History {
  rules: TurnRules;
  header: Header;
  lobby: Step[];
  /** The start, and the moves, deadlines and leavings that followed. */
  steps: Step[];
  /** The draw of this number, counted over the match, comes out otherwise. */
  redrawn?: { index: number; shift: number };
}

/** As far as the first latecomer or undo. Undefined if the match has no start of its own. */
export function historyOf(rules: TurnRules, header: Header, all: Step[]): History | undefined {
  const start = all.findIndex((step) => step.type === "start" && !step.from);
  if (start < 0 || header.semantics === undefined) return undefined;
  const steps = all.slice(start, start + MAX_STEPS);
  const end = steps.findIndex(({ type }, at) => at > 0 && !/^(move|timeout|leave)$/.test(type));
  return {
    rules,
    header,
    lobby: all.slice(0, start),
    steps: end < 0 ? steps : steps.slice(0, end),
  };
}

/** A match that is played on by a generator of the caller's. */
export class Line {
  readonly rules: TurnRules;
  readonly state: MatchState;
  /** The seats whose `seatData` the rules have read. */
  readonly read = new Set<Seat>();

  readonly #referee: Referee;

  constructor(rules: TurnRules, state: MatchState, random: Random) {
    this.rules = rules;
    this.state = state;
    this.#referee = new Referee(rules, state, random);
    for (const [seat, each] of state.seats.entries()) {
      const { data } = each;
      const get = (): unknown => (this.read.add(seat), data);
      Object.defineProperty(each, "data", { get, configurable: true, enumerable: false });
    }
  }

  start(options: unknown): void {
    this.state.phase = "playing";
    this.#referee.start(structuredClone(options));
  }

  /** False if the step is not possible here. */
  take(step: Step): boolean {
    const { rules, state } = this;
    const referee = this.#referee;
    if (state.phase !== "playing") return false;
    referee.emitted.length = 0;
    state.at = Math.max(state.at, step.at ?? 0);
    if (step.type === "move") {
      const read = readMove(rules, state, copyOf(step.move));
      if (typeof read === "string" || referee.refusal(step.seat, read.move, read.kept))
        return false;
      referee.play(step.seat, read.move);
    } else if (step.type === "leave") referee.leave(step.seat, step.reason);
    else if (state.wait?.dueAt === undefined) return false;
    else referee.expire();
    return true;
  }

  /** All that the seat is shown after the last step. */
  sight(seat: Seat): Record<string, unknown> {
    const { rules, state } = this;
    const { view, wait, channels } = sight({ machine: { rules, state } }, seat);
    const { awaited, dueAt } = wait;
    return throughJson({
      ...view,
      events: this.#referee.emitted
        .filter(({ to = seat }) => to === seat)
        .map(({ event }) => event),
      outcome: state.outcome,
      wait: { awaited, dueAt },
      out: state.seats.map(({ out }) => out !== undefined),
      chat: channels,
    });
  }
}

/** Yields the same line after each step, with the count of its draws, until a step is refused. */
export function* follow(history: History): Generator<{ line: Line; draws: number }> {
  const { rules, header, lobby, steps, redrawn } = history;
  const machine = new Machine(rules, header);
  for (const step of lobby) machine.apply(step);
  const { state } = machine;
  const salts = state.salts.map(({ salt }) => salt);
  const real = randomFrom({ key: keyFrom(header, salts), position: 0 });
  let draws = 0;
  const shift = (): number => (draws++ === redrawn?.index ? redrawn.shift : 0);
  const random = randomWith(
    (below) => (real.int(below) + Math.ceil(shift() * (below - 1))) % below,
    () => (real.float() + shift()) % 1,
  );
  const line = new Line(rules, state, random);
  state.at = Math.max(state.at, steps[0].at ?? 0);
  line.start(header.options);
  yield { line, draws };
  for (const step of steps.slice(1)) {
    if (!line.take(step)) return;
    yield { line, draws };
  }
}

/** The line after the step of this index, if the history gets that far. */
export function lineAt(history: History, index: number): Line | undefined {
  let at = 0;
  for (const { line } of follow(history)) if (at++ === index) return line;
  return undefined;
}
