import type { Seat, TurnRules } from "../contract.ts";
import type { Level } from "../journal.ts";
import type { Random, RandomState } from "../random.ts";
import { Referee } from "../referee.ts";
import { viewOf, type MatchState, type PendingWait } from "../state.ts";

/** A node is one move, played or listed as below, through the game's own rules. */
const NODES: Record<Level, number> = { easy: 150, medium: 8000, hard: 200_000 };
/** Listing this many legal moves costs about as much as playing one. */
const LISTED_PER_NODE = 8;
/** Reading a world of this many characters does too. */
const CHARACTERS_PER_NODE = 100;
/** An imagined game that runs longer counts as a draw, so that endless games can be searched. */
const MAX_PLAYOUT_STEPS = 300;
const EXPLORATION = 0.8;

export interface OpenPosition {
  /** For each seat, whether it is still in. */
  seatsIn: boolean[];
  wait: PendingWait;
}

interface SearchTask extends OpenPosition {
  world: unknown;
  seat: Seat;
  level: Level;
  random: Random;
}

interface Turn {
  seat: Seat;
  moves: unknown[];
}

/** The result of best play, where no chance lies between the root and the end. */
interface Proof {
  /** For each seat: 1 for a win, 0 for a loss. */
  rewards: number[];
  steps: number;
}

/** It stands for a sequence of moves, not for a world: with chance, each visit may meet another. */
interface TreeNode {
  visits: number;
  /** The sum of the rewards of the seat whose move leads here. */
  reward: number;
  children?: Map<string, TreeNode>;
  proof?: Proof;
}

interface Search {
  rules: TurnRules;
  task: SearchTask;
  worldJson: string;
  /** The imagined matches draw from one stream, which tells nothing of the real one. */
  dice: RandomState;
  nodes: number;
}

/** One imagined continuation of the match. */
class Playout {
  readonly #search: Search;
  readonly #state: MatchState;
  readonly #referee: Referee;
  readonly #drawnBefore: number;
  #raced = false;

  constructor(search: Search) {
    const { rules, task, dice, worldJson } = search;
    this.#search = search;
    this.#drawnBefore = dice.position;
    this.#state = {
      phase: "playing",
      seats: task.seatsIn.map((isIn) => ({
        player: "",
        name: "",
        moveIds: [],
        out: isIn ? undefined : "out",
      })),
      salts: [],
      random: dice,
      world: JSON.parse(worldJson),
      wait: { ...task.wait },
      turns: 0,
      at: 0,
    };
    this.#referee = new Referee(rules, this.#state);
    search.nodes -= 1 + worldJson.length / CHARACTERS_PER_NODE;
  }

  /** Whether the same moves always lead here. */
  get certain(): boolean {
    return !this.#raced && this.#search.dice.position === this.#drawnBefore;
  }

  get over(): boolean {
    return this.#state.outcome !== undefined;
  }

  rewards(): number[] {
    const { seats, outcome } = this.#state;
    const winners = outcome?.winners ?? [];
    const draw = 1 / Math.max(2, seats.length);
    return seats.map((_, seat) => (winners.length > 0 ? Number(winners.includes(seat)) : draw));
  }

  /** Plays a move and lets pauses pass. Returns who moves then, if anyone does. */
  play(seat: Seat, move: unknown): Turn | undefined {
    const search = this.#search;
    const state = this.#state;
    // A copy, since a world may keep a move and change it.
    this.#referee.play(seat, search.rules.move.parse(move));
    while (state.wait && state.turns < MAX_PLAYOUT_STEPS) {
      search.nodes--;
      for (const mover of this.#awaited(state.wait.seats)) {
        const moves = search.rules.moves!(viewOf(search.rules, state.world, mover), mover);
        search.nodes -= moves.length / LISTED_PER_NODE;
        if (moves.length > 0) return { seat: mover, moves };
      }
      if (state.wait.ms === undefined) break;
      this.#referee.expire();
    }
    return undefined;
  }

  /** Seats that move at once are taken in order, and the winner of a race is drawn by lot. */
  #awaited(seats: Seat[] | "anyone"): Seat[] {
    if (seats !== "anyone") return seats;
    this.#raced = true;
    return this.#search.task.random.shuffle([...this.#referee.seats]);
  }
}

/**
 * The stock bot for games whose view is the whole world: Monte Carlo tree search, in which each
 * seat plays for its own win, and proven results are passed up the tree.
 */
export function searchMove(rules: TurnRules, moves: unknown[], task: SearchTask): unknown {
  if (moves.length === 1) return moves[0];
  const { seat, level, random } = task;
  const key = Array.from({ length: 32 }, () => random.int(256).toString(16).padStart(2, "0"));
  const search: Search = {
    rules,
    task,
    worldJson: JSON.stringify(task.world),
    dice: { key: key.join(""), position: 0 },
    nodes: 0,
  };
  const shuffled = random.shuffle([...moves]);
  const win = shuffled.find((move) => verdictAfter(search, [{ seat, move }]) === 1);
  if (win !== undefined) return win;

  search.nodes = NODES[level];
  const turn = { seat, moves: level === "easy" ? shuffled : withoutBlunders(search, shuffled) };
  if (turn.moves.length === 1) return turn.moves[0];
  search.nodes = Math.max(search.nodes, NODES[level] / 2);
  const root: TreeNode = { visits: 0, reward: 0 };
  while (search.nodes > 0 && !root.proof) descend(root, new Playout(search), turn, random);
  const merits = turn.moves.map((move) => meritOf(root.children!.get(keyOf(seat, move)), seat));
  return turn.moves[merits.indexOf(merits.reduce((a, b) => Math.max(a, b)))];
}

