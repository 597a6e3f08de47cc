import { botTask, think, type Bot } from "../bots/bot.ts";
import { isRealTime, versionOf, type Inputs, type Rules, type Seat } from "./contract.ts";
import type { EventOf, InputOf, MoveOf, OptionsOf, OwnOf, ViewOf, WorldOf } from "./contract.ts";
import { banksAt } from "./waits/clock.ts";
import { throughJson } from "./data.ts";
import { DigestBudget } from "./digest.ts";
import { entriesOf, SEMANTICS, stepsOf } from "./journal.ts";
import type { Entry, Header, Level, Step } from "./journal.ts";
import { Machine } from "./machine.ts";
import { parseOptions } from "./options.ts";
import { nextSeat } from "./seats.ts";
import { parseOrRefuse } from "./text/complaint.ts";
import { copyOfView, isAwaited, seatOf, seatsIn, type FinalOutcome } from "./state.ts";
import { startOf, takebackOf, type Takeback } from "./undo/undo.ts";
import { canMove, legalMoves } from "./waits/wait.ts";

/** The parts of a game that a match needs without a server. */
interface LocalGame<R extends Rules> {
  name?: string;
  rules: R;
  bot?: Bot<R>;
  spectators?: { live?: boolean };
  maps?: { shipped: Record<string, string> };
  prepare?(options: OptionsOf<R>, maps: Record<string, string>): OptionsOf<R>;
}

interface LocalSettings<R extends Rules> {
  options?: Partial<OptionsOf<R>>;
  /** How many seats are taken at the start. Default: the fewest that the game allows. */
  seats?: number;
  /** A server's match with the same seed draws the same numbers. Default: "1". */
  seed?: string;
  /** By seat, what the rules read as `match.seatData(seat)`. */
  seatData?: Record<Seat, unknown>;
  /** Goes on from the end of another match's `journal`, with its options, seats and draws. */
  journal?: { header: Header; entries: readonly Entry[] };
}

type LocalInput<R extends Rules> = Partial<InputOf<R>> & { lag?: number };

/** A started match with no server or socket, in which time stands still until it is told to pass.
 * What the game's code throws is thrown on. */
export interface LocalMatch<R extends Rules> {
  /** Undefined, or the refusal. */
  move(seat: Seat, move: MoveOf<R>): string | undefined;
  /** The legal moves: out of turn, only the `anytime` ones and the seat's actions. */
  moves(seat: Seat): MoveOf<R>[];
  /** Whether the seat is awaited and has something to do. */
  canMove(seat: Seat): boolean;
  /** A copy of what the seat sees. */
  view(seat: Seat): ViewOf<R>;
  /** A copy of what a spectator sees. */
  view(): Omit<ViewOf<R>, "own"> & { own: OwnOf<R> | undefined };
  /** Lets the pending deadline pass. If there is none, it changes nothing and says so. */
  expire(): string | undefined;
  /** Lets time pass in a turn-based game, and with it every deadline that falls due. */
  advance(ms: number): void;
  /** Steps a real-time game. A seat may give one input or several. */
  step(inputs?: Record<Seat, LocalInput<R> | LocalInput<R>[]>): void;
  /** Seats a latecomer, and returns the seat or the refusal. */
  join(): Seat | string;
  resign(seat: Seat): string | undefined;
  /** Takes back the seat's last move, or asks to. With `agree`, it answers another seat's asking. */
  undo(seat: Seat, agree?: boolean): string | undefined;
  takeback(seat: Seat): Takeback;
  /** The move or input that a bot would make. It is not played, but its commands are. */
  botMove(seat: Seat, level?: Level): Promise<InputOf<R>>;
  /** The events since the last call. */
  events(): { event: EventOf<R>; to?: Seat }[];
  /** The seats that may move now. */
  readonly awaited: Seat[];
  /** Until the deadline, if there is one. */
  readonly msLeft: number | undefined;
  /** The milliseconds in each seat's time bank, if the match has a clock. */
  readonly banks: number[] | undefined;
  /** Undefined until the match is over. */
  readonly outcome: FinalOutcome | undefined;
  /** The world itself, for a test to read or rig. */
  readonly world: WorldOf<R>;
  readonly journal: { header: Header; entries: Entry[] };
}

