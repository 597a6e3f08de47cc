import type { Seat, TurnRules } from "../contract.ts";
import type { Level } from "../journal.ts";
import type { Random } from "../random.ts";
import type { MatchState } from "../state.ts";
import { credit, MoveTable, promiseOf, type MoveRecord } from "./move-table.ts";
import { imagine, Playout, type Imagination, type Turn } from "./playout.ts";
import { isDecisive, resultsOf, rewarder, Spread } from "./rewards.ts";
import { proofFrom, provenValue, type Proof, type TreeNode } from "./tree.ts";

/** The work that a move may take. A node is one move played through the game's own rules. */
const NODES: Record<Level, number> = { easy: 150, medium: 8000, hard: 200_000 };
/** With secrets, what the bot cannot know limits it sooner than its search does. */
const NODES_WITH_SECRETS: Record<Level, number> = { easy: 150, medium: 3000, hard: 30_000 };
/** However long a game's playouts are, a move gets this many. */
const MIN_PLAYOUTS = 8;
/** Of more ways to pick several, the end of a playout compares this many. */
const QUICK_PICKS = 3;
/** In standard deviations of the rewards: the bonus of a little-tried move while searching, */
const EXPLORATION = 5;
/** and its handicap when the move is chosen. */
const DOUBT = 0.8;
const MIN_DEVIATION = 0.02;
/** With secrets, this share of the other seats' moves in the tree is random. */
const SLIPS = 0.7;

export interface SearchLimits {
  /** False ends the search early, with the best move so far. */
  hasTime?(): boolean;
  /** Told of what the game's code throws in an imagined match, which then counts as lost by all. */
  onFault?(error: unknown): void;
}

interface SearchTask extends SearchLimits {
  state: MatchState;
  seat: Seat;
  level: Level;
  random: Random;
}

/**
 * The stock bot: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).
 * Each playout starts from a copy of the match that is scrambled for the bot's seat, and each seat
 * plays for its own reward. In a game without secrets, proven results are passed up the tree.
 */
export function searchMove(rules: TurnRules, moves: unknown[], task: SearchTask): unknown {
  return new Search(rules, task).best(moves);
}

class Search {
  readonly #task: SearchTask;
  readonly #shared: Imagination;
  readonly #seats: number;
  readonly #table = new MoveTable();
  readonly #rewardsOf: (playout: Playout) => number[];
  /** Of each seat's rewards. */
  readonly #spreads: Spread[];

  constructor(rules: TurnRules, task: SearchTask) {
    this.#task = task;
    this.#shared = imagine(rules, task.state, task.seat, task.random);
    this.#seats = task.state.seats.length;
    this.#rewardsOf = rewarder(this.#seats);
    this.#spreads = task.state.seats.map(() => new Spread());
  }

  best(legal: unknown[]): unknown {
    const { seat, level, random } = this.#task;
    const shared = this.#shared;
    const budget = (this.#shared.hasSecrets ? NODES_WITH_SECRETS : NODES)[level];
    let moves = random.shuffle([...legal]);
    if (!this.#shared.hasSecrets) {
      const win = moves.find((move) => this.#verdictAfter([[seat, move]]) === 1);
      if (win !== undefined) return win;
      shared.nodes = 0;
      if (level !== "easy") moves = this.#withoutBlunders(moves);
      if (moves.length === 1) return moves[0];
      shared.nodes = Math.min(shared.nodes, budget / 2);
    }

    const root: TreeNode = { visits: 0, reward: 0, children: new Map() };
    const turn = { seat, moves, sealed: false };
    const records = this.#recordsOf(turn);
    while (!root.proof && (root.visits < MIN_PLAYOUTS || shared.nodes < budget)) {
      if (root.visits > 0 && !this.#hasTime()) break;
      this.#playOut(root, turn, records);
    }
    const merits = records.map((record) => this.#meritOf(root.children!.get(record), record));
    return moves[merits.indexOf(merits.reduce((a, b) => Math.max(a, b)))];
  }

  #hasTime(): boolean {
    return this.#task.hasTime?.() ?? true;
  }

  /** Undefined if the game's code throws. */
  #attempt<Value>(run: (playout: Playout) => Value): Value | undefined {
    try {
      return run(new Playout(this.#shared));
    } catch (error) {
      this.#task.onFault?.(error);
      return undefined;
    }
  }

  #proofOf({ outcome, certain }: Playout): Proof | undefined {
    if (!outcome || !certain || !isDecisive(outcome, this.#seats)) return undefined;
    return { results: resultsOf(outcome, this.#seats), steps: 0 };
  }

  /** The searching seat's result, if these moves are certain to end the match. */
  #verdictAfter(line: [Seat, unknown][]): number | undefined {
    if (!this.#hasTime()) return undefined;
    return this.#attempt((playout) => {
      for (const [seat, move] of line) {
        playout.play(seat, move);
        playout.nextTurn();
      }
      return this.#proofOf(playout)?.results[this.#task.seat];
    });
  }

  /** Drops the moves that another seat can answer with a win, which sampling alone might miss. */
  #withoutBlunders(moves: unknown[]): unknown[] {
    const { seat } = this.#task;
    // Every level that looks for blunders may spend as much on it as the hardest has.
    const hasNodes = (): boolean => this.#shared.nodes < NODES.hard && this.#hasTime();
    const isRefuted = (move: unknown): boolean | undefined =>
      this.#attempt((playout) => {
        playout.play(seat, move);
        const next = playout.nextTurn();
        if (!next || next.seat === seat || !playout.certain) return false;
        return next.moves.some(
          (reply) =>
            hasNodes() &&
            this.#verdictAfter([
              [seat, move],
              [next.seat, reply],
            ]) === 0,
        );
      });
    const sound = moves.filter((move) => !(hasNodes() && isRefuted(move)));
    return sound.length > 0 ? sound : moves;
  }

