// When a match starts: once it is due, and its players are there and can see it.
import type { Game, Pace } from "./game.ts";
import { isRealTime, type Seat } from "../rules/contract.ts";
import { sameData } from "../rules/data.ts";
import { isAwaited } from "../rules/state.ts";
import { startOf } from "../rules/undo/undo.ts";
import { touch, type Match, type Visitor } from "./match.ts";
import { take } from "./steps.ts";
import { hostOf, isRated } from "./roster.ts";
import { isHere } from "./visitors.ts";

const SALT_WAIT_MS = 2000;
const COUNTDOWN_MS = 3000;
/** A deadline this far away can be met by someone who was not there when it was set. */
export const LONG_WAIT_MS = 3_600_000;

/** Undefined if the game does not say. */
export function paceOf({ pace, rules }: Game, options: unknown): Pace | undefined {
  if (isRealTime(rules)) return "live";
  return typeof pace === "function" ? pace(options) : pace;
}

/** Only at a table that others can find by themselves does an empty chair keep strangers waiting. */
export function isFindable(record: Match["record"]): boolean {
  return !record.private || record.matchmakingKey !== "";
}

/** Its host has kept others waiting too long, so matchmaking sends it no more strangers. */
export function isIdle({ patience, now }: Match): boolean {
  return now >= (patience.host ?? Infinity);
}

/** Starts the match if nothing stands in the way, and otherwise notes what does. */
export function considerStart(match: Match): void {
  const { state, range } = match.machine;
  if (state.seats.length < range.min) match.asked = false;
  else if (match.record.arena) return void take(match, startOf(match.machine.rules));
  const isDue = match.asked || startsByItself(match);
  const isLive = isDue && match.pace === "live";
  const away = isLive ? seatsWhere(match, (player) => !isHere(match, player, "hidden")) : [];
  const isGathered = isDue && away.length === 0;
  const loading = pagesOf(match).filter(({ page }) => page === "loading");
  const { loadingMs, lobbyIdleMs } = match.limits;
  const loads = waitsFor(match, "loading", isGathered && isLive && loading.length > 0, loadingMs);
  const isOwed = match.salters.some((id) => !state.salts.some(({ player }) => player === id));
  const salts = waitsFor(match, "salts", isGathered && isOwed, SALT_WAIT_MS);
  // It runs on if those who wait give up, or each newcomer would give the host a new term.
  if (!isDue && state.seats.length >= Math.max(2, range.min)) {
    waitsFor(match, "host", true, lobbyIdleMs);
  }

  if (away.length > 0) holdFor(match, "players", away);
  else holdFor(match, "loading", loads ? seatsOf(match, loading) : undefined);
  if (isGathered && !loads && !salts) begin(match);
}

function begin(match: Match): void {
  const { machine } = match;
  take(match, startOf(machine.rules, isRated(match)));
  const { wait } = machine.state;
  const isRace = match.isRealTime || wait?.seats === "anyone";
  if (isRace && pagesOf(match).length > 0) match.countdown = { before: "start" };
  takeForUnseen(match, () => true);
}

/** After a restart, it is known only whether the deadline was waiting for somebody. */
export function recallUnseen(match: Match): void {
  const { state } = match.machine;
  if (match.wasHeld) return takeForUnseen(match, () => true);
  // Before the first move, those who are not yet awaited may well have seen nothing.
  if (match.wokenAt !== undefined || state.turns > 0 || state.wait?.secret) return;
  takeForUnseen(match, (seat) => !isAwaited(state, seat));
}

function takeForUnseen(match: Match, chosen: (seat: Seat) => boolean): void {
  const { machine, limits, record, pace } = match;
  if (pace !== undefined) return;
  const players = machine.state.seats.flatMap(({ player, bot }, seat) =>
    !bot && chosen(seat) ? player : [],
  );
  const until = match.now + (isFindable(record) ? limits.lobbyAwayMs : limits.abandonMs);
  match.unseen = players.length > 0 ? { players, until } : undefined;
}

