import type { VNode } from "preact";
import type { Rules } from "../../../rules/contract.ts";
import { onlyBotsPlay } from "../../../rules/waits/only-bots.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { RequestButton } from "../parts/request-button.tsx";
import type { BrowserGame } from "./browser-game.ts";

/** By the reason for which a seat is out. Of the others, a player knows already. */
export const LOST_SEAT: Record<string, string | undefined> = {
  away: "You were away for too long, and lost your seat.",
  timeout: "Your time ran out, and you lost your seat.",
  refused: "The game had no place for you.",
};

/** For a player who has nothing left to do in a match: why, and the way out. */
export function OutOfPlay({ match, game }: { match: LiveMatch; game: BrowserGame }): VNode {
  const { phase, seat, seats, view } = match;
  const out = seat === undefined ? "" : seats[seat].out;
  // A result that is lost on time says so itself.
  const lost = (phase === "playing" || out === "away") && LOST_SEAT[out];
  const mayEnd = phase === "playing" && match.link === "online" && seat !== undefined;
  return (
    <div role="status">
      {lost && <p class="banner">{lost}</p>}
      {mayEnd && view && onlyBotsPlay(game.rules ?? ({} as Rules), seats, () => view.shared) && (
        <p class="banner">
          Only bots are still playing.
          <RequestButton send={() => match.finish()}>End the match</RequestButton>
        </p>
      )}
    </div>
  );
}