  #recordsOf({ seat, moves }: Turn): MoveRecord[] {
    return moves.map((move) => this.#table.recordOf(seat, move));
  }

  /** Walks down to a new node, plays on from there, and credits every move with the result. */
  #playOut(root: TreeNode, first: Turn, firstRecords: MoveRecord[]): void {
    const path: { parent: TreeNode; node: TreeNode; seat: Seat; rivals?: MoveRecord[] }[] = [];
    const made = new Map<MoveRecord, Seat>();
    const result = this.#attempt((playout) => {
      let parent = root;
      for (let turn: Turn | undefined = first; turn;) {
        const { seat, moves, sealed } = turn;
        if (sealed && seat !== this.#task.seat) {
          // In the tree it could answer what the others have just played, which it cannot see.
          this.#playQuickly(playout, turn, made, !this.#slips(seat));
          turn = playout.nextTurn();
          continue;
        }
        const records = turn === first ? firstRecords : this.#recordsOf(turn);
        const children = (parent.children ??= new Map<MoveRecord, TreeNode>());
        const index = this.#slips(seat)
          ? this.#task.random.int(moves.length)
          : this.#select(children, records, seat);
        const node = children.get(records[index]) ?? { visits: 0, reward: 0 };
        children.set(records[index], node);
        path.push({ parent, node, seat, rivals: playout.certain ? records : undefined });
        made.set(records[index], seat);
        if (node.proof) return node.proof.results;
        playout.play(seat, moves[index]);
        turn = node.visits > 0 ? playout.nextTurn() : playout.nextQuickTurn(QUICK_PICKS);
        node.proof = this.#proofOf(playout);
        for (; turn && node.visits === 0; turn = playout.nextQuickTurn(QUICK_PICKS)) {
          this.#playQuickly(
            playout,
            turn,
            made,
            this.#shared.hasSecrets && turn.seat === this.#task.seat,
          );
        }
        parent = node;
      }
      return this.#rewardsOf(playout);
    });
    const rewards = result ?? this.#spreads.map(() => 0);

    root.visits++;
    rewards.forEach((reward, seat) => this.#spreads[seat].add(reward));
    for (const [record, seat] of made) credit(record, rewards[seat]);
    for (const { parent, node, seat, rivals } of path.reverse()) {
      node.visits++;
      node.reward += rewards[seat];
      if (rivals && node.proof)
        parent.proof = proofFrom(
          rivals.map((record) => parent.children!.get(record)?.proof),
          seat,
        );
    }
  }

  /**
   * The bot's own secrets are the same in every playout, so a tree would soon teach the other seats
   * to play as if they knew them. Against such seats nothing works, and the bot would give up on
   * lines that do work. So where there are secrets, the others often move at random.
   */
  #slips(seat: Seat): boolean {
    const { random, seat: own } = this.#task;
    return seat !== own && this.#shared.hasSecrets && random.float() < SLIPS;
  }

  /** Plays the move that has done best so far, or a random one. */
  #playQuickly(
    playout: Playout,
    { seat, moves }: Turn,
    made: Map<MoveRecord, Seat>,
    tries: boolean,
  ): void {
    let move = moves.length === 1 ? moves[0] : this.#task.random.pick(moves);
    if (moves.length > 1) {
      const usual = this.#spreads[seat].mean;
      let record = this.#table.recordOf(seat, move);
      let highest = promiseOf(record, usual);
      for (const other of tries ? moves : []) {
        const rival = this.#table.recordOf(seat, other);
        const promise = promiseOf(rival, usual);
        if (promise <= highest) continue;
        highest = promise;
        move = other;
        record = rival;
      }
      made.set(record, seat);
    }
    playout.play(seat, move);
  }

  /** The move whose value is highest, once the little-tried ones are given the benefit of the doubt. */
  #select(children: Map<MoveRecord, TreeNode>, records: MoveRecord[], seat: Seat): number {
    const nodes = records.map((record) => children.get(record));
    const total = nodes.reduce((sum, node) => sum + (node?.visits ?? 0), 0);
    const curiosity = (EXPLORATION * this.#deviationOf(seat) * Math.sqrt(1 + total)) / nodes.length;
    const offset = this.#task.random.int(nodes.length);
    let [best, highest] = [0, -Infinity];
    for (let count = 0; count < nodes.length; count++) {
      const index = (offset + count) % nodes.length;
      const node = nodes[index];
      const bound = node?.proof
        ? node.proof.results[seat]
        : this.#valueOf(node, records[index], seat) + curiosity / (1 + (node?.visits ?? 0));
      if (bound <= highest) continue;
      highest = bound;
      best = index;
    }
    return best;
  }

  #deviationOf(seat: Seat): number {
    const { count, deviation } = this.#spreads[seat];
    return count < MIN_PLAYOUTS ? 0.5 : Math.max(MIN_DEVIATION, deviation);
  }

  /** A node's mean reward, which starts from what its move has brought elsewhere. */
  #valueOf(node: TreeNode | undefined, record: MoveRecord, seat: Seat): number {
    const promise = promiseOf(record, this.#spreads[seat].mean);
    return node ? (node.reward + promise) / (node.visits + 1) : promise;
  }

  /** A proven value, or else the mean reward, marked down for how little it was tried. */
  #meritOf(node: TreeNode | undefined, record: MoveRecord): number {
    const { seat } = this.#task;
    if (node?.proof) return provenValue(node.proof, seat);
    const doubt = (DOUBT * this.#deviationOf(seat)) / Math.sqrt(node?.visits ?? 0.5);
    return Math.max(-0.5, this.#valueOf(node, record, seat) - doubt);
  }
}
