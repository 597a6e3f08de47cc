import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { shortName } from "../../../rules/text/short-name.ts";
import type { ChatLine } from "../../../schema/protocol.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import type { GameView } from "../../view/match.ts";
import { playAlert, playSound } from "../../view/sound.ts";
import { announce, toast } from "../shell/messages.tsx";
import { isMyTurn, statusOf } from "./turn-bar.tsx";

const WARN_AT_MS = 5000;
/** A timer that is set for more than 24 days rings at once. */
const MAX_TIMER_MS = 86_400_000;

/** Calls `react` when `value` changes, but not for the value that the page began with. */
export function useTransition(value: unknown, react: () => void): void {
  const last = useRef(value);
  useLayoutEffect(() => {
    if (last.current !== value) react();
    last.current = value;
  }, [value]);
}

/** Whether the match would start if only this player looked at it. */
export function isCalled({ heldFor, heldBy, seat }: LiveMatch): boolean {
  return heldFor === "players" && seat !== undefined && heldBy.includes(seat);
}

function isChatInSight(): boolean {
  const box = document.querySelector(".chat .lines")?.getBoundingClientRect();
  return box !== undefined && box.height > 0 && box.top < innerHeight;
}

function warn(): void {
  announce(`${WARN_AT_MS / 1000} seconds left.`);
  playAlert({ pitch: 880, ms: 70 }, { pitch: 880, ms: 70, afterMs: 140 });
}

/** Tells a player who is looking elsewhere what needs them. `heard` is the last line of another's. */
export function useAlerts(
  match: LiveMatch,
  view: GameView,
  heard: ChatLine | undefined,
  byName = false,
): void {
  const myTurn = isMyTurn(match);

  useTransition(match.phase, () => {
    const { headline, detail = "" } = statusOf(match, view, byName);
    if (match.phase === "over") return announce(`${headline}. ${detail}`);
    announce("The match has started.");
    playAlert({ pitch: 523, ms: 120 }, { pitch: 784, ms: 220, afterMs: 110 });
  });

  useTransition(isCalled(match), () => {
    if (isCalled(match)) playAlert({ pitch: 523, ms: 120 }, { pitch: 659, ms: 220, afterMs: 110 });
  });

  useTransition(myTurn, () => {
    // On a page that is seen, the game's own sound of the last move says as much.
    if (myTurn && document.hidden) playAlert({ pitch: 784, ms: 160 });
  });

  useEffect(() => {
    const msLeft = match.msLeft();
    if (!myTurn || msLeft === undefined || msLeft <= WARN_AT_MS) return undefined;
    let timer: ReturnType<typeof setTimeout>;
    function warnIn(ms: number): void {
      const later = (): void => warnIn(match.msLeft()! - WARN_AT_MS);
      timer = ms > MAX_TIMER_MS ? setTimeout(later, MAX_TIMER_MS) : setTimeout(warn, ms);
    }
    warnIn(msLeft - WARN_AT_MS);
    return () => clearTimeout(timer);
  });

  useTransition(match.chat.at(-1), () => {
    if (!heard || heard !== match.chat.at(-1)) return;
    playSound({ pitch: 988, ms: 70, volume: 0.05 });
    if (isChatInSight()) return;
    const channel = heard.channel ? ` (to ${heard.channel})` : "";
    toast(`${shortName(heard.name)}${channel}: ${heard.text}`, { brief: true });
  });

  const offering = match.seats.find(
    ({ wantsRematch, bot }, seat) => wantsRematch && !bot && seat !== match.seat,
  );
  useTransition(offering?.player, () => {
    if (!offering || match.seat === undefined || match.seats[match.seat].wantsRematch) return;
    announce(`${shortName(offering.name)} offers a rematch.`);
    playAlert({ pitch: 659, ms: 140 });
  });
}
