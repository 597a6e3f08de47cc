import type { VNode } from "preact";
import { useEffect, useReducer } from "preact/hooks";
import type { Seat } from "../../../rules/contract.ts";
import type { ShownMatch } from "../../view/match.ts";
import { clockText, leftText } from "../text/wording.ts";

const REDRAW_MS = 200;
const HURRY_SECONDS = 10;
/** Above this, nobody wants to watch the seconds go by. */
const LEISURE_SECONDS = 2 * 3600;

export function useRedrawing(running: boolean): void {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => {
    if (!running) return undefined;
    const timer = setInterval(() => redraw(), REDRAW_MS);
    return () => clearInterval(timer);
  }, [running]);
}

function timeText(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return seconds > LEISURE_SECONDS ? leftText(ms) : clockText(seconds);
}

/** What is left of the wait. */
export function TimeLeft({ match }: { match: ShownMatch }): VNode | null {
  const msLeft = match.msLeft();
  useRedrawing(msLeft !== undefined);
  if (msLeft === undefined) return null;
  const seconds = Math.ceil(msLeft / 1000);
  return (
    <span class={seconds <= HURRY_SECONDS ? "clock hurry" : "clock"} role="timer">
      {timeText(msLeft)}
    </span>
  );
}

/** A seat's time bank, if the match has a clock. */
export function Bank({ match, seat }: { match: ShownMatch; seat: Seat }): VNode | null {
  const ms = match.banks?.()?.[seat];
  const { awaited, secretWait } = match;
  const running = ms !== undefined && !secretWait && awaited !== "anyone" && awaited.includes(seat);
  useRedrawing(running && match.live);
  if (ms === undefined) return null;
  const seconds = Math.ceil(ms / 1000);
  return (
    <span
      class={running && seconds <= HURRY_SECONDS ? "clock bank hurry" : "clock bank"}
      role="timer"
      aria-label={`${match.seats[seat].name}'s time`}
      data-running={running || undefined}
    >
      {timeText(ms)}
    </span>
  );
}

/** Whether the wait has a deadline that no bank shows already. */
export function needsClock(match: ShownMatch): boolean {
  const { awaited, secretWait } = match;
  const banks = match.banks?.();
  if (secretWait) return true;
  if (awaited === "anyone" || awaited.length === 0) return false;
  return !banks || awaited.every((seat) => banks[seat] > (match.msLeft() ?? Infinity) + REDRAW_MS);
}
