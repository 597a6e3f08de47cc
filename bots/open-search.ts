import type { Seat } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import type { MoveRecord } from "./move-table.ts";
import type { Imagination, Playout, Decision } from "./playout.ts";
import { isDecisive, resultsOf } from "./rewards.ts";
import { MIN_PLAYOUTS, QUICK_PICKS, Searcher, type SearchTask } from "./searcher.ts";
import { proofFrom, provenValue, type Proof, type TreeNode } from "./tree.ts";
import { drawnByChance, type Shortlist } from "./weights.ts";

/** The work that a move may take. A node is one move played through the game's own rules. */
const NODES: Record<Level, number> = { easy: 150, medium: 8000, hard: 200_000 };
/** A little-tried move's handicap when the move is chosen, in standard deviations of the rewards. */
const DOUBT = 0.8;

/** The search of a game without secrets, in which proven results are passed up the tree. */
export class OpenSearch {
  readonly #task: SearchTask;
  readonly #shared: Imagination;
  readonly #searcher: Searcher;
  readonly #seats: number;

  constructor(shared: Imagination, task: SearchTask) {
    this.#task = task;
    this.#shared = shared;
    this.#searcher = new Searcher(shared, task);
    this.#seats = task.state.seats.length;
  }

  best({ moves: legal, chances }: Shortlist): unknown {
    const { seat, level, random } = this.#task;
    const shared = this.#shared;
    const budget = NODES[level];
    let moves = random.shuffle([...legal]);
    const win = moves.find((move) => this.#verdictAfter([[seat, move]]) === 1);
    if (win !== undefined) return win;
    shared.nodes = 0;
    if (level !== "easy") moves = this.#withoutBlunders(moves);
    if (moves.length === 1) return moves[0];
    shared.nodes = Math.min(shared.nodes, budget / 2);

    const root: TreeNode = { visits: 0, reward: 0, children: new Map() };
    const chanceOf = (move: unknown): number => chances![legal.indexOf(move)];
    const decision = { seat, moves, chances: chances && moves.map(chanceOf), sealed: false };
    const records = this.#searcher.recordsOf(decision);
    while (!root.proof && (root.visits < MIN_PLAYOUTS || shared.nodes < budget)) {
      if (root.visits > 0 && !this.#searcher.hasTime()) break;
      this.#playOut(root, decision, records);
    }
    const merits = records.map((record) => this.#meritOf(root.children!.get(record), record));
    return moves[merits.indexOf(merits.reduce((a, b) => Math.max(a, b)))];
  }

  #proofOf({ outcome, certain }: Playout): Proof | undefined {
    if (!outcome || !certain || !isDecisive(outcome, this.#seats)) return undefined;
    return { results: resultsOf(outcome, this.#seats), steps: 0 };
  }

  /** The searching seat's result, if these moves are certain to end the match. */
  #verdictAfter(line: [Seat, unknown][]): number | undefined {
    if (!this.#searcher.hasTime()) return undefined;
    return this.#searcher.attempt((playout) => {
      for (const [seat, move] of line) {
        playout.play(seat, move);
        playout.nextDecision();
      }
      return this.#proofOf(playout)?.results[this.#task.seat];
    });
  }

  /** Drops the moves that another seat can answer with a win, which sampling alone might miss. */
  #withoutBlunders(moves: unknown[]): unknown[] {
    const { seat } = this.#task;
    // Every level that looks for blunders may spend as much on it as the hardest has.
    const hasNodes = (): boolean => this.#shared.nodes < NODES.hard && this.#searcher.hasTime();
    const isRefuted = (move: unknown): boolean | undefined =>
      this.#searcher.attempt((playout) => {
        playout.play(seat, move);
        const next = playout.nextDecision();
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

  /** Walks down to a new node, plays on from there, and credits every move with the result. */
  #playOut(root: TreeNode, first: Decision, firstRecords: MoveRecord[]): void {
    const path: { parent: TreeNode; node: TreeNode; seat: Seat; rivals?: MoveRecord[] }[] = [];
    const made = new Map<MoveRecord, Seat>();
    const result = this.#searcher.attempt((playout) => {
      let parent = root;
      for (let decision: Decision | undefined = first; decision;) {
        const { seat, moves, sealed } = decision;
        if (sealed && seat !== this.#task.seat) {
          // In the tree it could answer what the others have just played, which it cannot see.
          this.#playQuickly(playout, decision, made, true);
          decision = playout.nextDecision();
          continue;
        }
        const records = decision === first ? firstRecords : this.#searcher.recordsOf(decision);
        const children = (parent.children ??= new Map<MoveRecord, TreeNode>());
        const index = this.#searcher.select(children, records, decision);
        const node = children.get(records[index]) ?? { visits: 0, reward: 0 };
        children.set(records[index], node);
        path.push({ parent, node, seat, rivals: playout.certain ? records : undefined });
        made.set(records[index], seat);
        if (node.proof) return node.proof.results;
        playout.play(seat, moves[index]);
        decision =
          node.visits > 0 ? playout.nextDecision() : playout.nextQuickDecision(QUICK_PICKS);
        node.proof = this.#proofOf(playout);
        for (; decision && node.visits === 0; decision = playout.nextQuickDecision(QUICK_PICKS)) {
          this.#playQuickly(playout, decision, made, false);
        }
        parent = node;
      }
      return this.#searcher.rewardsOf(playout.outcome, playout.standings());
    });
    const rewards = this.#searcher.learn(result, made);

    root.visits++;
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

  /** Plays the move that has done best so far, or a random one. */
  #playQuickly(
    playout: Playout,
    decision: Decision,
    made: Map<MoveRecord, Seat>,
    tries: boolean,
  ): void {
    const { seat, moves, chances } = decision;
    const { random } = this.#task;
    let [move] = moves;
    if (moves.length > 1) {
      move = chances ? drawnByChance(moves, chances, random) : random.pick(moves);
      if (tries && !chances) move = this.#searcher.mostPromising(decision, move);
      made.set(this.#searcher.table.recordOf(seat, move), seat);
    }
    playout.play(seat, move);
  }

  /** A proven value, or else the mean reward, marked down for how little it was tried. */
  #meritOf(node: TreeNode | undefined, record: MoveRecord): number {
    const { seat } = this.#task;
    if (node?.proof) return provenValue(node.proof, seat);
    const doubt = (DOUBT * this.#searcher.deviationOf(seat)) / Math.sqrt(node?.visits ?? 0.5);
    return Math.max(-0.5, this.#searcher.valueOf(node, record, seat) - doubt);
  }
}
