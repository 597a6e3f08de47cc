import type { Seat } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import { Foresight } from "./foresight.ts";
import { bestByHalving } from "./halving.ts";
import { keyOf, type MoveRecord } from "./move-table.ts";
import { MAX_MOVES, type Imagination, type Playout, type Decision } from "./playout.ts";
import { floatAt, quickRandom, seedFrom, wordAt } from "./quick-random.ts";
import { MIN_PLAYOUTS, QUICK_PICKS, Searcher, type SearchTask } from "./searcher.ts";
import { Spread } from "./rewards.ts";
import type { TreeNode } from "./tree.ts";
import { logOf, rankOf, type Shortlist } from "./weights.ts";

/** The work that a move may take is this, times the square root of the number of legal moves. */
const NODES: Record<Level, number> = { easy: 30, medium: 600, hard: 4500 };
/** Until a node has had so many playouts, it has too little to say to be worth following. */
const VISITS_TO_GROW = 8;
/**
 * The share of other seats' moves that are random. The bot's own secrets are the same in every
 * playout, so seats that always tried would learn to play as if they knew them. Against such seats
 * nothing works, and the bot would give up on lines that do work.
 */
const SLIPS = 0.7;
/** A move that the game makes e times as likely starts with this lead, where a win counts 1. */
const HEAD_START = 2;
/** Out of turn, a move must beat passing in every world, or by so many standard errors. */
const CONVICTION = 2;
/** The part of the work that goes into that comparison. */
const PASSING_SHARE = 0.5;

/** One of the moves that the bot is choosing from. */
interface Branch {
  move: unknown;
  record: MoveRecord;
  headStart: number;
  node: TreeNode;
}

/** What one playout has done so far. */
interface Line {
  /** The seed that ranks the moves which are made at random. */
  luck: number;
  path: TreeNode[];
  made: Map<MoveRecord, Seat>;
}

/**
 * The search of a game with secrets. There, chance swamps the difference between two moves, so the
 * bot's moves are compared on the same worlds, draws and random replies (common random numbers).
 */
export class SecretSearch {
  readonly #task: SearchTask;
  readonly #shared: Imagination;
  readonly #searcher: Searcher;
  #playouts = 0;

  constructor(shared: Imagination, task: SearchTask) {
    this.#task = task;
    this.#shared = shared;
    this.#searcher = new Searcher(shared, task);
  }

  best(shortlist: Shortlist): unknown {
    return this.#bestOf(shortlist, this.#budgetFor(shortlist.moves.length)).move;
  }

