import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GameInfo } from "../../../schema/api.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { Icon } from "../parts/icon.tsx";
import { Rankings } from "../parts/rankings.tsx";

const LISTED = 5;

/** Lies over an arena once the player's life in it has ended: the board, and the way back in. */
export function NextLife({ match, info }: { match: LiveMatch; info: GameInfo }): VNode | null {
  const { seat, seats } = match;
  const isAlive = seat !== undefined && seats[seat].out === "";
  // The seat may soon be another player's.
  const hasLived = useRef(false);
  hasLived.current ||= seat !== undefined;
  const shows = hasLived.current && !isAlive && match.phase === "playing";
  const again = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => again.current?.focus(), [shows]);
  if (!shows) return null;
  const isFull = seats.filter(({ bot, out }) => !bot && !out).length >= match.maxSeats;
  return (
    <section class="next-life panel" aria-label="You are out">
      <h2>You are out</h2>
      <Rankings game={info} top={LISTED} />
      <div class="row spread">
        <a ref={again} class="button primary" href={isFull ? `play/${info.name}` : `m/${match.id}`}>
          <Icon name="again" />
          Play again
        </a>
        <a class="button" href={`g/${info.name}`}>
          Leave
        </a>
      </div>
    </section>
  );
}
