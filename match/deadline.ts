// A match's time stands still while its players cannot use it. Its deadline is in that time.
import { seatsIn } from "../rules/state.ts";
import { LONG_WAIT_MS } from "./lobby.ts";
import { isHeld, NOBODY, timeOf, touch, whenOf, type Match } from "./match.ts";
import { take } from "./steps.ts";
import type { MatchTime } from "./stored.ts";
import { hasSocket, isHere } from "./visitors.ts";

/** A deadline that is noticed later than this was held up by the server's own work. */
const LATE_MS = 25;
/** After such a stall, how long the moves that came meanwhile are given to be read. */
const CATCH_UP_MS = 250;
const SKIP_AFTER_MS = 20_000;
/** A commit that takes longer than this has kept the players waiting, and counts against nobody. */
export const SLOW_COMMIT_MS = 250;

/** Stops the match's time or lets it run, as the match now stands. */
export function regulateTime(match: Match): void {
  const stands =
    match.stalled ||
    match.countdown !== undefined ||
    isHeld(match) ||
    (match.record.arena === true && match.emptySince !== undefined) ||
    isStopped(match) ||
    (match.trouble !== undefined && isKeptOut(match));
  if (stands === (match.stoppedAt !== undefined)) return;
  if (!stands) {
    match.origin += match.now - match.stoppedAt!;
    match.timeChanged = true;
  }
  match.stoppedAt = stands ? match.now : undefined;
  touch(match);
}

function isStopped({ direction, machine }: Match): boolean {
  return direction?.stopped === true && machine.state.wait?.seats.length !== 0;
}

/** Whether the trouble may be what keeps an awaited person from moving. A pause awaits nobody. */
function isKeptOut(match: Match): boolean {
  const { state } = match.machine;
  if (state.wait?.dueAt === undefined) return false;
  // The answer shows, so in a secret wait it must not depend on who is awaited.
  const awaited = state.wait.secret ? seatsIn(state) : state.wait.seats;
  if (awaited === "anyone") return match.trouble === "store";
  return awaited.some((seat) => {
    const { player, bot } = state.seats[seat];
    return !bot && (match.trouble === "store" || !hasSocket(match, player));
  });
}

/** The last `ms` count against nobody, as far as they lie after the last step. */
export function giveBack(match: Match, ms: number): void {
  match.origin += Math.max(0, Math.min(ms, timeOf(match) - match.machine.state.at));
  // Absences are counted in this time too, but nobody is shown those.
  if (match.machine.state.wait?.dueAt === undefined) return;
  match.timeChanged = true;
  touch(match);
}

/** The match's time, if a takeover would otherwise put its deadline at the wrong moment. */
export function timeToStore(match: Match, now: number): MatchTime | undefined {
  const { record, epoch, machine, committingSince } = match;
  const { dueAt, secret } = machine.state.wait ?? {};
  const isSlow = now - (committingSince ?? now) > SLOW_COMMIT_MS && !secret;
  const stoppedAt = match.stoppedAt ?? (isSlow ? committingSince : undefined);
  if (stoppedAt === undefined && !match.timeChanged) return undefined;
  // Until a commit is done, the store may have the deadline of the wait before.
  const mayBeTimed = committingSince !== undefined && !match.isRealTime;
  if (!mayBeTimed && (dueAt === undefined || match.wasHeld)) return undefined;
  return { id: record.id, epoch, at: Math.floor((stoppedAt ?? now) - match.origin) };
}

/** The server has become unwell, or well again. Trouble begins `unnoticedMs` before it is noticed. */
export function noteHealth(match: Match, trouble: Match["trouble"], unnoticedMs: number): void {
  if (trouble === match.trouble) return;
  const ran = match.stoppedAt === undefined;
  match.trouble = trouble;
  regulateTime(match);
  if (ran && match.stoppedAt !== undefined) giveBack(match, unnoticedMs);
  if (trouble) return;
  match.timeChanged = true;
  // It may be what kept players away, so their time begins again.
  match.awaySince = NOBODY;
  if (match.aloneSince !== undefined) match.aloneSince = timeOf(match);
  touch(match);
}

/** When the wait or the countdown ends. While time stands still: when it would, if time ran on now. */
export function endsAt(match: Match): number | undefined {
  if (match.countdown) return match.countdown.endsAt;
  const dueAt = match.machine.state.wait?.dueAt;
  if (dueAt === undefined || isHeld(match) || isStopped(match)) return undefined;
  return match.now + dueAt - timeOf(match);
}

export function deadlineAt(match: Match): number | undefined {
  const { catchUp, machine } = match;
  const at = whenOf(match, machine.state.wait?.dueAt);
  if (at === undefined || catchUp?.serial !== machine.state.wait!.serial) return at;
  return Math.max(at, catchUp.until);
}

export function passDeadline(match: Match): void {
  const { serial } = match.machine.state.wait!;
  // Timers run before sockets are read, and a move that arrived in time may be waiting there.
  if (match.now - deadlineAt(match)! > LATE_MS && match.catchUp?.serial !== serial) {
    match.catchUp = { serial, until: match.now + CATCH_UP_MS };
  } else take(match, { type: "timeout" });
}

/** When a wait need run no longer, because all whom it awaits are away while others sit there. */
export function skipAt(match: Match): number | undefined {
  if (match.awaySince.size === 0) return undefined;
  const { state } = match.machine;
  const { wait } = state;
  // A secret wait that ended early would tell whom it had awaited.
  if (wait?.dueAt === undefined || wait.secret || wait.seats === "anyone") return undefined;
  let since = -Infinity;
  for (const seat of wait.seats) {
    const left = match.awaySince.get(state.seats[seat].player);
    if (left === undefined) return undefined;
    since = Math.max(since, left);
  }
  const playsOn = "timeout" in match.machine.rules && !state.clock && wait.ms! < LONG_WAIT_MS;
  const afterMs = match.game.skipAfterMs ?? (playsOn ? SKIP_AFTER_MS : undefined);
  const isWaitedFor = state.seats.some(({ player, out }) => !out && isHere(match, player));
  if (afterMs === undefined || since === -Infinity || !isWaitedFor || match.trouble)
    return undefined;
  return whenOf(match, since + afterMs);
}

/** To the rules and the journal, a skip is a deadline that has passed. */
export function skip(match: Match): void {
  const ms = Math.max(0, match.machine.state.wait!.dueAt! - timeOf(match));
  match.origin -= ms;
  // Nobody has been away for any longer because of it.
  match.awaySince = new Map(Array.from(match.awaySince, ([player, since]) => [player, since + ms]));
  take(match, { type: "timeout" });
}
