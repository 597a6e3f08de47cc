// What becomes of a seat, or a match, that people stay away from.
import type { Halt } from "../rules/journal.ts";
import { seatOf } from "../rules/state.ts";
import { isNeglected } from "../rules/waits/lateness.ts";
import { awayMsOf } from "./arena.ts";
import { promisedSeats } from "./arrival.ts";
import { isFindable } from "./lobby.ts";
import { timeOf, whenOf, type Match } from "./match.ts";
import { take } from "./steps.ts";
import { dismiss, isPlaying } from "./visitors.ts";

/** A process that comes to an absence so much too late was not running, and may have kept its player out. */
const HELD_UP_MS = 2000;

/** How long a seat is kept for someone who is away. */
function graceMs(match: Match): number | undefined {
  const { record, machine, limits, pace } = match;
  const { phase } = machine.state;
  if (phase !== "lobby") return phase === "playing" ? awayMsOf(match) : undefined;
  return isFindable(record) && pace !== "slow" ? limits.lobbyAwayMs : undefined;
}

/** When the next absent player loses their seat. */
export function unseatAt(match: Match): number | undefined {
  // An outage may be what keeps players away.
  if (match.awaySince.size === 0 || match.trouble) return undefined;
  const ms = graceMs(match);
  return ms === undefined ? ms : whenOf(match, Math.min(...match.awaySince.values()) + ms);
}

export function unseat(match: Match): void {
  const [[player]] = [...match.awaySince].sort(([, a], [, b]) => a - b);
  if (match.now - unseatAt(match)! > HELD_UP_MS) {
    match.awaySince = new Map(match.awaySince).set(player, timeOf(match));
    return;
  }
  match.awaySince = new Map([...match.awaySince].filter(([other]) => other !== player));
  // A hidden page is connected, and is told when it is looked at again.
  dismiss(match, (visitor) => isPlaying(visitor, player), "unseated");
  const seat = seatOf(match.machine.state, player);
  if (seat !== undefined) take(match, { type: "leave", seat, reason: "away" });
}

/** When a match that nobody comes to is given up. */
export function abandonAt(match: Match): number | undefined {
  const { aloneSince: since, record, limits, machine } = match;
  const { state } = machine;
  if (since === undefined || state.phase === "over" || match.trouble) return undefined;
  // An empty arena's time stands still only until it sleeps.
  if (record.arena && record.private && record.creator !== "")
    return match.origin + since + limits.keepMs;
  if (record.standing) return undefined;
  if (state.phase === "lobby") {
    // Nobody holds a seat or hosts, so nobody will come back.
    const isUnused = state.seats.length + promisedSeats(match) === 0 && !record.creatorWatches;
    const keptMs = match.pace === "live" ? limits.abandonMs : limits.invitationMs;
    return whenOf(match, since + (isUnused ? Math.min(limits.emptyMs, keptMs) : keptMs));
  }
  const hasPeople = state.seats.some(({ bot, out }) => !bot && !out);
  if (match.isRealTime || !hasPeople) return whenOf(match, since + limits.abandonMs);
  if (state.wait?.dueAt === undefined)
    return whenOf(match, Math.max(since, state.at) + limits.keepMs);
  // Only as a deadline passes, so that no time is taken from a player who has seen it running.
  const isGivenUp = isNeglected(state) && state.at >= since + limits.abandonMs;
  return isGivenUp ? whenOf(match, state.at) : undefined;
}

export function overlongAt(match: Match): number | undefined {
  const { phase, startedAt = 0 } = match.machine.state;
  if (phase !== "playing" || match.record.arena) return undefined;
  if (match.isRealTime) return whenOf(match, startedAt + match.limits.matchMs);
  return match.length >= match.limits.matchEntries ? match.settledAt : undefined;
}

export function halt(match: Match, reason: Halt): void {
  take(match, { type: "halt", reason });
}

/** When the room of a finished match closes. */
export function retireAt({
  ended,
  finishedAt,
  visitors,
  emptySince,
  limits,
}: Match): number | undefined {
  if (!ended || finishedAt === undefined) return undefined;
  const isEmpty = visitors.length === 0 && emptySince !== undefined;
  const emptied = isEmpty ? Math.max(emptySince, finishedAt) + limits.emptyMs : Infinity;
  return Math.min(emptied, finishedAt + limits.lingerMs);
}
