import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GameView } from "../../view/match.ts";
import { SeatToken } from "../match/seats.tsx";
import type { ShownReplay } from "./shown-replay.ts";

/** A longer match is for the slider. */
const MAX_LISTED = 1000;

export function MoveList({ match, view }: { match: ShownReplay; view: GameView }): VNode | null {
  const list = useRef<HTMLOListElement>(null);
  const { played, position: now } = match;
  const current = played.findLastIndex(({ position }) => position <= now);
  useLayoutEffect(() => {
    const element = list.current;
    const item = element?.children[Math.max(0, current)] as HTMLElement | undefined;
    // `scrollIntoView` would move a phone's page away from the game.
    if (element && item) element.scrollTop = item.offsetTop - element.clientHeight / 2;
  }, [current]);
  if (!view.notation || played.length === 0 || played.length > MAX_LISTED) return null;
  return (
    <section class="moves panel">
      <h2>Moves</h2>
      <ol ref={list}>
        {played.map(({ position, seat, move }, index) => (
          <li key={position}>
            <button
              aria-current={index === current}
              // One stop for Tab; the arrows then step through the match.
              tabIndex={index === Math.max(0, current) ? 0 : -1}
              onClick={() => match.step(position - (match.target ?? match.position))}
            >
              <small>{index + 1}</small>
              <SeatToken seat={seat} />
              <span class="sr-only">{match.seats[seat]?.name}: </span>
              <span>{view.notation!(move as never)}</span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
