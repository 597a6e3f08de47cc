// Who has which rights in a match.
import type { Seat } from "../rules/contract.ts";
import { seatOf } from "../rules/state.ts";
import type { Match, Visitor } from "./match.ts";

type Played = Pick<Match, "game" | "record" | "machine">;

export function isRated({ game, record, machine }: Played): boolean {
  const { outcome, seats, noShow } = machine.state;
  if (!record.ratable || record.arena || seats.some(({ bot, wasBot }) => bot ?? wasBot))
    return false;
  if (!outcome) return true;
  // Someone who never came to the board loses no rating by that, and gives none away.
  if (outcome.halted || noShow) return false;
  const played = seats.filter(({ moved, late }) => moved || !late);
  // Whoever played alone has beaten nobody, and counts only where scores are ranked.
  return played.length > 1 ? played.every(({ moved }) => moved) : game.leaderboard === "score";
}

/**
 * The creator or, once a seated creator has gone, the first person who is still in. Where the
 * application has chosen the players, none of them is host.
 */
export function hostOf({ record, machine: { state } }: Played): string {
  if (record.creator === "" && record.starts === "seated") return "";
  if (record.creatorWatches || seatOf(state, record.creator) !== undefined) return record.creator;
  return state.seats.find(({ bot, out }) => !bot && !out)?.player ?? record.creator;
}

/** Looked up each time, since seats are renumbered when someone leaves the lobby. */
export function seatFor({ machine }: Played, { spectating, player }: Visitor): Seat | undefined {
  return spectating ? undefined : seatOf(machine.state, player.id);
}

export function admitsSpectators(match: Played): boolean {
  const { game, machine } = match;
  const guarded = game.spectators?.whileRated === false && machine.state.phase !== "over";
  return !guarded || !isRated(match);
}

/** Whether this seat has gone out, and now sees what spectators see. */
export function watchesOn(match: Played, seat: Seat): boolean {
  const { spectators, rules } = match.game;
  if (spectators?.leavers !== true || !rules.spectator) return false;
  return match.machine.state.seats[seat].out !== undefined && admitsSpectators(match);
}

/** How the player lost a seat in the lobby, if they did, or that they were removed later. */
export function unseating({ machine }: Played, id: string): "away" | "removed" | undefined {
  return machine.state.unseated?.find(({ player }) => player === id)?.reason;
}

/** By the host or the operator. Such a player is not let in again. */
export function wasRemoved(match: Played, id: string): boolean {
  const { seats } = match.machine.state;
  if (seats.some(({ player, out }) => player === id && out === "removed")) return true;
  return unseating(match, id) === "removed" && !isIn(match, id);
}

/** They have a seat that is not out. */
export function isIn({ machine }: Played, id: string): boolean {
  return machine.state.seats.some(({ player, out }) => player === id && !out);
}

/** A screen that hosts the match is part of the table, and no spectator. */
export function isHostingScreen({ record }: Played, id: string): boolean {
  return record.creatorWatches === true && id === record.creator;
}

export function spectatorsOf(match: Match): Visitor[] {
  return match.visitors.filter(
    ({ spectating, player }) => spectating && !isHostingScreen(match, player.id),
  );
}
