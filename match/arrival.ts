// Coming to a match: the promise of a place, and then a seat or a place to watch from.
import type { Seat } from "../rules/contract.ts";
import type { Step } from "../rules/journal.ts";
import { heldSeatOf, seatOf, seatsIn, type SeatState } from "../rules/state.ts";
import { REFUSALS, refused, type Refused } from "../rules/text/refusals.ts";
import { enter, seatsOf } from "./arena.ts";
import { touch, type Match, type Player, type Visitor } from "./match.ts";
import { take } from "./steps.ts";
import { admitsSpectators, hostOf, isHostingScreen, seatFor, spectatorsOf } from "./roster.ts";
import { unseating, wasRemoved } from "./roster.ts";
import { dismiss, isPlaying } from "./visitors.ts";

/** As long as Colyseus keeps a reservation. */
const EXPECTED_MS = 15_000;
const LOST_SEAT = "You were away while others waited, so your seat was given up.";

/** How many seats are promised. */
export function promisedSeats({ expected }: Match): number {
  return expected.filter(({ seated }) => seated).length;
}

/** How many seats nobody else can have. An arena's bots give way. */
export function takenSeats(match: Match): number {
  return (match.record.arena ? seatsOf(match, "people") : seatsIn(match.machine.state)).length;
}

/** Keeps the match awake for a player who is about to come and, if asked, holds them a seat. */
export function expect(match: Match, player: string, holdsSeat: boolean): Refused | undefined {
  const { rules, state, range } = match.machine;
  const known = match.expected.find((each) => each.player === player);
  // The join itself tells a removed player why not. To refuse here would have matchmaking try again.
  const needsSeat =
    holdsSeat && heldSeatOf(rules, state, player) === undefined && !wasRemoved(match, player);
  if (needsSeat && !known?.seated) {
    const refusal = match.machine.whyNoSeat();
    if (refusal) return refusal;
    if (takenSeats(match) + promisedSeats(match) >= range.max) return REFUSALS.matchFull;
  }
  const seated = needsSeat || known?.seated === true;
  const others = match.expected.filter((each) => each !== known);
  match.expected = [...others, { player, seated, until: match.now + EXPECTED_MS }];
  return undefined;
}

export function expectNoMore(
  match: Match,
  chosen: (each: Match["expected"][number]) => boolean,
): void {
  if (!match.expected.some(chosen)) return;
  match.expected = match.expected.filter((each) => !chosen(each));
  touch(match);
}

/** Where spectators see secrets, a player with a seat gets the seat. */
export function willSpectate({ game, machine }: Match, player: string, asked = false): boolean {
  return asked && (seatOf(machine.state, player) === undefined || !game.rules.spectator);
}

/**
 * The newest bot's seat, which whoever comes by the match's link gets if no other is to be had. An
 * application that opens a match has chosen who plays it.
 */
function botSeatFor(match: Match): Seat | undefined {
  const { machine, record } = match;
  if (record.arena || record.creator === "" || machine.state.phase === "over") return undefined;
  return machine.whyNoSeat() && seatsOf(match, "bots").at(-1);
}

function takeSeat(match: Match, joining: Step & { type: "join" }): Refused | undefined {
  const into = botSeatFor(match);
  if (into === undefined) return (match.record.arena ? enter : take)(match, joining);
  match.bots = match.bots.map((bot, each) => (each === into ? undefined : bot));
  return take(match, { ...joining, into });
}

/** Why a player who has no seat would get none, short of asking the game's own `join`. */
export function whyNoSeat(match: Match, player: string): Refused | undefined {
  if (wasRemoved(match, player)) return REFUSALS.removed;
  const refusal = botSeatFor(match) === undefined ? match.machine.whyNoSeat() : undefined;
  return refusal && unseating(match, player) === "away"
    ? refused(LOST_SEAT, refusal.code)
    : refusal;
}

/**
 * `data` is what the application wants journaled with a new seat. `salts` promises a salt, and
 * whoever is `returning` takes no new seat.
 */
