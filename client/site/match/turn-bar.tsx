import type { ComponentChildren, VNode } from "preact";
import { shortName } from "../../../rules/text/short-name.ts";
import type { GameView, ShownMatch } from "../../view/match.ts";
import { namesOf, resultText } from "../text/wording.ts";
import { Bank, TimeLeft, needsClock } from "./clocks.tsx";
import { awaitedSeats, SeatToken } from "./seats.tsx";

export function isMyTurn(match: ShownMatch): boolean {
  return match.canMove && awaitedSeats(match).includes(match.seat!);
}

/** How the match stands, in a few words. `byName` is for a screen on which "you" could be anyone. */
export function statusOf(
  match: ShownMatch,
  view?: GameView,
  byName = false,
): { headline: string; detail?: string } {
  const { outcome, seats, seat, live } = match;
  if (outcome) return resultText(outcome, seats, live && !byName ? seat : undefined, view?.reasons);
  if (match.phase === "lobby") return { headline: "Waiting to start" };
  if (isMyTurn(match))
    return { headline: byName ? `${shortName(seats[seat!].name)}, your turn` : "Your turn" };
  const watching = live && (seat === undefined || seats[seat]?.out !== "");
  const detail = watching ? "You are watching" : undefined;
  if (match.secretWait && live) return { headline: "Secret moves", detail };
  const awaited = awaitedSeats(match).map((each) => seats[each]);
  if (awaited.length > 0) {
    // On a phone the list of seats, which says so too, is out of sight.
    const isAway = live && awaited.every(({ bot, connected }) => !bot && !connected);
    return { headline: `${namesOf(awaited)} to move`, detail: isAway ? "Offline" : detail };
  }
  if (live) return { headline: "In play", detail };
  return {
    headline: "Replay",
    detail: seat === undefined ? "" : `As ${shortName(seats[seat].name)} saw it`,
  };
}

/** Whose turn it is or who won, with what the player can do about it. */
export function TurnBar({
  match,
  view,
  byName,
  children,
}: {
  match: ShownMatch;
  view: GameView;
  byName?: boolean;
  children?: ComponentChildren;
}): VNode {
  const { headline, detail } = statusOf(match, view, byName);
  const mine = isMyTurn(match);
  const named = match.outcome?.winners ?? (mine ? [match.seat!] : awaitedSeats(match));
  return (
    <div class={mine ? "turn-bar mine" : "turn-bar"}>
      {named.length === 1 && <SeatToken seat={named[0]} />}
      <p>
        <strong>{headline}</strong> {detail && <span>{detail}</span>}
      </p>
      {needsClock(match) && <TimeLeft match={match} />}
      {match.phase === "playing" && match.banks?.() && (
        <ul class="banks" aria-label="Time banks">
          {match.seats.map(
            ({ out }, seat) =>
              !out && (
                <li key={seat}>
                  <SeatToken seat={seat} color={view.seatColor?.(match, seat)} />
                  <Bank match={match} seat={seat} />
                </li>
              ),
          )}
        </ul>
      )}
      {children}
    </div>
  );
}