  /** Undefined unless a move is clearly better than none, or noise would keep a bot busy for ever. */
  betterThanPassing(shortlist: Shortlist): unknown {
    const budget = this.#budgetFor(shortlist.moves.length + 1);
    const best = this.#bestOf(shortlist, budget * (1 - PASSING_SHARE));
    const pair = [this.#branchOf(best.move), this.#branchOf(undefined)];
    const leads = new Spread();
    let isAlwaysBetter = true;
    while (leads.count === 0 || this.#spentOf(budget) < 1) {
      const seed = seedFrom(this.#task.random);
      const [moving, passing] = pair.map((branch) => this.#playOut(branch, seed));
      leads.add(moving - passing);
      isAlwaysBetter &&= moving > passing;
    }
    const isBetter = leads.mean > (CONVICTION * leads.deviation) / Math.sqrt(leads.count);
    return isBetter || isAlwaysBetter ? best.move : undefined;
  }

  #budgetFor(moves: number): number {
    return NODES[this.#task.level] * Math.sqrt(Math.min(MAX_MOVES, moves));
  }

  #branchOf(move: unknown, chance = 1): Branch {
    const record = this.#searcher.table.recordOf(this.#task.seat, move);
    const headStart = HEAD_START * logOf(chance);
    return { move, record, headStart, node: { visits: 0, reward: 0 } };
  }

  #bestOf({ moves, chances }: Shortlist, budget: number): Branch {
    const branches = moves.map((move, index) => this.#branchOf(move, chances?.[index]));
    const play = (branch: Branch, seed: number): number => this.#playOut(branch, seed);
    return bestByHalving(branches, { play, spent: () => this.#spentOf(budget) }, this.#task.random);
  }

  #spentOf(budget: number): number {
    if (this.#playouts > 0 && !this.#searcher.hasTime()) return 1;
    return Math.min(this.#shared.nodes / budget, this.#playouts / MIN_PLAYOUTS);
  }

  /** Credits every move of one playout with the result, and returns the bot's reward. */
  #playOut(branch: Branch, seed: number): number {
    const { seat } = this.#task;
    const shared = this.#shared;
    // Streams of their own, so that one more move does not shift the draws that follow.
    shared.random = quickRandom(wordAt(seed, 0));
    shared.dice = { position: 0 };
    shared.draw = quickRandom(wordAt(seed, 1), shared.dice);
    const line: Line = {
      luck: wordAt(seed, 2),
      path: [branch.node],
      made: new Map([[branch.record, seat]]),
    };
    const result = this.#searcher.attempt((playout) => this.#follow(playout, branch, line));
    const rewards = this.#searcher.learn(result, line.made);
    for (const node of line.path) {
      node.visits++;
      node.reward += rewards[seat];
    }
    this.#playouts++;
    return rewards[seat];
  }

  /** Walks down the tree for as long as it is grown, plays on from there, and returns the rewards. */
  #follow(playout: Playout, branch: Branch, line: Line): number[] {
    const foresight = new Foresight(playout);
    const mostPicksOf = (seat: Seat): number =>
      seat === this.#task.seat ? MAX_MOVES : QUICK_PICKS;
    // A pass is compared with the playout before it, and a shift of the scale would drown a small gain.
    const isPass = branch.move === undefined;
    if (!isPass) playout.play(this.#task.seat, branch.move);
    for (;;) {
      const node = line.path.at(-1)!;
      const isGrown = node.visits >= VISITS_TO_GROW;
      const decision = isGrown
        ? playout.nextDecision(mostPicksOf)
        : playout.nextQuickDecision(QUICK_PICKS);
      if (!decision)
        return this.#searcher.rewardsOf(playout.outcome, foresight.standings(), isPass);
      const isOwn = decision.seat === this.#task.seat;
      if (isOwn) foresight.noteTurn();
      // In the tree, the bot could answer a move that it cannot see.
      const isInTree = isGrown && (isOwn || !decision.sealed);
      const move = isInTree
        ? this.#treeMove(node, decision, line)
        : this.#quickMove(decision, line);
      playout.play(decision.seat, move);
    }
  }

  /** Only the bot chooses by the tree, which would teach the others its secrets. */
  #treeMove(parent: TreeNode, decision: Decision, line: Line): unknown {
    const { seat, moves } = decision;
    const searcher = this.#searcher;
    const children = (parent.children ??= new Map<MoveRecord, TreeNode>());
    const move =
      seat === this.#task.seat
        ? moves[searcher.select(children, searcher.recordsOf(decision), decision)]
        : this.#guess(decision, line);
    const record = this.#note(seat, move, line);
    const node = children.get(record) ?? { visits: 0, reward: 0 };
    children.set(record, node);
    line.path.push(node);
    return move;
  }

  #quickMove(decision: Decision, line: Line): unknown {
    if (decision.moves.length === 1) return decision.moves[0];
    const move = this.#guess(decision, line);
    this.#note(decision.seat, move, line);
    return move;
  }

  /** The move that has done best anywhere or, for a seat that slips, a random one. Weights replace both. */
  #guess(decision: Decision, { luck }: Line): unknown {
    const move = luckiestOf(decision, luck);
    if (decision.chances) return move;
    // Drawn for the move and not for the turn, so that playouts stay alike in this too.
    const whim = floatAt(~luck, keyOf(decision.seat, move));
    const slips = decision.seat !== this.#task.seat && whim < SLIPS;
    return slips ? move : this.#searcher.mostPromising(decision, move);
  }

  #note(seat: Seat, move: unknown, line: Line): MoveRecord {
    const record = this.#searcher.table.recordOf(seat, move);
    // Or a move that stays legal would be made for ever.
    if (line.made.has(record)) line.luck = wordAt(line.luck, 0);
    line.made.set(record, seat);
    return record;
  }
}

/**
 * A random move, as the first in an order of all moves that the seed fixes. Two playouts with one
 * seed then stay alike after they have parted, which they would not with a pick from each list.
 */
function luckiestOf({ seat, moves, chances }: Decision, seed: number): unknown {
  let [best, highest] = [moves[0], -Infinity];
  for (let index = 0; index < moves.length; index++) {
    const luck = floatAt(seed, keyOf(seat, moves[index]));
    const rank = chances ? rankOf(chances[index], luck) : luck;
    if (rank <= highest) continue;
    highest = rank;
    best = moves[index];
  }
  return best;
}
