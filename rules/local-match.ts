import type { Bot, Playable } from "../bots/bot.ts";
import { isRealTime, versionOf, type Lagged, type Rules, type Seat } from "./contract.ts";
import type { EventOf, InputOf, MoveOf, OptionsOf, OwnOf, ViewOf, WorldOf } from "./contract.ts";
import { throughJson } from "./data.ts";
import { entriesOf, SEMANTICS, stepsOf } from "./journal.ts";
import type { Entry, Header, Level, Step, StepOf } from "./journal.ts";
import { parseOptions } from "./options.ts";
import { nextSeat } from "./seats.ts";
import type { Sight } from "./sight.ts";
import { copyOfView, seatOf, type FinalOutcome } from "./state.ts";
import { joining, Table } from "./table.ts";
import { parseOrRefuse } from "./text/complaint.ts";
import { startOf, type Takeback } from "./undo/undo.ts";
import { banksAt } from "./waits/clock.ts";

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
  const parsed = parseOptions(rules, settings.options) as OptionsOf<R>;
  const header: Header = settings.journal?.header ?? {
    game: game.name ?? "local",
    version: versionOf(rules),
    semantics: SEMANTICS,
    options: game.prepare?.(parsed, game.maps?.shipped ?? {}) ?? parsed,
    secret: "",
    seed: settings.seed ?? "1",
  };
  const table = new Table(game as Playable, header);
  const { machine } = table;
  let advancedTo = 0;
  const time = (): number => Math.max(advancedTo, machine.state.at);

  function attempt(step: Step): string | undefined {
    const isLater = advancedTo > machine.state.at;
    return table.attempt(isLater ? { ...step, at: advancedTo } : step)?.message;
  }

  function insist(refusal: string | undefined): void {
    if (refusal !== undefined) throw new Error(refusal);
  }

  function arriving(): StepOf<"join"> {
    const seat = nextSeat(machine);
    const data = throughJson(settings.seatData?.[seat]);
    return joining(seat, data === undefined ? {} : { data });
  }

  function sightOf(seat: Seat): Sight | undefined {
    return seat in machine.state.seats ? table.sight(seat, true) : undefined;
  }

  if (settings.journal) table.retake(stepsOf(settings.journal.entries));
  else {
    const count = settings.seats ?? Math.max(1, machine.range.min);
    for (let seat = 0; seat < count; seat++) insist(attempt(arriving()));
    insist(attempt(startOf(rules)));
  }

  return {
    move: (seat, move) => attempt({ type: "move", seat, move }),
    moves: (seat) => (sightOf(seat)?.moves ?? []) as MoveOf<R>[],
    canMove: (seat) => sightOf(seat)?.canMove ?? false,
    view: (seat?: Seat) => copyOfView(table.sight(seat ?? "spectator").view!, rules) as ViewOf<R>,
    expire: () => attempt({ type: "timeout" }),
    advance(ms) {
      if (isRealTime(rules)) throw new TypeError("Time passes in this game by step().");
      if (!(ms >= 0 && ms < Infinity)) throw new RangeError(`Time cannot advance by ${ms} ms.`);
      const until = time() + ms;
      while ((machine.state.wait?.dueAt ?? Infinity) <= until) insist(attempt({ type: "timeout" }));
      advancedTo = until;
    },
    step(given = {}) {
      if (!isRealTime(rules)) throw new TypeError("This game takes moves, not inputs.");
      const inputsOf = (seat: Seat): Lagged<object>[] =>
        ([given[seat] ?? []].flat() as { lag?: number }[]).map(({ lag = 0, ...input }) => ({
          ...parseOrRefuse("input", rules.input, input),
          lag,
        }));
      insist(table.tick(inputsOf)?.message);
    },
    join() {
      const step = arriving();
      return attempt(step) ?? seatOf(machine.state, step.player)!;
    },
    resign: (seat) => attempt({ type: "leave", seat, reason: "resigned" }),
    undo: (seat, agree) => attempt({ type: "undo", seat, ...(agree !== undefined && { agree }) }),
    takeback: (seat) => table.sight(seat).takeback,
    async botMove(seat, level = "medium") {
      if (!(seat in machine.state.seats))
        throw new RangeError(
          `botMove(${seat}): there is no such seat. Give localMatch more seats.`,
        );
      return table.botMove(seat, level) as InputOf<R>;
    },
    events: () => machine.takeEmitted(),
    get awaited() {
      return table.awaited;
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
      return { header, entries: throughJson(entriesOf(table.steps)) };
    },
  };
}