function startsByItself(match: Match): boolean {
  const { state, range } = match.machine;
  const { starts } = match.record;
  if (starts === "full") return state.seats.length >= range.max;
  if (starts === "asked" || state.seats.length < range.min) return false;
  if (starts === "seated") return true;
  const people = state.seats.filter(({ bot }) => !bot);
  const come = people.filter(({ player }) => isHere(match, player));
  return come.length === people.length || (come.length > 0 && match.pace === "slow");
}

/** After the start: a race counts down once every page has drawn it, and a first turn awaits its player. */
export function considerHold(match: Match): void {
  const { countdown, unseen, machine, limits } = match;
  if (machine.state.phase === "over") match.countdown = match.unseen = undefined;
  const awaitsPictures = match.countdown !== undefined && countdown!.endsAt === undefined;
  const blank = awaitsPictures ? pagesOf(match).filter(({ page }) => page !== "drawn") : [];
  if (waitsFor(match, "pictures", blank.length > 0, limits.loadingMs / 2)) {
    return holdFor(match, "loading", seatsOf(match, blank));
  }
  if (awaitsPictures) countDown(match, countdown!.before);
  holdFor(match, "players", match.unseen && awaitedUnseen(match, unseen!));
}

/** Those whose short deadline must not run yet. Undefined if there are none. */
function awaitedUnseen(match: Match, unseen: NonNullable<Match["unseen"]>): Seat[] | undefined {
  const { state } = match.machine;
  const players = unseen.players.filter((id) => !isHere(match, id, "hidden", "loading"));
  const isOver = players.length === 0 || match.now >= unseen.until;
  match.unseen = isOver ? undefined : { ...unseen, players };
  const { dueAt = Infinity, since = 0, secret } = state.wait ?? {};
  if (isOver || dueAt - since >= LONG_WAIT_MS) return undefined;
  // The hold shows, so in a secret wait it must not depend on who is awaited.
  const seats = seatsWhere(match, (id) => players.includes(id)).filter(
    (seat) => !state.seats[seat].out && (secret || isAwaited(state, seat)),
  );
  return seats.length > 0 ? seats : undefined;
}

/** Holds the match for three seconds, so that nobody is ahead for seeing it first. */
export function countDown(match: Match, before: "start" | "recovery"): void {
  if (match.record.arena) return;
  match.countdown = { before, endsAt: match.now + COUNTDOWN_MS };
  touch(match);
}

function holdFor(match: Match, reason: "players" | "loading", seats: Seat[] | undefined): void {
  const hold = seats && { reason, seats };
  if (sameData(hold, match.hold)) return;
  match.hold = hold;
  touch(match);
}

/** Whether to go on waiting for something that is `missing`, for at most `ms` at a stretch. */
function waitsFor(
  match: Match,
  what: keyof Match["patience"],
  missing: boolean,
  ms: number,
): boolean {
  const until = missing ? (match.patience[what] ?? match.now + ms) : undefined;
  if (until !== match.patience[what]) match.patience = { ...match.patience, [what]: until };
  return until !== undefined && until > match.now;
}

/** The site's pages of those who play or host. Other clients are never waited for. */
function pagesOf(match: Match): Visitor[] {
  return match.visitors.filter(
    ({ page, spectating, player }) =>
      page !== undefined && (!spectating || player.id === hostOf(match)),
  );
}

function seatsOf(match: Match, visitors: Visitor[]): Seat[] {
  return seatsWhere(match, (id) => visitors.some(({ player }) => player.id === id));
}

/** People's seats. */
function seatsWhere({ machine }: Match, chosen: (player: string) => boolean): Seat[] {
  return machine.state.seats.flatMap(({ player, bot }, seat) =>
    !bot && chosen(player) ? seat : [],
  );
}
