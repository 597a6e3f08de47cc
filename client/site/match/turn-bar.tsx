import type { ComponentChildren, VNode } from "preact";
import type { GameView, ShownMatch } from "../../view/match.ts";
import { namesOf, resultText } from "../text/wording.ts";
import { awaitedSeats, Clock, SeatToken } from "./seats.tsx";

export function isMyTurn(match: ShownMatch): boolean {
  return match.live && match.seat !== undefined && awaitedSeats(match).includes(match.seat);
}

/** How the match stands, in a few words. */
export function standingOf(
  match: ShownMatch,
  view?: GameView,
): { headline: string; detail?: string } {
  const { outcome, seats, seat, live } = match;
  if (outcome) return resultText(outcome, seats, live ? seat : undefined, view?.reasons);
  if (match.phase === "lobby") return { headline: "Waiting to start" };
  if (isMyTurn(match)) return { headline: "Your turn" };
  const watching = live && (seat === undefined || seats[seat]?.out !== "");
  const detail = watching ? "You are watching" : undefined;
  const awaited = awaitedSeats(match).map((each) => seats[each]);
  if (awaited.length > 0) return { headline: `${namesOf(awaited)} to move`, detail };
  if (live) return { headline: "In play", detail };
  return { headline: "Replay", detail: seat === undefined ? "" : `As ${seats[seat].name} saw it` };
}

/** Whose turn it is or who won, with what the player can do about it. */
export function TurnBar({
  match,
  view,
  children,
}: {
  match: ShownMatch;
  view: GameView;
  children?: ComponentChildren;
}): VNode {
  const { headline, detail } = standingOf(match, view);
  const mine = isMyTurn(match);
  const named = match.outcome?.winners ?? (mine ? [match.seat!] : awaitedSeats(match));
  return (
    <div class={mine ? "turn-bar mine" : "turn-bar"}>
      {named.length === 1 && <SeatToken seat={named[0]} />}
      <p>
        <strong>{headline}</strong> {detail && <span>{detail}</span>}
      </p>
      {awaitedSeats(match).length > 0 && <Clock match={match} />}
      {children}
    </div>
  );
}