export function arrive(
  match: Match,
  visitor: Visitor,
  { data, salts, returning }: Pick<SeatState, "data"> & { salts?: boolean; returning?: boolean },
): Refused | undefined {
  const { id } = visitor.player;
  expectNoMore(match, ({ player }) => player === id);
  if (wasRemoved(match, id)) return REFUSALS.removed;
  const { rules, state } = match.machine;
  const isSeatless = returning && heldSeatOf(rules, state, id) === undefined;
  // Anyone can claim to be returning, and so would watch a game that has no spectators.
  const mayLookOn = match.game.spectators?.max !== 0 || seatOf(state, id) !== undefined;
  if (isSeatless && !(match.record.arena && mayLookOn)) return REFUSALS.noSeat;
  if (match.visitors.includes(visitor)) return undefined;
  // Whoever's life in an arena is over looks on, while there is room for that.
  const isCrowded = match.visitors.length >= match.machine.range.max + match.limits.spectators;
  if (isSeatless && isCrowded) return REFUSALS.matchFull;
  if (isSeatless) dismiss(match, (old) => isPlaying(old, id), "replaced");
  const refusal = visitor.spectating
    ? makeRoomToWatch(match, id)
    : !isSeatless && seat(match, visitor, data);
  if (refusal) return refusal;
  match.visitors = [...match.visitors, visitor];
  if (salts && state.phase === "lobby" && maySalt(match, id)) {
    match.salters = [...match.salters.filter((other) => other !== id), id];
  }
  touch(match);
  return undefined;
}

/** In an arena, whoever means to go is not waited for. */
export function depart(match: Match, visitor: Visitor, isMeant = false): void {
  if (!match.visitors.includes(visitor)) return;
  const seat = isMeant && match.record.arena ? seatFor(match, visitor) : undefined;
  match.visitors = match.visitors.filter((each) => each !== visitor);
  if (!visitor.spectating) match.leftAt = match.now;
  if (seat !== undefined) take(match, { type: "leave", seat, reason: "resigned" });
  touch(match);
}

/** Salts come from those with a stake in the shuffle. */
export function maySalt(match: Match, player: string): boolean {
  return seatOf(match.machine.state, player) !== undefined || hostOf(match) === player;
}

function seat(match: Match, { player, http }: Visitor, data: unknown): Refused | undefined {
  const { id, name } = player;
  if (heldSeatOf(match.machine.rules, match.machine.state, id) === undefined) {
    const terms = { ...(data !== undefined && { data }), ...(http && { http: true as const }) };
    const joining = { type: "join", player: id, name, ...terms } as const;
    const refusal = whyNoSeat(match, id) ?? takeSeat(match, joining);
    if (refusal) return refusal;
  }
  followName(match, player);
  // A player may have a page open while their program plays.
  dismiss(match, (old) => isPlaying(old, id) && !old.http === !http, "replaced");
  return undefined;
}

function makeRoomToWatch(match: Match, id: string): Refused | undefined {
  const { record, machine, game, limits } = match;
  // Its link is by now that of its replay, and must not lead on to the chat or the rematch.
  const isPast = record.private && machine.state.phase === "over";
  if (isPast && !maySalt(match, id)) return REFUSALS.matchOver;
  if (!admitsSpectators(match)) {
    return refused("A rated match of this game can be watched once it is over.", "noSpectators");
  }
  const watching = match.visitors.filter(({ spectating }) => spectating);
  const others = spectatorsOf(match);
  const max = isHostingScreen(match, id) ? undefined : game.spectators?.max;
  if (max === 0) return refused("This game has no spectators.", "noSpectators");
  if (max !== undefined && others.length >= max) {
    dismiss(match, (old) => old === others[0], "replaced");
  } else if (watching.length >= limits.spectators) {
    const full = `At most ${limits.spectators} can watch one match.`;
    if (id !== hostOf(match)) return refused(full, "noSpectators");
    dismiss(match, (old) => old.spectating && old.player.id === id, "replaced");
  }
  return undefined;
}

/** Gives a guest's seat the name that the store has for them. */
function followName(match: Match, { id, name, generation }: Player): void {
  const { state } = match.machine;
  const seat = seatOf(state, id);
  if (generation === undefined || seat === undefined || state.seats[seat].name === name) return;
  take(match, { type: "rename", seat, name });
}

/** For a guest who has just been renamed, or has revoked their tokens. */
export function followAccount(match: Match, account: Required<Player>): void {
  const isTheirs = ({ player }: Visitor): boolean => player.id === account.id;
  const isRevoked = (each: Visitor): boolean => (each.player.generation ?? 0) < account.generation;
  dismiss(match, (each) => isTheirs(each) && isRevoked(each), "signedOut");
  for (const { player } of match.visitors.filter(isTheirs)) Object.assign(player, account);
  followName(match, account);
}
