import type { Seat } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import type { Random } from "../rules/random.ts";
import type { MatchState } from "../rules/state.ts";
import { credit, MoveTable, promiseOf, type MoveRecord } from "./move-table.ts";
import { Playout, type Imagination, type Decision } from "./playout.ts";
import { rewarder, Spread, type Rewarder } from "./rewards.ts";
import type { TreeNode } from "./tree.ts";
import type { Weight } from "./weights.ts";

/** However long a game's playouts are, a move gets this many. */
export const MIN_PLAYOUTS = 8;
/** Of more ways to pick several, the end of a playout compares this many. */
export const QUICK_PICKS = 3;
/** The bonus of a little-tried move, in standard deviations of the rewards. */
const EXPLORATION = 5;
const MIN_DEVIATION = 0.02;

export interface SearchLimits {
  /** False ends the search early, with the best move so far. */
  hasTime?(): boolean;
  /** Told as a search begins. */
  onSearch?(): void;
  /** Told of what the game's code throws in an imagined match, which then counts as lost by all. */
  onFault?(error: unknown): void;
}

export interface SearchTask extends SearchLimits {
  state: MatchState;
  seat: Seat;
  level: Level;
  random: Random;
  weight?: Weight;
  /** The seat is not awaited, and need not move. */
  mayPass?: boolean;
}

/** Runs the playouts of one search, with or without secrets, and keeps what they have taught. */
export class Searcher {
  readonly table = new MoveTable();
  readonly rewardsOf: Rewarder;
  readonly #task: SearchTask;
  readonly #shared: Imagination;
  /** Of each seat's rewards. */
  readonly #spreads: Spread[];

  constructor(shared: Imagination, task: SearchTask) {
    this.#task = task;
    this.#shared = shared;
    this.rewardsOf = rewarder(task.state.seats.length, shared.rules.bestScore);
    this.#spreads = task.state.seats.map(() => new Spread());
  }

  hasTime(): boolean {
    return this.#task.hasTime?.() ?? true;
  }

  /** Undefined if the game's code throws. */
  attempt<Value>(run: (playout: Playout) => Value): Value | undefined {
    try {
      return run(new Playout(this.#shared));
    } catch (error) {
      this.#task.onFault?.(error);
      return undefined;
    }
  }

  recordsOf({ seat, moves }: Decision): MoveRecord[] {
    return moves.map((move) => this.table.recordOf(seat, move));
  }

  /** Credits the moves of a playout with its rewards, and returns those. A fault is lost by all. */
  learn(result: number[] | undefined, made: Map<MoveRecord, Seat>): number[] {
    const rewards = result ?? this.#spreads.map(() => 0);
    rewards.forEach((reward, seat) => this.#spreads[seat].add(reward));
    for (const [record, seat] of made) credit(record, rewards[seat]);
    return rewards;
  }

  /** The move that has done best so far, wherever it came. `favourite` wins a tie. */
  mostPromising({ seat, moves }: Decision, favourite: unknown): unknown {
    const usual = this.#spreads[seat].mean;
    let [best, highest] = [favourite, promiseOf(this.table.recordOf(seat, favourite), usual)];
    for (const move of moves) {
      const promise = promiseOf(this.table.recordOf(seat, move), usual);
      if (promise <= highest) continue;
      highest = promise;
      best = move;
    }
    return best;
  }

  /** The move whose value is highest, once the little-tried ones are given the benefit of the doubt. */
  select(
    children: Map<MoveRecord, TreeNode>,
    records: MoveRecord[],
    { seat, chances }: Decision,
  ): number {
    const nodes = records.map((record) => children.get(record));
    const total = nodes.reduce((sum, node) => sum + (node?.visits ?? 0), 0);
    const curiosity = EXPLORATION * this.deviationOf(seat) * Math.sqrt(1 + total);
    const offset = this.#shared.random.int(nodes.length);
    let [best, highest] = [0, -Infinity];
    for (let count = 0; count < nodes.length; count++) {
      const index = (offset + count) % nodes.length;
      const node = nodes[index];
      const chance = chances?.[index] ?? 1 / nodes.length;
      const bound = node?.proof
        ? node.proof.results[seat]
        : this.valueOf(node, records[index], seat) +
          (chance * curiosity) / (1 + (node?.visits ?? 0));
      if (bound <= highest) continue;
      highest = bound;
      best = index;
    }
    return best;
  }

  deviationOf(seat: Seat): number {
    const { count, deviation } = this.#spreads[seat];
    return count < MIN_PLAYOUTS ? 0.5 : Math.max(MIN_DEVIATION, deviation);
  }

  /** A node's mean reward, which starts from what its move has brought elsewhere. */
  valueOf(node: TreeNode | undefined, record: MoveRecord, seat: Seat): number {
    const promise = promiseOf(record, this.#spreads[seat].mean);
    return node ? (node.reward + promise) / (node.visits + 1) : promise;
  }
}
