import type { VNode } from "preact";
import type { LiveMatch } from "../../net/live-match.ts";
import { RequestButton } from "../parts/request-button.tsx";

/** By the reason for which a seat is out. Of the others, a player knows already. */
export const LOST_SEAT: Record<string, string | undefined> = {
  away: "You were away for too long, and lost your seat.",
  timeout: "Your time ran out, and you lost your seat.",
  refused: "The game had no place for you.",
};

/** For a player who has nothing left to do in a match: why, and the way out. */
export function OutOfPlay({ match }: { match: LiveMatch }): VNode {
  const { phase, seat, seats } = match;
  const out = seat === undefined ? "" : seats[seat].out;
  // A result that is lost on time says so itself.
  const lost = (phase === "playing" || out === "away") && LOST_SEAT[out];
  const mayEnd = phase === "playing" && match.link === "online" && seat !== undefined;
  return (
    <div role="status">
      {lost && <p class="banner">{lost}</p>}
      {mayEnd && match.onlyBots && (
        <p class="banner">
          Only bots are still playing.
          <RequestButton send={() => match.finish()}>End the match</RequestButton>
        </p>
      )}
    </div>
  );
}
