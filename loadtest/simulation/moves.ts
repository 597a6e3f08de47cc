import type { MoveRequest } from "../../match/move-request.ts";
import type { Refused } from "../../rules/text/refusals.ts";
import type { Transcript } from "../faults/checker.ts";
import type { Network } from "./network.ts";
import { witnessed } from "./world.ts";

/** Resolves to the answer, to "again" if none came, or to "closed" if none ever will. */
type Deliver = (request: MoveRequest) => Promise<{ refusal?: Refused } | "again" | "closed">;

/** What the player is told from the moment that they know of a seat in a match that has started. */
export function transcriptOf({ world }: Network, match: string, player: string): Transcript {
  const { transcripts } = witnessed(world, match);
  const known = transcripts.find((told) => told.player === player);
  if (!known) transcripts.push({ match, player, moves: [], outcomes: [] });
  return known ?? transcripts.at(-1)!;
}

/** Makes one move as the client library does: it is repeated until it is answered. True if it counted. */
export async function makeMove(
  network: Network,
  told: Transcript,
  { moves = [], wait }: { moves?: unknown[]; wait: number },
  deliver: Deliver,
): Promise<boolean> {
  const { random, sabotage, counts } = network.world;
  const serial = ++network.serial;
  const request: MoveRequest = { move: moves.length > 0 ? random.pick(moves) : { serial } };
  if (sabotage !== "repeat") request.id = serial;
  if (random.int(2) === 0) request.wait = wait;
  told.unanswered = request.move;
  let answer = await deliver(request);
  while (answer === "again" || (answer !== "closed" && isPassing(answer.refusal)))
    answer = await deliver(request);
  if (answer === "closed") return false;
  delete told.unanswered;
  if (answer.refusal) return false;
  told.moves.push(request.move);
  counts.moves++;
  if (network.repeats > 0) {
    network.repeats--;
    await deliver(request);
  }
  return true;
}

/** Such a refusal says nothing of an earlier try. */
function isPassing(refusal: Refused | undefined): boolean {
  return refusal?.code === "stalled" || refusal?.code === "matchMoved";
}
