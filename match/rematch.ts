// A seated player votes, and the next match is made once all who are here agree. Where the number
// of seats is open the host need not wait. A host without a seat decides alone, at any time.
import type { SeatState } from "../rules/state.ts";
import { REFUSALS, refused, type Refused } from "../rules/text/refusals.ts";
import { touch, type Asker, type Match, type RematchPlan, type Visitor } from "./match.ts";
import { take } from "./steps.ts";
import { hostOf, seatFor } from "./roster.ts";
import { everyoneAt, isHere } from "./visitors.ts";

/** Someone who is back within this long has only reloaded the page. */
const REFRESH_MS = 2000;

/** Answers `asker` with the next match's id once there is one, and at once if none is being made. */
export function askRematch(match: Match, visitor: Visitor, asker: Asker): Refused | undefined {
  const { id } = visitor.player;
  const { range, state } = match.machine;
  const isHost = hostOf(match) === id;
  const presides = isHost && match.record.creatorWatches && visitor.spectating;
  if (state.phase === "lobby") return REFUSALS.notStarted;
  if (!presides && seatFor(match, visitor) === undefined) {
    return refused("Only players can ask for that.", "noSeat");
  }
  if (!presides && state.phase !== "over") return REFUSALS.notOver;

  take(match, { type: "halt", reason: "stopped" });
  vote(match, [...new Set([...match.rematch.votes, id])]);
  const { present, willing, agreed } = count(match);
  if (presides) make(match, present, "asked");
  else if (agreed) {
    if (!mayBeReloading(match, willing)) make(match, willing);
  } else if (isHost && range.min < range.max) make(match, willing, "full");
  const { askers, id: next } = match.rematch;
  if (askers) match.rematch = { ...match.rematch, askers: [...askers, asker] };
  else match.effects.push({ type: "answer", asker, reply: { value: { id: next } } });
  return undefined;
}

/** Whether the others would start without a player who has only just gone. The recount then decides. */
function mayBeReloading({ machine, now, leftAt }: Match, willing: SeatState[]): boolean {
  const isShort = machine.state.seats.some((seat) => !willing.includes(seat));
  return isShort && now < leftAt + REFRESH_MS && willing.filter(({ bot }) => !bot).length > 1;
}

/** Call it whenever visitors change: votes count for those who are still there. */
export function watchVotes(match: Match): void {
  const { votes, recountAt } = match.rematch;
  if (votes.length === 0) return;
  const isOpen = !isMade(match) && (count(match).agreed || stayers(match).length < votes.length);
  const at = isOpen ? (recountAt ?? match.now + REFRESH_MS) : undefined;
  if (at !== recountAt) match.rematch = { ...match.rematch, recountAt: at };
}

export function recount(match: Match): void {
  match.rematch = { ...match.rematch, recountAt: undefined };
  vote(match, stayers(match));
  const { willing, agreed } = count(match);
  // An offer that nobody is left to accept lapses, and does not put its maker at a table alone.
  if (agreed && willing.filter(({ bot }) => !bot).length < 2) vote(match, []);
  else if (agreed) make(match, willing);
}

/** The next match has been made, or could not be. */
export function noteRematch(match: Match, made: { id: string } | Refused): void {
  const { askers = [], votes } = match.rematch;
  const reply = "id" in made ? { value: made } : { refusal: made };
  match.rematch = "id" in made ? { votes, id: made.id } : { votes: [] };
  for (const asker of askers) match.effects.push({ type: "answer", asker, reply });
  touch(match);
}

function vote(match: Match, votes: string[]): void {
  match.rematch = { ...match.rematch, votes };
  touch(match);
}

function isMade({ rematch }: Match): boolean {
  return (rematch.id ?? rematch.askers) !== undefined;
}

function stayers(match: Match): string[] {
  const here = everyoneAt(match);
  return match.rematch.votes.filter((id) => here.includes(id));
}

function count(match: Match): { present: SeatState[]; willing: SeatState[]; agreed: boolean } {
  const present = match.machine.state.seats.filter(
    ({ player, bot, out }) => out !== "removed" && (bot || isHere(match, player)),
  );
  const willing = present.filter(({ player, bot }) => bot || match.rematch.votes.includes(player));
  return { present, willing, agreed: willing.length === present.length };
}

/** By default, too few to start wait in the lobby for others. */
function make(match: Match, seats: SeatState[], starts?: RematchPlan["starts"]): void {
  if (isMade(match)) return;
  const { min, max } = match.machine.range;
  // With a fixed number of seats their order matters, so the first move passes on.
  const order = min === max ? [...seats.slice(1), ...seats.slice(0, 1)] : seats;
  const players = order.slice(0, max).map(({ player, name, bot }) => {
    // A finished match takes no rename.
    const guest = match.visitors.find((each) => each.player.id === player)?.player;
    return { player, name: guest?.generation === undefined ? name : guest.name, bot };
  });
  match.rematch = { ...match.rematch, askers: [], recountAt: undefined };
  starts ??= seats.length >= min ? "arrived" : "full";
  match.effects.push({ type: "rematch", plan: { players, starts } });
}
