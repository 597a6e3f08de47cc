// A move has three forms: as it was sent, as the journal keeps it, and as the rules get it.
import type { Rules, Seat, TurnRules } from "./contract.ts";
import { asJson, copyOf, notPlain, sameData } from "./data.ts";
import { hashOf } from "./digest.ts";
import type { MoveId } from "./journal.ts";
import type { MatchState, SeatState } from "./state.ts";
import { complaint, sentence } from "./text/complaint.ts";

const MAX_MOVE_DEPTH = 32;
const REMEMBERED_MOVE_IDS = 64;

export interface ReadMove {
  /** For the rules. */
  move: unknown;
  /** For the journal: a copy that the world cannot reach. */
  kept: unknown;
}

/** Checks a move that was sent against the rules' shape, or returns why it does not fit. */
export function readMove(rules: TurnRules, state: MatchState, sent: unknown): ReadMove | string {
  // Before the game sees it: a loose shape would pass on what the journal cannot keep, and a
  // recursive one would overflow the stack, which lets a player abort the match.
  const flaw = notPlain(sent ?? null, "move", MAX_MOVE_DEPTH);
  if (flaw !== undefined) return sentence(`Bad move: ${flaw.replace(/^move\./, "")}.`);
  // As the journal will give it back, down to the sign of a 0 and a field that is undefined.
  const copy = asJson(sent);
  const parsed = rules.move.safeParse(copyOf(copy));
  if (!parsed.success) return complaint("move", parsed.error);
  const move = parsed.data;
  if (state.legacy) return { move, kept: copyOf(move) };
  if (sameData(move, copy)) return { move, kept: copy };
  // The journal keeps only what the game declared, unless parsing that again would change it.
  const isStable = !notPlain(move, "") && sameData(rules.move.safeParse(move).data, move);
  return { move, kept: isStable ? copyOf(move) : copy };
}

/** What the rules get for a move that the journal keeps. Before 2.0, it kept the parsed move. */
export function moveIn(rules: TurnRules, state: MatchState, kept: unknown): unknown {
  return state.legacy ? copyOf(kept) : rules.move.parse(copyOf(kept));
}

/** Notes the id of a move that the seat has had accepted, so that a repeat counts once. */
export function rememberMove(mover: SeatState, id: MoveId, kept: unknown): void {
  (mover.prints ??= []).push(fingerprintOf(kept));
  if (mover.moveIds.push(id) <= REMEMBERED_MOVE_IDS) return;
  mover.moveIds.shift();
  mover.prints.shift();
}

/** Whether the seat has had a move with this id accepted, and if so whether it was this move. */
export function recallMove(
  { rules, state }: { rules: Rules; state: MatchState },
  seat: Seat,
  id: MoveId | undefined,
  sent: unknown,
): "same" | "other" | undefined {
  const { moveIds, prints } = state.seats[seat];
  const index = id === undefined ? -1 : moveIds.lastIndexOf(id);
  if (index < 0) return undefined;
  const read = readMove(rules as TurnRules, state, sent);
  return typeof read !== "string" && fingerprintOf(read.kept) === prints![index] ? "same" : "other";
}

/** Tells one move from another under the same id. It is small enough for V8 to store in place. */
function fingerprintOf(move: unknown): number {
  return hashOf({}, move) & 0x3fff_ffff;
}
