import type { Seat, TurnRules } from "../rules/contract.ts";
import { copier, randomMove, someMoves } from "../rules/imagine.ts";
import { randomFrom, type Random } from "../rules/random.ts";
import { Referee } from "../rules/referee.ts";
import { isOpen } from "../rules/secrets.ts";
import { packState, seatsIn, viewOf, type FinalOutcome, type MatchState } from "../rules/state.ts";
import { chancesOf, type Weight } from "./weights.ts";

/** An imagined match that runs longer counts as a draw, so that endless games can be searched. */
export const MAX_PLAYOUT_STEPS = 1000;
/** Of more ways to pick several, a sample of this many is looked at. */
export const MAX_MOVES = 300;
/** Where a game can tell good picks from bad, a playout looks at no fewer than this. */
const WEIGHED_PICKS = 32;
/** Listing this many legal moves costs about as much as playing one. */
const LISTED_PER_NODE = 8;
/** Making a view and weighing its moves costs about as much as playing this many. */
const NODES_PER_WEIGHING = 1;
/** Copying a match of this many characters does too. */
const CHARACTERS_PER_NODE = 100;
/** Where anyone may move until a deadline, that comes first in one of so many imagined turns. */
const TURNS_PER_LAPSE = 4;

/** What the playouts of one search share. */
export interface Imagination {
  rules: TurnRules;
  /** Whose knowledge the playouts start from. */
  seat: Seat;
  hasSecrets: boolean;
  weight: Weight | undefined;
  /** Chooses moves. */
  random: Random;
  /** The imagined matches draw from one stream, which tells nothing of the real one. */
  dice: { position: number };
  draw: Random;
  copy(random: Random): MatchState;
  copyNodes: number;
  /** The work done so far. A node is one move, played through the game's own rules. */
  nodes: number;
}

export function imagine(
  rules: TurnRules,
  {
    state,
    seat,
    random,
    weight,
  }: { state: MatchState; seat: Seat; random: Random; weight?: Weight },
): Imagination {
  const key = Array.from({ length: 32 }, () => random.int(256).toString(16).padStart(2, "0"));
  const dice = { key: key.join(""), position: 0 };
  const copyNodes =
    1 + JSON.stringify([packState(rules, state).world, state.flow]).length / CHARACTERS_PER_NODE;
  const copy = imaginedBy(rules, state, seat);
  const hasSecrets = !isOpen(rules, state);
  return {
    rules,
    seat,
    hasSecrets,
    weight,
    random,
    dice,
    draw: randomFrom(dice),
    copy,
    copyNodes,
    nodes: 0,
  };
}

/** Returns a function that makes copies of the match as it might be, for all that the seat knows. */
export function imaginedBy(
  rules: TurnRules,
  state: MatchState,
  seat: Seat,
): (random: Random) => MatchState {
  const copy = copier(rules, state, seat);
  const { secret, seats } = state.wait ?? {};
  if (!secret || seats === "anyone" || state.flow || !rules.moves) return copy;
  return (random) => {
    const imagined = copy(random);
    // Who else is awaited is a secret too, so it is whoever has a move in the scrambled world.
    imagined.wait!.seats = seatsIn(state).filter((each) =>
      each === seat
        ? seats!.includes(seat)
        : randomMove(rules, imagined.world, each, random) !== undefined,
    );
    return imagined;
  };
}

/** Nobody hears the events of an imagined match, and copying them would cost more than the move. */
class SilentReferee extends Referee {
  override readonly emit = (): void => {};
}

/** A point of a playout at which a seat chooses a move. */
export interface Decision {
  seat: Seat;
  moves: unknown[];
  /** For each move, if the game weighs them. */
  chances?: number[];
  /** Others who move in the same wait do not see this move, nor it theirs. */
  sealed: boolean;
}

/** One imagined continuation of the match. Its methods throw what the game's code throws. */
export class Playout {
  readonly #shared: Imagination;
  readonly #state: MatchState;
  readonly #referee: Referee;
  readonly #start: { drawn: number; turns: number; rounds?: number; standings?: number[] };
  #guessed: boolean;
  /** The latest wait in which several seats were to move unseen. */
  #sealedWait = 0;

