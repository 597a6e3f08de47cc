import type { ComponentChildren, VNode } from "preact";
import type { Seat } from "../../../rules/contract.ts";
import type { Traits } from "../../../rules/traits.ts";
import { seatColor, seatSymbol } from "../../view/look.ts";
import type { GameView, SeatInfo, ShownMatch } from "../../view/match.ts";
import { Icon } from "../parts/icon.tsx";
import { capitalized } from "../text/wording.ts";
import { Bank, TimeLeft } from "./clocks.tsx";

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

function notesOn(info: ListedSeat, mine: boolean, team: number, hasStandIn: boolean): string {
  const bot = `${info.level ?? ""} bot`.trim();
  const notes = [
    mine && "you",
    team >= 0 && `team ${team + 1}`,
    // A bot's stock name says as much already.
    info.bot && (info.name.toLowerCase().startsWith(bot) ? "computer" : bot),
    info.out && (OUT[info.out] ?? info.out),
    hasStandIn && "a bot plays on",
    !info.bot && !info.connected && !info.out && "offline",
    !info.bot && info.wantsRematch && "wants a rematch",
  ];
  return capitalized(notes.filter(Boolean).join(" · "));
}

interface SeatsProps {
  match: ShownMatch;
  view?: GameView;
  traits?: Traits;
  /** Its people have no pages of their own. */
  unlinked?: boolean;
  /** What stands at the end of a seat's row. */
  extra?(seat: Seat): ComponentChildren;
  /** Rows after the last seat. */
  children?: ComponentChildren;
}

export function Seats({ match, view, traits, unlinked, extra, children }: SeatsProps): VNode {
  const awaited = awaitedSeats(match);
  const { outcome } = match;
  const teams = outcome?.teams ?? [];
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
            {info.bot || unlinked || match.phase !== "over" ? (
              <bdi>{info.name}</bdi>
            ) : (
              <a href={`p/${encodeURIComponent(info.player)}`}>
                <bdi>{info.name}</bdi>
              </a>
            )}
            <small>
              {notesOn(
                info,
                match.live && seat === match.seat,
                teams.findIndex((team) => team.includes(seat)),
                !outcome && traits?.standsInAfter?.includes(info.out) === true,
              )}
            </small>
          </span>
          {outcome?.winners.includes(seat) && (
            <span class="winner" role="img" aria-label="Winner">
              <Icon name="crown" />
            </span>
          )}
          {outcome?.scores?.[seat] !== undefined && <b class="score">{outcome.scores[seat]}</b>}
          {match.banks?.() ? (
            <Bank match={match} seat={seat} />
          ) : (
            awaited.includes(seat) && <TimeLeft match={match} />
          )}
          {extra?.(seat)}
        </li>
      ))}
      {children}
    </ol>
  );
}
