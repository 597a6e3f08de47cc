import { isFinal } from "../../client/net/link.ts";
import type { LiveMatch } from "../../client/net/live-match.ts";
import type { Send } from "../player.ts";
import type { Transcript } from "./checker.ts";

/** A hasty player checks the line after this long with no answer, and so leaves a paused process. */
const HASTE_MS = 300;

/** Notes all that a player is told. `begin` gets the transcript once they play in a started match. */
export function witness(match: LiveMatch, hasty: boolean, begin: (told: Transcript) => void): Send {
  const told: Transcript = { match: match.id, player: match.player, moves: [], outcomes: [] };
  let begun = false;
  function look(): void {
    if (match.outcome) told.outcomes.push(match.outcome);
    if (begun || match.phase === "lobby" || match.seat === undefined) return;
    begun = true;
    begin(told);
  }
  match.onChange(look);
  look();

  return async (move) => {
    told.unanswered = move;
    const haste = hasty ? setTimeout(() => void match.ping(), HASTE_MS) : undefined;
    const refusal = await match.move(move);
    clearTimeout(haste);
    if (refusal === undefined) told.moves.push(move);
    // Once the link has ended, the refusal is the library's own, and says nothing of the move.
    if (refusal === undefined || !isFinal(match.link)) delete told.unanswered;
    return refusal;
  };
}
