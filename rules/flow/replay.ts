import type { GameEvent, Rules, Seat } from "../contract.ts";
import { throughJson } from "../data.ts";
import { sameWorld } from "../digest.ts";
import { parse, stringify, type Keeping } from "../pack.ts";
import { randomWith, type Random } from "../random.ts";
import { isAwaited, nameOf, seatsIn, type MatchState } from "../state.ts";
import type { FlowDefinition } from "./contract.ts";
import type { FlowRecord, Input } from "./record.ts";
import { FlowRun, type Host } from "./run.ts";

const runs = new WeakMap<object, FlowRun>();

/** The run whose generator works on this very world. A copy of the world has none. */
export function runOf(world: unknown): FlowRun | undefined {
  return runs.get(world as object);
}

type Referee = Omit<
  Host,
  "seatCount" | "isAwaited" | "key" | "changeRules" | "isPlaying" | "msLeft"
> & {
  changeRules(): { rules: Rules; world: unknown } | undefined;
};

/**
 * Gives a started match its run, and that run its referee. For a state that came from JSON it plays
 * the round again, and `state.world` is then another object.
 */
export function attachRun(rules: FlowDefinition, state: MatchState, referee: Referee): FlowRun {
  const host = hostOf(state, referee);
  const run =
    runOf(state.world) ?? (state.flow ? resumed(rules, state) : first(rules, state, host));
  run.host = host;
  adopt(state, run);
  return run;
}

export function adopt(state: MatchState, run: FlowRun): void {
  state.world = run.world;
  state.flow = run.record;
  runs.set(run.world, run);
}

function hostOf(state: MatchState, referee: Referee): Host {
  const { random, out, endWait, seatData, name } = referee;
  return {
    random,
    out,
    emit: (event, to) => referee.emit(event, to),
    show: (label) => referee.show(label, state.world as object),
    endWait,
    seatData,
    name,
    legacy: state.legacy === true,
    key: state.random.key,
    changeRules(run) {
      const { rules, world } = referee.changeRules() ?? {};
      if (!rules) return undefined;
      run.world = world as object;
      adopt(state, run);
      return rules as Rules & FlowDefinition;
    },
    get now() {
      return referee.now;
    },
    get isPlaying() {
      return state.phase === "playing";
    },
    get msLeft() {
      const { ms, since = 0 } = state.wait ?? {};
      return ms === undefined ? undefined : Math.max(0, since + ms - state.at);
    },
    get seatCount() {
      return state.seats.length;
    },
    isAwaited: (seat) => isAwaited(state, seat),
  };
}

function first(rules: FlowDefinition, state: MatchState, host: Host): FlowRun {
  const { world } = state;
  if (typeof world !== "object" || world === null) {
    throw new TypeError("setup() must return an object, which round() then changes.");
  }
  const start = {
    world: stringify(rules, world, state.legacy),
    table: seatsIn(state),
    left: [],
    now: host.now,
  };
  return new FlowRun(rules, world, start, host);
}

function resumed(rules: FlowDefinition, state: MatchState): FlowRun {
  const record = state.flow!;
  if (state.phase === "over") {
    const run = new FlowRun(
      rules,
      state.world as object,
      record.start,
      playback(state, record, {}),
    );
    Object.assign(run.record, record);
    return run;
  }
  const run = replayRound(rules, state, record);
  // They differ only if a test has rigged the world, or `check` has scrambled it.
  if (!sameWorld(rules, run.world, state.world)) {
    const now = record.inputs.at(-1)?.now ?? record.start.now;
    run.record.inputs.push({
      type: "scramble",
      world: stringify(rules, state.world, state.legacy),
      now,
    });
    overwrite(rules, run.world, state.world as object);
  }
  run.checksQuestions = true;
  return run;
}

/** Ways to watch a round as it is played again, and to play it differently. */
export interface Variation {
  /** The number to use in place of a recorded draw. `below` is undefined for a float. */
  draw?(index: number, recorded: number, below?: number): number;
  input?(index: number, recorded: Input, run: FlowRun): Input;
  emit?(event: GameEvent, to?: Seat): void;
  show?(label: string, world: object): void;
  /** Called at each wait. */
  waiting?(run: FlowRun): void;
}

/** A new run that stands where the record ends. Throws if the round does not get there. */
export function replayRound(
  rules: FlowDefinition,
  state: MatchState,
  record: FlowRecord,
  variation: Variation = {},
): FlowRun {
  const host = playback(state, record, variation);
  const run = new FlowRun(rules, parse(rules, record.start.world) as object, record.start, host);
  run.checksQuestions = false;
  function next(): void {
    run.next();
    if (run.record.rounds > 0 || !run.open) throw new Error(DIVERGED);
    variation.waiting?.(run);
  }
  next();
  for (let index = 0; index < record.inputs.length; index++) {
    const input = variation.input?.(index, record.inputs[index], run) ?? record.inputs[index];
    host.now = input.now;
    host.msLeft = input.type === "next" ? input.msLeft : undefined;
    if (input.type === "move") run.move(input.seat, input.move);
    else if (input.type === "next") next();
    else if (input.type === "scramble") {
      overwrite(rules, run.world, parse(rules, input.world) as object);
      run.record.inputs.push(input);
    } else run[input.type](input.seat);
  }
  if (run.record.draws.length !== record.draws.length) throw new Error(DIVERGED);
  run.record.rounds = record.rounds;
  run.record.log = record.log;
  return run;
}

const DIVERGED =
  "round() goes another way when it is played again. Keep all that outlives a round in the world.";

/** A host that gives the recorded time and draws, and on which nothing has any effect. */
function playback(
  state: MatchState,
  { start, draws }: FlowRecord,
  variation: Variation,
): Host & { now: number; msLeft: number | undefined } {
  let drawn = 0;
  function draw(below?: number): number {
    const index = drawn++;
    if (!(draws[index] < (below ?? 1))) throw new Error(DIVERGED);
    return variation.draw?.(index, draws[index], below) ?? draws[index];
  }
  const random: Random = randomWith(draw, draw);
  return {
    random,
    now: start.now,
    seatCount: state.seats.length,
    legacy: state.legacy === true,
    key: state.random.key,
    changeRules: () => undefined,
    name: (seat) => nameOf(state, seat),
    seatData: (seat) => throughJson(state.seats[seat]?.data),
    emit: (event, to) => variation.emit?.(event, to),
    show: (label, world) => variation.show?.(label, world),
    isPlaying: true,
    msLeft: undefined,
    out() {},
    endWait() {},
    isAwaited: () => false,
  };
}

/** Makes one world equal to another, and keeps those of its parts that already are. */
export function overwrite(rules: Keeping, world: object, source: object): void {
  const [target, wanted] = [world, source] as Record<string, unknown>[];
  for (const key in target) if (!(key in wanted)) delete target[key];
  for (const key in wanted)
    if (!sameWorld(rules, target[key], wanted[key])) target[key] = wanted[key];
}
