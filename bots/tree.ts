import type { Seat } from "../rules/contract.ts";
import type { MoveRecord } from "./move-table.ts";
import { MAX_PLAYOUT_STEPS } from "./playout.ts";

/** The result of best play, where no chance and no secret lies between the root and the end. */
export interface Proof {
  results: number[];
  steps: number;
}

/** It stands for a sequence of moves, not for a world: each visit may meet another. */
export interface TreeNode {
  visits: number;
  /** The sum of the rewards of the seat whose move leads here or, with secrets, of the bot. */
  reward: number;
  children?: Map<MoveRecord, TreeNode>;
  proof?: Proof;
}

/** A turn is settled by one winning move, or once all its moves are. */
export function proofFrom(proofs: (Proof | undefined)[], seat: Seat): Proof | undefined {
  const known = proofs.filter((proof) => proof !== undefined);
  const best = known.reduce((a, b) => (provenValue(b, seat) > provenValue(a, seat) ? b : a));
  if (best.results[seat] < 1 && known.length < proofs.length) return undefined;
  return { results: best.results, steps: best.steps + 1 };
}

/** The result, with quick wins and slow losses a shade better. */
export function provenValue({ results, steps }: Proof, seat: Seat): number {
  const shade = steps / (100 * MAX_PLAYOUT_STEPS);
  return results[seat] === 1 ? 2 - shade : results[seat] === 0 ? shade - 1 : results[seat];
}
