// Audits what rules declare of their secrets, by twins: matches that differ from the real one in a
// single draw, move or seat's data. While a seat sees the same in both, that difference is a secret.
import { hasBot, isStock } from "../../bots/bot.ts";
import { isRealTime, type Seat } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { randomMove, someMoves } from "../../rules/imagine.ts";
import type { Step } from "../../rules/journal.ts";
import { moveIn } from "../../rules/move.ts";
import type { Random } from "../../rules/random.ts";
import { tellsNoSecret } from "../../rules/undo/undoable.ts";
import { traceOf } from "../../server/loader/evaluate.ts";
import { differenceOf, Fault, shown } from "./fault.ts";
import { foreseen } from "./foresight.ts";
import { follow, historyOf, lineAt, type History, type Line } from "./history.ts";
import type { Seen } from "./seen.ts";
import type { Trial } from "./trial.ts";

/** For each match. To ask what a bot foresees costs far more than a twin. */
const TWINS = 16;
const FORESIGHTS = 3;
/** A move that a twin refuses is compared with all that it allows, if they are fewer than this. */
const MAX_OTHER_MOVES = 40;

/** The real match after one of its steps. */
interface Moment {
  /** By seat. */
  sights: unknown[];
  draws: number;
  /** A bot may search from here. */
  isSearched: boolean;
  /** The server would let the next step be taken back. */
  canUndoNext: boolean;
}

interface Twin {
  history: History;
  /** The index of the step that is the first to differ. */
  from: number;
  differsIn: string;
  /** The seat whose own move or data it is. */
  knownTo?: Seat;
}

/** Throws a `Fault`. With more `effort`, it tries the same twins first, and then others. */
export function auditSecrets({ subject, header, steps, hasSearched }: Trial, effort = 1): void {
  const { game, allowed, seatData, seen } = subject;
  const { rules } = game;
  const history = isRealTime(rules) ? undefined : historyOf(rules, header, steps);
  if (!history) return;
  // A game's own bot has only its view, unless it calls for a search. A journal may not show that.
  const matters = isStock(game) || hasSearched || effort > 1 || rules.secrets === false;
  const searches = matters && hasBot(game) && !allowed.includes("scramble");
  const hasUndo = history.rules.undo !== undefined && !allowed.includes("undo");
  const moments: Moment[] = [];
  for (const { line, draws } of follow(history)) {
    seen.readsSeatData ||= line.read.size > 0;
    const { state } = line;
    const next = history.steps[moments.length + 1];
    const isPublic = state.wait !== undefined && !state.wait.secret;
    moments.push({
      sights: state.seats.map((_, seat) => line.sight(seat)),
      draws,
      isSearched: searches && isPublic && (!!rules.scramble || rules.secrets === false),
      canUndoNext: hasUndo && isPublic && canUndo(line, next),
    });
    // The framework has looked too.
    line.read.clear();
  }
  if (!moments.some(({ isSearched, canUndoNext }) => isSearched || canUndoNext)) return;

  const random = seededRandom("twins", header.seed ?? "");
  for (let attempt = 0; attempt < effort; attempt++) {
    const alike: { twin: Twin; seat: Seat; until: number }[] = [];
    for (let count = 0; count < TWINS; count++) {
      const twin = twinOf(history, moments, seatData, random);
      const partings = twin && unlessThrown(seen, () => partingsOf(twin, moments));
      for (const [seat, { at, sight }] of partings?.entries() ?? []) {
        if (at <= twin!.from || seat === twin!.knownTo) continue;
        const told =
          moments[at - 1].canUndoNext &&
          unlessThrown(seen, () => toldBy(twin!, moments, seat, at, sight));
        if (told) throw new Fault("undo", told);
        // Just before the secret shows, its effect is nearest. One that never shows may yet matter.
        const until = sight ? at - 1 : twin!.from + random.int(at - twin!.from);
        if (!moments[until].isSearched) continue;
        alike.splice(sight ? 0 : alike.length, 0, { twin: twin!, seat, until });
      }
    }
    const distinct = alike.filter(({ twin }, at) => twin !== alike[at - 1]?.twin);
    for (const { twin, seat, until } of distinct.slice(0, FORESIGHTS)) {
      const secret = unlessThrown(seen, () => {
        const lines: [Line, Line] = [lineAt(history, until)!, lineAt(twin.history, until)!];
        return foreseen(lines, seat, history.steps.slice(until + 1), twin.differsIn);
      });
      if (!secret) continue;
      throw new Fault("scramble", rules.secrets === false ? `${secret} ${NOT_OPEN}` : secret);
    }
  }
}

