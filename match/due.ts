// Everything that happens to a match because time has passed.
import { emptiesAt, empty } from "./arena.ts";
import { expectNoMore } from "./arrival.ts";
import { botsAt, moveBots } from "./bots.ts";
import { deadlineAt, passDeadline, skip, skipAt } from "./deadline.ts";
import { touch, type Match } from "./match.ts";
import { hasCaughtUp } from "./missed-turns.ts";
import { abandonAt, halt, overlongAt, retireAt, unseat, unseatAt } from "./neglect.ts";
import { recount } from "./rematch.ts";
import { remindAt } from "./reminders.ts";
import { dismiss, lapsesAt } from "./visitors.ts";

/** Whoever has woken a match has at least this long to enter it. */
const ARRIVAL_MS = 1000;
/** The store may wake a match this long before its time, and it then stays up for it. */
export const EARLIEST_WAKE_MS = 60_000;

interface Moment {
  at(match: Match): number | undefined;
  /** Without one, it is enough that the match is looked at again. */
  pass?(match: Match): void;
}

/** These come whether or not the match has a room. */
const WAKING: Moment[] = [
  { at: deadlineAt, pass: passDeadline },
  { at: unseatAt, pass: unseat },
  { at: abandonAt, pass: (match) => halt(match, "abandoned") },
  { at: overlongAt, pass: (match) => halt(match, "overlong") },
];

/** Of those that come together, the first passes first. */
const MOMENTS: Moment[] = [
  {
    at: (match) => match.countdown?.endsAt,
    pass(match) {
      match.countdown = undefined;
      touch(match);
    },
  },
  { at: botsAt, pass: moveBots },
  ...WAKING,
  { at: emptiesAt, pass: empty },
  { at: skipAt, pass: skip },
  { at: (match) => match.nextTickAt },
  { at: patienceAt },
  {
    at: ({ expected }) => expected[0]?.until,
    pass: (match) => expectNoMore(match, ({ until }) => until <= match.now),
  },
  {
    at: (match) => match.visitors.reduce((at, each) => sooner(at, lapsesAt(match, each)), NEVER),
    pass: (match) => dismiss(match, (each) => hasCome(match, lapsesAt(match, each)), "finished"),
  },
  { at: (match) => match.rematch.recountAt, pass: recount },
  { at: remindAt },
  { at: sleepAt },
  { at: retireAt, pass: (match) => void (match.closing = "finished") },
];

const NEVER = undefined as number | undefined;

/** The one next moment that matters. For a match that is falling asleep, it is the time to wake. */
export function due(match: Match): number | undefined {
  return firstOf(match.closing === "asleep" ? WAKING : MOMENTS, match);
}

export function passDue(match: Match): void {
  for (const { at, pass } of MOMENTS) if (hasCome(match, at(match))) pass?.(match);
}

export function hasCome({ now }: Match, at: number | undefined): boolean {
  return at !== undefined && at <= now;
}

/** When a match that nobody is at falls asleep. A bot that is awaited moves first. */
export function sleepAt(match: Match): number | undefined {
  const { emptySince, wokenAt, limits, machine } = match;
  const { arena } = match.record;
  if (emptySince === undefined || machine.state.phase === "over") return undefined;
  if (arena ? emptiesAt(match) !== undefined : match.isRealTime) return undefined;
  const isBusy =
    match.expected.length > 0 || match.unseen !== undefined || match.bots.some((bot) => bot?.job);
  if (isBusy || match.trouble || (!arena && match.stoppedAt !== undefined)) return undefined;
  const isThinking = machine.state.seats.some((_, seat) => hasCaughtUp(match, seat));
  const leastMs = isThinking ? limits.abandonMs : wokenAt === undefined ? 0 : ARRIVAL_MS;
  const at = emptySince + Math.max(limits.sleepMs, leastMs);
  const wokenForIt = wokenAt === match.length + match.steps.length;
  const leftMs = (firstOf(WAKING, match) ?? Infinity) - Math.max(at, match.now);
  return leftMs <= (wokenForIt ? EARLIEST_WAKE_MS : 0) ? undefined : at;
}

/** It is due only until the match has next settled, whatever the cause of that. */
export function patienceAt({ patience, unseen, settledAt }: Match): number | undefined {
  let first = unseen?.until;
  for (const what in patience) {
    const until = patience[what as keyof typeof patience];
    if (until !== undefined && until > settledAt) first = sooner(first, until);
  }
  return first;
}

function firstOf(moments: Moment[], match: Match): number | undefined {
  let first: number | undefined;
  for (const { at } of moments) first = sooner(first, at(match));
  return first;
}

function sooner(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || (b !== undefined && b < a) ? b : a;
}