/** The searching seat's reward, if these moves are certain to end the match. */
function verdictAfter(search: Search, line: { seat: Seat; move: unknown }[]): number | undefined {
  const playout = new Playout(search);
  for (const { seat, move } of line) playout.play(seat, move);
  return playout.over && playout.certain ? playout.rewards()[search.task.seat] : undefined;
}

/** Drops the moves that another seat can answer with a win, which sampling alone might miss. */
function withoutBlunders(search: Search, moves: unknown[]): unknown[] {
  const { seat } = search.task;
  // Every level that looks for blunders may spend as much on it as the hardest has.
  const check = { ...search, nodes: NODES.hard };
  const sound = moves.filter((move) => {
    const playout = new Playout(check);
    const next = playout.play(seat, move);
    if (!next || next.seat === seat || !playout.certain) return true;
    const refutes = (reply: unknown): boolean =>
      check.nodes > 0 &&
      verdictAfter(check, [
        { seat, move },
        { seat: next.seat, move: reply },
      ]) === 0;
    return !next.moves.some(refutes);
  });
  search.nodes -= NODES.hard - check.nodes;
  return sound.length > 0 ? sound : moves;
}

/** Walks down to a new node, plays on at random from there, and returns the rewards. */
function descend(node: TreeNode, playout: Playout, turn: Turn, random: Random): number[] {
  const { seat, moves } = turn;
  const { certain } = playout;
  const children = (node.children ??= new Map<string, TreeNode>());
  const keys = moves.map((move) => keyOf(seat, move));
  const index = select(node, keys, seat, random);
  const child = children.get(keys[index]) ?? { visits: 0, reward: 0 };
  children.set(keys[index], child);

  let rewards = child.proof?.rewards;
  if (!rewards) {
    let next = playout.play(seat, moves[index]);
    if (playout.over && playout.certain) child.proof = { rewards: playout.rewards(), steps: 0 };
    if (next && child.visits > 0) rewards = descend(child, playout, next, random);
    else {
      while (next) next = playout.play(next.seat, random.pick(next.moves));
      rewards = playout.rewards();
    }
  }
  child.visits++;
  child.reward += rewards[seat];
  if (certain && child.proof)
    node.proof = proofFrom(
      keys.map((key) => children.get(key)?.proof),
      seat,
    );
  return rewards;
}

/** An untried move if there is one, and otherwise the one with the best upper confidence bound. */
function select({ children }: TreeNode, keys: string[], seat: Seat, random: Random): number {
  const nodes = keys.map((key) => children!.get(key));
  const untried = [...nodes.keys()].filter((index) => !nodes[index]);
  if (untried.length > 0) return random.pick(untried);
  const total = nodes.reduce((sum, node) => sum + node!.visits, 0);
  // `Math.log` differs between engines in its last bits, and this is near enough.
  const logTotal = Math.LN2 * (32 - Math.clz32(total));
  let best = { index: 0, bound: -Infinity };
  (nodes as TreeNode[]).forEach(({ proof, reward, visits }, index) => {
    const bound = proof
      ? proof.rewards[seat]
      : reward / visits + EXPLORATION * Math.sqrt(logTotal / visits);
    if (bound > best.bound) best = { index, bound };
  });
  return best.index;
}

/** A turn is settled by one winning move, or once all its moves are. */
function proofFrom(proofs: (Proof | undefined)[], seat: Seat): Proof | undefined {
  const known = proofs.filter((proof) => proof !== undefined);
  const best = known.reduce((a, b) => (valueOf(b, seat) > valueOf(a, seat) ? b : a));
  if (best.rewards[seat] < 1 && known.length < proofs.length) return undefined;
  return { rewards: best.rewards, steps: best.steps + 1 };
}

/** The reward, with quick wins and slow losses a shade better. */
function valueOf({ rewards, steps }: Proof, seat: Seat): number {
  const shade = steps / (100 * MAX_PLAYOUT_STEPS);
  return rewards[seat] === 1 ? 2 - shade : rewards[seat] === 0 ? shade - 1 : rewards[seat];
}

/** A proven value, or else the mean reward, marked down for how little it was tried. */
function meritOf(node: TreeNode | undefined, seat: Seat): number {
  if (!node) return -0.5;
  return node.proof
    ? valueOf(node.proof, seat)
    : node.reward / node.visits - 0.4 / Math.sqrt(node.visits);
}

function keyOf(seat: Seat, move: unknown): string {
  return `${seat}${JSON.stringify(move)}`;
}