const NOT_OPEN = "A game with such a secret must not say secrets: false.";

function canUndo({ rules, state }: Line, step: Step | undefined): boolean {
  if (step?.type !== "move") return false;
  return tellsNoSecret(rules, state, step.seat, moveIn(rules, state, step.move));
}

/** A match that was only imagined has no journal to show, so what it throws is only noted. */
function unlessThrown<Value>(seen: Seen, run: () => Value): Value | undefined {
  try {
    return run();
  } catch (error) {
    seen.imaginedFault ??= traceOf(error);
    return undefined;
  }
}

function twinOf(
  history: History,
  moments: Moment[],
  seatData: unknown[],
  random: Random,
): Twin | undefined {
  const { rules, lobby, steps } = history;
  const { draws } = moments.at(-1)!;
  const kind = random.int(4);
  if (kind === 0 && seatData.length > 1) {
    const seat = random.int(lobby.length);
    const step = lobby[seat];
    if (step.type !== "join") return undefined;
    const changed = {
      ...history,
      lobby: lobby.with(seat, { ...step, data: random.pick(seatData) }),
    };
    return { history: changed, from: 0, differsIn: `match.seatData(${seat})`, knownTo: seat };
  }
  if (kind > 1 && draws > 0) {
    const redrawn = { index: random.int(draws), shift: 1 - random.float() };
    const from = moments.findIndex((moment) => moment.draws > redrawn.index);
    return { history: { ...history, redrawn }, from, differsIn: "one draw from match.random" };
  }
  const from = random.int(moments.length);
  const step = steps[from];
  if (step.type !== "move") return undefined;
  const move = randomMove(rules, lineAt(history, from - 1)!.state.world, step.seat, random);
  if (move === undefined || sameData(move, step.move)) return undefined;
  const differsIn = `seat ${step.seat}'s move ${shown(step.move)}`;
  return { history: withMove(history, from, move), from, differsIn, knownTo: step.seat };
}

function withMove(history: History, index: number, move: unknown): History {
  return {
    ...history,
    steps: history.steps.with(index, { ...history.steps[index], move } as Step),
  };
}

/** By seat: the step at which it first sees something else, with that sight, or the twin stops. */
function partingsOf(twin: Twin, moments: Moment[]): { at: number; sight?: unknown }[] {
  const sights: { at: number; sight?: unknown }[] = moments[0].sights.map(() => ({ at: 0 }));
  let at = 0;
  for (const { line } of follow(twin.history)) {
    for (const [seat, parting] of sights.entries()) {
      if (parting.sight) continue;
      const sight = at < twin.from ? undefined : line.sight(seat);
      if (sight && !sameData(sight, moments[at].sights[seat])) parting.sight = sight;
      else parting.at++;
    }
    if (++at === moments.length || sights.every(({ sight }) => sight)) break;
  }
  return sights;
}

/** How the step of this index shows the seat a secret, if it does. */
function toldBy(
  { history, differsIn }: Twin,
  moments: Moment[],
  seat: Seat,
  at: number,
  sight: unknown,
): string | undefined {
  const step = history.steps[at];
  const real = moments[at]?.sights[seat];
  if (step?.type !== "move" || !real) return undefined;
  let how = "no legal move looks like it";
  if (sight) {
    const { path, one, other } = differenceOf(real, sight, "")!;
    how = `${path} becomes ${other} and not ${one}`;
  } else if (couldLookLike(history, at, step.seat, seat, real)) return undefined;
  const advice = history.rules.secrets === false ? NOT_OPEN : "Do not mark it undoable.";
  return (
    `Seat ${step.seat}'s move ${shown(step.move)} can be taken back, but shows seat ${seat} a secret. ` +
    `In a match that differs only in ${differsIn}, that seat sees the same until this move, and then ${how}. ${advice}`
  );
}

/** Whether another move of the mover's, in place of one that the twin refuses, may give this sight. */
function couldLookLike(
  history: History,
  at: number,
  mover: Seat,
  seat: Seat,
  sight: unknown,
): boolean {
  const { world } = lineAt(history, at - 1)!.state;
  const moves = someMoves(history.rules, world, mover, seededRandom("other"), MAX_OTHER_MOVES);
  if (moves.length === 0 || moves.length >= MAX_OTHER_MOVES) return true;
  return moves.some((move) =>
    sameData(lineAt(withMove(history, at, move), at)?.sight(seat), sight),
  );
}
