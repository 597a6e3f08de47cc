// What a match tells of itself to someone who did not play in it.
import { ServerError } from "@colyseus/core";
import type { Player } from "../../rooms/services.ts";
import type { MatchSummary } from "../../schema/api.ts";
import { REFUSED } from "../../schema/protocol.ts";
import type { FinishedPages } from "../../store/finished.ts";
import type { Records } from "../../store/store.ts";

export const FOR_ITS_PLAYERS =
  "This replay holds what each player brought to the match, so only they can open it.";

function hasPlayed(summary: MatchSummary | undefined, reader: Player | undefined): boolean {
  return reader !== undefined && !!summary?.seats.some(({ player }) => player === reader.id);
}

/** A private match's id is all that it takes to join it, so a replay's link must not lead on. */
export function summaryFor(reader: Player | undefined, summary: MatchSummary): MatchSummary {
  return summary.private && !hasPlayed(summary, reader)
    ? { ...summary, rematch: undefined }
    : summary;
}

/** Undefined unless the match is over. Throws if its journal is not for this reader. */
export async function journalFor(
  reader: Player | undefined,
  id: string,
  store: Pick<Records, "finishedPages" | "summary">,
): Promise<FinishedPages | undefined> {
  const match = await store.finishedPages(id);
  if (!match || (reader && hasPlayed(await store.summary(id), reader))) return match;
  if (await match.holdsSeatData()) throw new ServerError(REFUSED.forbidden, FOR_ITS_PLAYERS);
  return match;
}
