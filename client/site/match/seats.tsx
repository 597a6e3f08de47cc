import type { ComponentChildren, VNode } from "preact";
import { useEffect, useReducer } from "preact/hooks";
import type { Seat } from "../../../rules/contract.ts";
import { seatColor, seatSymbol } from "../../view/look.ts";
import type { GameView, SeatInfo, ShownMatch } from "../../view/match.ts";
import { Icon } from "../parts/icon.tsx";
import { capitalized, clockText } from "../text/wording.ts";

const CLOCK_REDRAW_MS = 200;
const HURRY_SECONDS = 10;

export function Clock({ match }: { match: ShownMatch }): VNode | null {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const msLeft = match.msLeft();
  const running = msLeft !== undefined;
  useEffect(() => {
    if (!running) return undefined;
    const timer = setInterval(() => redraw(), CLOCK_REDRAW_MS);
    return () => clearInterval(timer);
  }, [running]);
  if (!running) return null;
  const seconds = Math.max(0, Math.ceil(msLeft / 1000));
  return (
    <span class={seconds <= HURRY_SECONDS ? "clock hurry" : "clock"} role="timer">
      {clockText(seconds)}
    </span>
  );
}

export function SeatToken({
  seat,
  color = seatColor(seat),
}: {
  seat: Seat;
  color?: string;
}): VNode {
  return (
    <span
      class="token"
      style={{ background: color }}
      aria-hidden="true"
      data-symbol={seatSymbol(seat)}
    />
  );
}

export function awaitedSeats({ awaited, phase }: ShownMatch): readonly Seat[] {
  return phase !== "playing" || awaited === "anyone" ? [] : awaited;
}

type ListedSeat = SeatInfo & { level?: string; wantsRematch?: boolean };

const OUT: Record<string, string> = { timeout: "out of time", away: "left", eliminated: "out" };

function notesOn(info: ListedSeat, mine: boolean): string {
  const bot = `${info.level ?? ""} bot`.trim();
  const notes = [
    mine && "you",
    // A bot's stock name says as much already.
    info.bot && (info.name.toLowerCase().startsWith(bot) ? "computer" : bot),
    info.out && (OUT[info.out] ?? info.out),
    !info.bot && !info.connected && !info.out && "offline",
    !info.bot && info.wantsRematch && "wants a rematch",
  ];
  return capitalized(notes.filter(Boolean).join(" · "));
}

interface SeatsProps {
  match: ShownMatch;
  view?: GameView;
  /** What stands at the end of a seat's row. */
  extra?(seat: Seat): ComponentChildren;
  /** Rows after the last seat. */
  children?: ComponentChildren;
}

export function Seats({ match, view, extra, children }: SeatsProps): VNode {
  const awaited = awaitedSeats(match);
  const { outcome } = match;
  return (
    <ol class="seats" aria-label="Seats">
      {match.seats.map((info, seat) => (
        <li
          key={info.player}
          aria-current={awaited.includes(seat)}
          data-out={info.out || undefined}
        >
          <SeatToken seat={seat} color={view?.seatColor?.(match, seat)} />
          <span class="who">
            {info.bot || match.phase !== "over" ? (
              <bdi>{info.name}</bdi>
            ) : (
              <a href={`p/${encodeURIComponent(info.player)}`}>
                <bdi>{info.name}</bdi>
              </a>
            )}
            <small>{notesOn(info, match.live && seat === match.seat)}</small>
          </span>
          {outcome?.winners.includes(seat) && (
            <span class="winner" role="img" aria-label="Winner">
              <Icon name="crown" />
            </span>
          )}
          {outcome?.scores?.[seat] !== undefined && <b class="score">{outcome.scores[seat]}</b>}
          {awaited.includes(seat) && <Clock match={match} />}
          {extra?.(seat)}
        </li>
      ))}
      {children}
    </ol>
  );
}
