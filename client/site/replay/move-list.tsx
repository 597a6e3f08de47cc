import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Seat } from "../../../rules/contract.ts";
import { MAX_LISTED } from "../../../rules/replay/film.ts";
import type { GameView } from "../../view/match.ts";
import { genericView } from "../generic-view/index.tsx";
import { moveInWords } from "../generic-view/words.ts";
import { Icon } from "../parts/icon.tsx";
import { SeatToken } from "../match/seats.tsx";
import type { ShownReplay } from "./shown-replay.ts";

interface Row {
  position: number;
  seat: Seat;
  /** Only moves are counted. */
  number?: number;
  text: string;
}

function rowsOf({ played, undos }: ShownReplay, view: GameView): Row[] {
  const hasOwnWords = view.notation !== undefined && view !== genericView;
  if (!(view.notation || played[0]?.labelled) || played.length > MAX_LISTED) return [];
  const moves = played.map(({ move, labelled, ...row }, index) => ({
    ...row,
    number: index + 1,
    text: labelled && !hasOwnWords ? moveInWords(labelled) : view.notation!(move as never),
  }));
  const takebacks = undos.map(({ agree, ...row }) => ({
    ...row,
    text: agree === undefined ? "undo" : agree ? "allowed" : "declined",
  }));
  return [...moves, ...takebacks].sort((a, b) => a.position - b.position);
}

export function MoveList({ match, view }: { match: ShownReplay; view: GameView }): VNode | null {
  const list = useRef<HTMLOListElement>(null);
  const rows = useMemo(() => rowsOf(match, view), [match, view]);
  const current = rows.findLastIndex(({ position }) => position <= match.position);
  useLayoutEffect(() => {
    const element = list.current;
    const item = element?.children[Math.max(0, current)] as HTMLElement | undefined;
    // `scrollIntoView` would move a phone's page away from the game.
    if (element && item) element.scrollTop = item.offsetTop - element.clientHeight / 2;
  }, [current]);
  if (rows.length === 0) return null;
  return (
    <section class="moves panel">
      <h2>Moves</h2>
      <ol ref={list}>
        {rows.map(({ position, seat, number, text }, index) => (
          <li key={position}>
            <button
              aria-current={index === current}
              // One stop for Tab; the arrows then step through the match.
              tabIndex={index === Math.max(0, current) ? 0 : -1}
              onClick={() => match.step(position - (match.target ?? match.position))}
            >
              <small>{number ?? <Icon name="undo" />}</small>
              <SeatToken seat={seat} />
              <span class="sr-only">{match.seats[seat]?.name}: </span>
              <span>{text}</span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