export function localMatch<R extends Rules>(
  game: LocalGame<R>,
  settings: LocalSettings<R> = {},
): LocalMatch<R> {
  const { rules } = game;
  if (!rules)
    throw new TypeError(
      "localMatch() takes a game: give it { rules }, or what defineGame() returns.",
    );
  const playable = game as { rules: Rules; bot?: Bot };
  const parsed = parseOptions(rules, settings.options) as OptionsOf<R>;
  const header: Header = settings.journal?.header ?? {
    game: game.name ?? "local",
    version: versionOf(rules),
    semantics: SEMANTICS,
    options: game.prepare?.(parsed, game.maps?.shipped ?? {}) ?? parsed,
    secret: "",
    seed: settings.seed ?? "1",
  };
  const machine = new Machine(rules, header);
  const steps: Step[] = [];
  /** Only to find a world that cannot be kept. */
  const digests = new DigestBudget();
  const memories: object[] = [];
  let advancedTo = 0;
  const time = (): number => Math.max(advancedTo, machine.state.at);

  function attempt(step: Step): string | undefined {
    const refusal = machine.apply(
      advancedTo > machine.state.at ? { ...step, at: advancedTo } : step,
    );
    if (refusal) return refusal.message;
    steps.push(throughJson(machine.taken!));
    if (machine.fault) throw machine.fault.error;
    digests.after(1, rules, machine.state);
    return undefined;
  }

  function insist(step: Step): void {
    const refusal = attempt(step);
    if (refusal !== undefined) throw new Error(refusal);
  }

  function joining(): Step & { type: "join" } {
    const seat = nextSeat(machine);
    const data = throughJson(settings.seatData?.[seat]);
    return {
      type: "join",
      player: `player-${seat}`,
      name: `Seat ${seat}`,
      ...(data !== undefined && { data }),
    };
  }

  if (settings.journal) {
    for (const step of stepsOf(settings.journal.entries)) {
      machine.retake(step);
      if (machine.fault) throw machine.fault.error;
      steps.push(step);
    }
  } else {
    const count = settings.seats ?? Math.max(1, machine.range.min);
    for (let seat = 0; seat < count; seat++) insist(joining());
    insist(startOf(rules));
  }

  return {
    move: (seat, move) => attempt({ type: "move", seat, move }),
    moves(seat) {
      const { state } = machine;
      if (isRealTime(rules) && state.phase === "playing" && seatsIn(state).includes(seat)) {
        return legalMoves(rules, machine.view(seat)!, seat, true) as MoveOf<R>[];
      }
      if (!state.wait || !(seatsIn(state).includes(seat) || isAwaited(state, seat))) return [];
      return legalMoves(rules, machine.view(seat)!, seat, isAwaited(state, seat)) as MoveOf<R>[];
    },
    canMove: (seat) =>
      isAwaited(machine.state, seat) && canMove(rules, machine.view(seat)!, seat, true),
    view(seat?: Seat) {
      const seesAll = game.spectators?.live || machine.state.phase === "over";
      return copyOfView(
        machine.view(seat ?? (seesAll ? "spectator" : "public"))!,
        rules,
      ) as ViewOf<R>;
    },
    expire: () => attempt({ type: "timeout" }),
    advance(ms) {
      if (isRealTime(rules)) throw new TypeError("Time passes in this game by step().");
      if (!(ms >= 0 && ms < Infinity)) throw new RangeError(`Time cannot advance by ${ms} ms.`);
      const until = time() + ms;
      while ((machine.state.wait?.dueAt ?? Infinity) <= until) insist({ type: "timeout" });
      advancedTo = until;
    },
    step(given = {}) {
      if (!isRealTime(rules)) throw new TypeError("This game takes moves, not inputs.");
      const inputs: Inputs = {};
      for (const seat of seatsIn(machine.state)) {
        const list = [given[seat] ?? []].flat() as { lag?: number }[];
        if (list.length === 0) continue;
        inputs[seat] = list.map(({ lag = 0, ...input }) => ({
          ...parseOrRefuse("input", rules.input, input),
          lag,
        }));
      }
      insist({ type: "tick", inputs });
    },
    join() {
      const step = joining();
      return attempt(step) ?? seatOf(machine.state, step.player)!;
    },
    resign: (seat) => attempt({ type: "leave", seat, reason: "resigned" }),
    undo: (seat, agree) => attempt({ type: "undo", seat, ...(agree !== undefined && { agree }) }),
    takeback: (seat) => takebackOf(machine.state, seat),
    async botMove(seat, level = "medium") {
      if (!(seat in machine.state.seats))
        throw new RangeError(
          `botMove(${seat}): there is no such seat. Give localMatch more seats.`,
        );
      const task = botTask(playable, machine, seat, level);
      const move = think(playable, task, (memories[seat] ??= {})) as InputOf<R>;
      for (const command of task.commands ?? []) attempt({ type: "move", seat, move: command });
      return move;
    },
    events: () => machine.takeEmitted(),
    get awaited() {
      return [...machine.state.seats.keys()].filter((seat) => isAwaited(machine.state, seat));
    },
    get msLeft() {
      const dueAt = machine.state.wait?.dueAt;
      return dueAt === undefined ? undefined : dueAt - time();
    },
    get banks() {
      return banksAt(machine.state, time());
    },
    get outcome() {
      return machine.state.outcome;
    },
    get world() {
      return machine.state.world as WorldOf<R>;
    },
    get journal() {
      return { header, entries: entriesOf(steps) };
    },
  };
}
