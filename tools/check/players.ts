import { hasBot, isStock, offeredTo } from "../../bots/bot.ts";
import { isRealTime, type Seat, type TurnRules } from "../../rules/contract.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { executionOf } from "../../rules/flow/replay.ts";
import { LEVELS, type Level, type Step } from "../../rules/journal.ts";
import type { Random } from "../../rules/random.ts";
import { samplerOf } from "../../rules/samples.ts";
import { countIn, seatsIn } from "../../rules/state.ts";
import { legalMoves, turnMoves } from "../../rules/waits/wait.ts";
import { joining, type Players } from "../../rules/table.ts";
import { Fault, shown } from "./fault.ts";
import type { Trial } from "./trial.ts";

/** After so many steps, the players stop their mischief and try to finish. */
const PLAYFUL_STEPS = 400;
const TICKS_PER_INPUT = 10;
const TICKS_PER_COMMAND = 20;
const MAX_LAG = 6;
const GUESSES = 200;
const MAX_THINKING_MS = 5000;
/** The share of a match's moves that its bot makes is one of these. The stock bot is slow. */
const OWN_BOT_SHARES = [0, 0.5, 1];
const STOCK_BOT_SHARES = [0, 0, 0.1];

export const QUICKLY = { level: "easy" } as const;

/**
 * Unruly players also join late, let deadlines pass and try moves that are not listed. Only quitting
 * ones do what may end the match before its time.
 */
export type Manner = "orderly" | "unruly" | "quitting";

/** The joining of the next seat, with one of the samples of `seatData`. */
export function arriving({ subject: { seatData }, header, machine }: Trial): Step {
  const seat = machine.state.seats.length;
  if (seatData.length === 0) return joining(seat);
  return joining(seat, { data: seededRandom("data", header.seed ?? "", seat).pick(seatData) });
}

/** The levels that are quick enough to ask thousands of times. */
function quickLevels({ subject: { game } }: Trial): readonly Level[] {
  return !isStock(game) && !game.bot!.searches ? LEVELS : ["easy"];
}