  constructor(shared: Imagination) {
    const { rules, dice } = shared;
    shared.nodes += shared.copyNodes;
    const state = (this.#state = shared.copy(shared.random));
    this.#shared = shared;
    this.#referee = new SilentReferee(rules, state, shared.draw);
    const { turns, flow } = state;
    this.#start = {
      drawn: dice.position,
      turns,
      rounds: flow?.rounds,
      standings: this.standings(),
    };
    this.#noteSealing();
    this.#guessed = shared.hasSecrets || this.#sealedWait > 0;
  }

  /** Whether the same moves always lead here. */
  get certain(): boolean {
    return !this.#guessed && !this.#drew;
  }

  get outcome(): FinalOutcome | undefined {
    return this.#state.outcome;
  }

  /** What the game's `standing` says of each seat, if it has one. */
  standings(): number[] | undefined {
    const { rules } = this.#shared;
    const { seats, world } = this.#state;
    return rules.standing && seats.map((_, seat) => rules.standing!(world, seat));
  }

  play(seat: Seat, move: unknown): void {
    const { rules } = this.#shared;
    this.#shared.nodes++;
    // A copy, since a world may keep a move and change it.
    this.#referee.play(seat, this.#state.flow ? move : rules.move.parse(move));
  }

  /** Lets pauses pass, and says who moves then. Undefined if the playout has gone far enough. */
  nextDecision(mostPicksOf = (_seat: Seat): number => MAX_MOVES): Decision | undefined {
    return this.#next(false, (seat) =>
      this.#decisionOf(seat, mostPicksOf(seat), this.#sealedWait === this.#state.wait!.serial),
    );
  }

  /** The same for the end of a playout, which stops as soon as `standing` has something to say. */
  nextQuickDecision(most: number): Decision | undefined {
    return this.#next(true, (seat) => this.#decisionOf(seat, most, false));
  }

  #decisionOf(seat: Seat, mostPicks: number, sealed: boolean): Decision | undefined {
    const shared = this.#shared;
    const { rules, random, weight } = shared;
    const { world } = this.#state;
    const most = weight ? Math.max(mostPicks, WEIGHED_PICKS) : mostPicks;
    const moves = someMoves(rules, world, seat, random, most);
    shared.nodes += moves.length / LISTED_PER_NODE;
    if (moves.length === 0) return undefined;
    if (!weight || moves.length === 1) return { seat, moves, sealed };
    shared.nodes += NODES_PER_WEIGHING;
    const chances = chancesOf(weight, viewOf(rules, world, seat), seat, moves);
    return { seat, moves, chances, sealed };
  }

  get #drew(): boolean {
    return this.#shared.dice.position !== this.#start.drawn;
  }

  #next(hasty: boolean, decisionOf: (seat: Seat) => Decision | undefined): Decision | undefined {
    const state = this.#state;
    while (state.wait && state.turns - this.#start.turns < MAX_PLAYOUT_STEPS) {
      if (this.#isRoundOver(hasty)) break;
      this.#noteSealing();
      for (const seat of this.#movers()) {
        const decision = decisionOf(seat);
        if (decision) return decision;
      }
      if (state.wait.dueAt === undefined) break;
      this.#shared.nodes++;
      this.#referee.expire();
    }
    return undefined;
  }

  /**
   * Turn rules have no rounds, so a change of standing stands in for the end of one. The tree looks
   * past it unless there has been a draw, such as a new deal: a capture may have its answer.
   */
  #isRoundOver(hasty: boolean): boolean {
    const { standings, rounds } = this.#start;
    if (!standings) return false;
    if (this.#state.flow) return this.#state.flow.rounds !== rounds;
    return (hasty || this.#drew) && this.standings()!.some((now, seat) => now !== standings[seat]);
  }

  #noteSealing(): void {
    const { wait, flow } = this.#state;
    const hides = flow !== undefined || this.#shared.rules.scramble !== undefined;
    const several = wait!.seats !== "anyone" && wait!.seats.length > 1;
    if (!wait!.secret && !(hides && several)) return;
    this.#sealedWait = wait!.serial;
    this.#guessed = true;
  }

  /** In the order in which they are asked. The winner of a race is drawn by lot. */
  #movers(): readonly Seat[] {
    const { random } = this.#shared;
    const { wait, flow } = this.#state;
    const { seats, dueAt } = wait!;
    if (seats !== "anyone") return flow && seats.length > 1 ? random.shuffle([...seats]) : seats;
    this.#guessed = true;
    const lapses = dueAt !== undefined && random.int(TURNS_PER_LAPSE) === 0;
    return lapses ? [] : random.shuffle([...this.#referee.seats]);
  }
}
