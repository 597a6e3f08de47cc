import type { GameEvent, Rules, Seat } from "../contract.ts";
import { throughJson } from "../data.ts";
import { sameWorld } from "../digest.ts";
import { parse, stringify } from "../pack.ts";
import { randomWith, type Random } from "../random.ts";
import { isAwaited, nameOf, seatsIn, type MatchState } from "../state.ts";
import type { FlowDefinition } from "./contract.ts";
import { keepingParts, overwrite, partsOf } from "./parts.ts";
import type { FlowRecord, Input } from "./record.ts";
import { Execution, type Host } from "./execution.ts";

const executions = new WeakMap<object, Execution>();

/** The execution whose generator works on this very world. A copy of the world has none. */
export function executionOf(world: unknown): Execution | undefined {
  return executions.get(world as object);
}

type Referee = Omit<
  Host,
  "seatCount" | "isAwaited" | "key" | "changeRules" | "isPlaying" | "msLeft"
> & {
  changeRules(): { rules: Rules; world: unknown } | undefined;
};

/**
 * Gives a started match its execution, and that execution its referee. For a state that came from JSON it plays
 * the round again, and `state.world` is then another object.
 */
export function attachExecution(
  rules: FlowDefinition,
  state: MatchState,
  referee: Referee,
): Execution {
  const host = hostOf(state, referee);
  const execution =
    executionOf(state.world) ?? (state.flow ? resumed(rules, state) : first(rules, state, host));
  execution.host = host;
  adopt(state, execution);
  return execution;
}

export function adopt(state: MatchState, execution: Execution): void {
  state.world = execution.world;
  state.flow = execution.record;
  executions.set(execution.world, execution);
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
    changeRules(execution) {
      const { rules, world } = referee.changeRules() ?? {};
      if (!rules) return undefined;
      execution.world = world as object;
      adopt(state, execution);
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

function first(rules: FlowDefinition, state: MatchState, host: Host): Execution {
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
  const execution = new Execution(rules, world, start, host);
  // What `setup` and `join` have logged.
  execution.record.log = state.log ?? [];
  state.log &&= undefined;
  return execution;
}

function resumed(rules: FlowDefinition, state: MatchState): Execution {
  const record = state.flow!;
  if (state.phase === "over") {
    const execution = new Execution(
      rules,
      state.world as object,
      record.start,
      playback(state, record, {}),
    );
    Object.assign(execution.record, record);
    return execution;
  }
  let execution = replayRound(rules, state, record);
  // They differ only if the world has been edited, or `check` has scrambled it.
  if (!sameWorld(rules, execution.world, state.world)) {
    const now = record.inputs.at(-1)?.now ?? record.start.now;
    const world = stringify(rules, state.world, state.legacy);
    const inputs: Input[] = [...record.inputs, { type: "scramble", world, now }];
    execution = replayRound(rules, state, { ...record, inputs });
  }
  execution.checksQuestions = true;
  return execution;
}

/** Ways to watch a round as it is played again, and to play it differently. */
export interface Variation {
  /** The number to use in place of a recorded draw. `below` is undefined for a float. */
  draw?(index: number, recorded: number, below?: number): number;
  input?(index: number, recorded: Input, execution: Execution): Input;
  emit?(event: GameEvent, to?: Seat): void;
  show?(label: string, world: object): void;
  /** Called at each wait. */
  waiting?(execution: Execution): void;
}

/** A new execution that stands where the record ends. Throws if the round does not get there. */
export function replayRound(
  rules: FlowDefinition,
  state: MatchState,
  record: FlowRecord,
  variation: Variation = {},
): Execution {
  const host = playback(state, record, variation);
  const world = parse(rules, record.start.world) as object;
  // A part that the round itself has put into the world may be a constant of the game's module.
  const own = record.inputs.some(({ type }) => type === "scramble") ? partsOf(world) : undefined;
  const execution = new Execution(rules, world, record.start, host);
  execution.checksQuestions = false;
  function next(): void {
    execution.next();
    if (execution.record.rounds > 0 || !execution.open) throw new Error(DIVERGED);
    variation.waiting?.(execution);
  }
  next();
  for (let index = 0; index < record.inputs.length; index++) {
    const input = variation.input?.(index, record.inputs[index], execution) ?? record.inputs[index];
    host.now = input.now;
    host.msLeft = input.type === "next" ? input.msLeft : undefined;
    if (input.type === "move") execution.move(input.seat, input.move);
    else if (input.type === "next") next();
    else if (input.type === "scramble") {
      const wanted = parse(rules, input.world) as object;
      keepingParts(
        world,
        (part) => own!.has(part),
        () => overwrite(rules, world, wanted),
      );
      execution.record.inputs.push(input);
    } else execution[input.type](input.seat);
  }
  if (execution.record.draws.length !== record.draws.length) throw new Error(DIVERGED);
  execution.record.rounds = record.rounds;
  execution.record.log = record.log;
  return execution;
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