/** Returns a function that takes one more step of the trial, and says whether it found one to take. */
export function playersOf(
  trial: Trial,
  manner: Manner,
  seed = trial.header.seed ?? "",
): () => boolean {
  const unruly = manner !== "orderly";
  const { machine, subject } = trial;
  const { rules } = subject.game;
  const random = seededRandom("players", seed);
  const timing = seededRandom("timing", seed);
  const level = random.pick(quickLevels(trial));
  const botShare = hasBot(subject.game)
    ? random.pick(isStock(subject.game) ? STOCK_BOT_SHARES : OWN_BOT_SHARES)
    : 0;
  const held: object[] = [];
  const drawCommand = isRealTime(rules) && rules.move && samplerOf(rules.move);
  const { anytime } = rules as TurnRules;
  const oneIn = (count: number): boolean => random.int(count) === 0;
  const isLate = (): boolean => trial.age >= PLAYFUL_STEPS;

  function mischief(): boolean {
    const { state } = machine;
    const rarity = isRealTime(rules) ? 300 : 30;
    if (rules.join && oneIn(rarity)) return trial.take(arriving(trial));
    const mayGo = countIn(state) > (manner === "quitting" ? 0 : 2);
    if (mayGo && oneIn(2 * rarity)) {
      return trial.take({ type: "leave", seat: random.pick(seatsIn(state)), reason: "resigned" });
    }
    if (isRealTime(rules)) return false;
    if (state.undo && oneIn(8)) return takeBack();
    const mayBeLate = state.wait?.dueAt !== undefined && (manner === "quitting" || rules.timeout);
    if (mayBeLate && oneIn(rarity)) return trial.take({ type: "timeout" });
    return oneIn(4) && guess(trial, trial.awaited, random);
  }

  /** Asks to undo or, if somebody is asking, agrees. */
  function takeBack(): boolean {
    const { undo, seats } = machine.state;
    if (!undo!.request) return trial.take({ type: "undo", seat: random.int(seats.length) });
    return trial.take({ type: "undo", seat: undo!.request.voters[0], agree: true });
  }

  /** A time short of the deadline, so that `match.now` and time banks run. */
  function afterThinking(): number {
    const { at, wait } = machine.state;
    const mostMs = Math.min(MAX_THINKING_MS, ((wait?.dueAt ?? Infinity) - at) / 4);
    return at + Math.floor(timing.float() * mostMs);
  }

  /** Now and then any seat gives a command or makes an `anytime` move: a listed one, or one of the right shape. */
  function interject(): boolean {
    const seats = seatsIn(machine.state);
    const isDue = drawCommand ? oneIn(TICKS_PER_COMMAND) : anytime && !isLate() && oneIn(8);
    if (!isDue || seats.length === 0) return false;
    const seat = random.pick(seats);
    const listed = legalMoves(rules, machine.view(seat)!, seat, isRealTime(rules));
    const move = listed.length > 0 ? random.pick(listed) : (drawCommand || subject.sample)(random);
    const { success, data } = rules.move!.safeParse(structuredClone(move));
    if (anytime && !(success && anytime(data))) return false;
    if (trial.take({ type: "move", seat, move })) return true;
    if (listed.length === 0) return false;
    throw new Fault("listed", `Seat ${seat} is offered ${shown(move)}, which is refused.`);
  }

  /** Now and then a seat that is not awaited moves as its bot would or, in a flow, at random. */
  function actOutOfTurn(): boolean {
    const isTurn = machine.state.wait?.turn !== undefined;
    if (!(isTurn || anytime) || isLate() || !oneIn(3)) return false;
    const others = seatsIn(machine.state).filter((seat) => offeredTo(machine, seat));
    if (others.length === 0) return false;
    const seat = random.pick(others);
    const asksBot = random.float() < botShare;
    if (!asksBot && !isTurn) return false;
    const move = asksBot ? trial.botMove(seat, level, QUICKLY) : answerTo(trial, seat, random);
    return move !== undefined && trial.take({ type: "move", seat, move });
  }

  const players: Players = {
    order(awaited) {
      const { wait } = machine.state;
      // Moves may start such a wait afresh for ever, and only its deadline end it.
      const lapses = wait?.dueAt !== undefined && wait.seats === "anyone" && oneIn(20);
      return lapses ? [] : random.shuffle(awaited);
    },

    move(seat) {
      const view = machine.view(seat)!;
      const answer = (view.question ?? view.actions) && answerTo(trial, seat, random);
      const moves = answer ? [answer] : turnMoves(rules, view, seat);
      const asksBot =
        (!isStock(subject.game) && (isLate() || moves.length === 0)) || random.float() < botShare;
      let move = asksBot ? trial.botMove(seat, level, QUICKLY) : undefined;
      if (move === undefined && moves.length > 0) move = random.pick(moves);
      if (move === undefined) {
        const { moves: lists, unlisted } = rules as TurnRules;
        const tries = !lists || unlisted ? GUESSES : 0;
        return Array.from({ length: tries }).some(() => guess(trial, [seat], random));
      }
      if (trial.take({ type: "move", seat, move, at: afterThinking() })) return true;
      // The rules may well refuse a free answer that was made up.
      if (move === answer) move = executionOf(machine.state.world)!.open!.randomMove(seat, random);
      if (move === undefined) return false;
      if (answer && trial.take({ type: "move", seat, move })) return true;
      throw new Fault("listed", `Seat ${seat} is offered ${shown(move)}, which is refused.`);
    },

    inputs(seat) {
      // A good bot may keep a match of survival going for ever.
      const asksBot = hasBot(subject.game) && !isLate() && botShare > (seat % 2) / 2;
      if (asksBot || oneIn(TICKS_PER_INPUT)) {
        const given = asksBot ? trial.botMove(seat, level, QUICKLY) : subject.sample(random);
        if (asksBot && given === undefined) return undefined;
        held[seat] = (isRealTime(rules) && rules.input.safeParse(given).data) || held[seat];
      }
      if (!held[seat]) return undefined;
      const count = unruly && oneIn(10) ? random.int(4) : 1;
      const lag = unruly ? random.int(MAX_LAG + 1) : 0;
      return Array.from({ length: count }, () => ({ ...held[seat], lag }));
    },
  };

  return () =>
    (unruly && !isLate() && mischief()) || interject() || actOutOfTurn() || trial.advance(players);
}

/** Tries a move that only has the right shape, as a hostile client may. */
function guess(trial: Trial, awaited: Seat[], random: Random): boolean {
  if (awaited.length === 0) return false;
  const move = trial.subject.sample(random);
  return move !== undefined && trial.take({ type: "move", seat: random.pick(awaited), move });
}

/** Any answer to a flow's open question, a free one included. */
function answerTo({ machine }: Trial, seat: Seat, random: Random): unknown {
  const open = executionOf(machine.state.world)!.open!;
  const isFree = open.request.kind === "turn" || open.request.question.shape !== undefined;
  const passes = open.request.kind === "askFirst" && random.int(2) === 0;
  if (isFree && passes) return { pass: true };
  return (isFree && open.anyMove(seat, random)) || open.randomMove(seat, random);
}
