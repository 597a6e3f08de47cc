// Who is at a match. Whatever depends on that asks here.
import { seatOf } from "../rules/state.ts";
import type { Dismissal } from "../schema/protocol.ts";
import { NOBODY, timeOf, touch, type Match, type Visitor } from "./match.ts";
import { isIn } from "./roster.ts";

/** A seat's player has a socket, or has lately sent a request over HTTP. Pages in a state of `not` do not count. */
export function isHere({ visitors }: Match, player: string, ...not: Visitor["page"][]): boolean {
  return visitors.some((each) => isPlaying(each, player) && !not.includes(each.page));
}

/** Each request over HTTP comes anew, and so may fail where a socket that is open does not. */
export function hasSocket({ visitors }: Match, player: string): boolean {
  return visitors.some((each) => isPlaying(each, player) && !each.http);
}

/** Who is here, to play or to watch. */
export function everyoneAt({ visitors }: Match): string[] {
  return visitors.map(({ player }) => player.id);
}

/** They would see a change at once: through a page that is not hidden, or a long poll. */
export function isLooking({ visitors }: Match, player: string): boolean {
  return visitors.some(
    (each) => isPlaying(each, player) && (each.http ? each.http.polls > 0 : each.page !== "hidden"),
  );
}

/** Somebody has a socket, or a request under way. */
export function isAttended({ visitors }: Match): boolean {
  return visitors.some(({ http }) => !http || http.requests > 0);
}

export function isPlaying({ spectating, player }: Visitor, id: string): boolean {
  return !spectating && player.id === id;
}

export function dismiss(
  match: Match,
  chosen: (visitor: Visitor) => boolean,
  why: Dismissal,
  last?: true,
): void {
  const going = match.visitors.filter(chosen);
  if (going.length === 0) return;
  match.visitors = match.visitors.filter((visitor) => !going.includes(visitor));
  for (const visitor of going) match.effects.push({ type: "dismiss", visitor, why, last });
  touch(match);
}

/** Keeps `aloneSince` and `emptySince` true. Sleep resets only the second. */
export function noteAttendance(match: Match): void {
  if (isAttended(match)) {
    match.aloneSince = match.emptySince = match.wokenAt = undefined;
    return;
  }
  match.aloneSince ??= timeOf(match);
  match.emptySince ??= match.now;
}

/** Keeps `awaySince` true. Whoever the start is waiting for counts as away. */
export function noteAbsence(match: Match): void {
  const { hold, machine, awaySince, wokenAt, aloneSince } = match;
  const isLobby = machine.state.phase === "lobby";
  // In a sleeping lobby, nobody was kept waiting before this visitor came.
  const since =
    wokenAt === undefined || (isLobby && isAttended(match)) ? timeOf(match) : aloneSince!;
  const away = new Map<string, number>();
  machine.state.seats.forEach(({ player, bot, out }, seat) => {
    const holdsUp = isLobby && hold?.reason === "players" && hold.seats.includes(seat);
    // Alone in a lobby, a player keeps the seat: they may be away to send its link.
    const isMissed = !isLobby || match.visitors.length > 0;
    if (bot || out || !isMissed || (isHere(match, player) && !holdsUp)) return;
    away.set(player, awaySince.get(player) ?? since);
  });
  match.awaySince = away.size > 0 ? away : NOBODY;
}

/** When a seat over HTTP ceases to be here. Without a seat, or after the end, nobody counts on it. */
export function lapsesAt(match: Match, { http, player }: Visitor): number | undefined {
  if (!http || http.requests > 0) return undefined;
  const isDone = match.ended || seatOf(match.machine.state, player.id) === undefined;
  return http.idleSince + (isDone ? 0 : match.limits.httpAwayMs);
}

/** For a match that falls asleep: its seats over HTTP will lapse with no room to notice. */
export function foreseeAbsence(match: Match): void {
  const away = new Map(match.awaySince);
  for (const visitor of match.visitors) {
    const { id } = visitor.player;
    const at = lapsesAt(match, visitor);
    if (at !== undefined && isIn(match, id)) away.set(id, at - match.origin);
  }
  match.awaySince = away;
}
