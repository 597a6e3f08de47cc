// The application hears of each person who is awaited and not looking, once for each wait.
import { isAwaited, type PendingWait } from "../rules/state.ts";
import { endsAt } from "./deadline.ts";
import type { Match } from "./match.ts";
import type { Reminder } from "./stored.ts";
import { isLooking } from "./visitors.ts";

/** Whoever stops looking during their turn, or lost their socket to a restart, may be back so soon. */
const GRACE_MS = 3000;

type Noted = NonNullable<Match["reminders"]>[number];

/** A turn of many actions is one wait to its player. */
function askingOf({ number, turn }: PendingWait): number {
  return turn === undefined ? number : -turn;
}

/** For a match that is taken up again. It told of its wait before it fell asleep, if it did. */
export function recallReminders(match: Match, slept: boolean): void {
  const { state } = match.machine;
  match.reminders &&= state.seats.map((_, seat) =>
    isAwaited(state, seat)
      ? { wait: askingOf(state.wait!), at: slept ? "told" : "looking", isRecalled: true }
      : undefined,
  );
}

export function remindAt({ reminders }: Match): number | undefined {
  const times = reminders?.flatMap((each) => (typeof each?.at === "number" ? each.at : []));
  return times?.length ? Math.min(...times) : undefined;
}

/** What the next write must tell the application. */
export function takeReminders(match: Match): Reminder[] | undefined {
  const { reminders, machine, now } = match;
  // During a countdown nobody can move, and the deadline is not yet known.
  if (!reminders || machine.state.phase === "lobby" || match.countdown) return undefined;
  const { state } = machine;
  const news: Reminder[] = [];
  match.reminders = state.seats.map(({ player, bot, out }, seat): Noted => {
    const last = reminders[seat];
    const wait = !bot && !out && isAwaited(state, seat) ? askingOf(state.wait!) : undefined;
    const known = last?.wait === wait ? last : undefined;
    if (known?.at === "told") return known;
    const isWatched = wait === undefined || (!match.closing && isLooking(match, player));
    const at = !known || match.closing ? now : known.at === "looking" ? now + GRACE_MS : known.at;
    if (!isWatched && at <= now) {
      const ends = endsAt(match);
      news.push({ player, deadline: ends && Math.round(ends + match.dateOffset) });
      return { wait, at: "told" };
    }
    if (!known && (last?.at === "told" || last?.isRecalled)) news.push({ player, over: true });
    return wait === undefined ? undefined : { ...known, wait, at: isWatched ? "looking" : at };
  });
  return news.length > 0 && state.phase !== "over" ? news : undefined;
}
