// What a visitor may ask of a match. A body is whatever the client sent.
import { z } from "zod";
import { hasBot } from "../bots/bot.ts";
import { LEVELS } from "../rules/journal.ts";
import { recallMove } from "../rules/move.ts";
import { seatOf } from "../rules/state.ts";
import { parseOrRefuse } from "../rules/text/complaint.ts";
import { REFUSALS, refused, type Refused } from "../rules/text/refusals.ts";
import { onlyBotsPlay } from "../rules/waits/only-bots.ts";
import { PAGE_STATES } from "../schema/protocol.ts";
import { isUnchanged } from "./actions.ts";
import { maySalt, promisedSeats } from "./arrival.ts";
import { botJoining } from "./bot-seat.ts";
import { touch, type Match, type Visitor } from "./match.ts";
import { take } from "./steps.ts";
import { missedBy } from "./missed-turns.ts";
import { parseMoveRequest } from "./move-request.ts";
import { hostOf, isRated, seatFor } from "./roster.ts";
import { nameShape } from "./text.ts";
import { dismiss, isPlaying } from "./visitors.ts";

const MAX_SALT_LENGTH = 256;
/** The most of a journal that one seat's moves may fill, so that it cannot end the others' match. */
const SEAT_SHARE = 0.6;

const undoBody = z.object({ agree: z.boolean().optional(), wait: z.int().optional() });
const saltBody = z.object({ salt: z.string().min(1).max(MAX_SALT_LENGTH) });
const pageBody = z.object({ state: z.enum(PAGE_STATES) });
const renameBody = z.object({ name: nameShape });
export const addBotBody = z.object({ level: z.enum(LEVELS).default("medium") });
const removeSeatBody = z.object({ seat: z.int().min(0), player: z.string().optional() });

/** Returns a refusal, or throws a `Refusal` for a bad body. */
type Handler = (match: Match, visitor: Visitor, body: unknown) => Refused | undefined;

export const REQUESTS = {
  move(match, visitor, body) {
    const { move, id, wait } = parseMoveRequest(body);
    const { machine, limits } = match;
    const { phase, seats } = machine.state;
    const seat = seatFor(match, visitor);
    if (seat === undefined) return REFUSALS.noSeat;
    // Reading the move would run the game's code again.
    if (match.blind) return REFUSALS.matchOver;
    const known = recallMove(machine, seat, id, move);
    if (known) return known === "same" ? undefined : REFUSALS.reusedId;
    const { out, moved = 0 } = seats[seat];
    // Its stand-in, if it has one, is a bot.
    if (phase === "playing" && out !== undefined) return REFUSALS.seatOut;
    if (match.countdown) return REFUSALS.notStarted;
    if (moved >= SEAT_SHARE * limits.matchEntries && seats.length > 1 && !match.record.arena)
      return REFUSALS.tooManyMoves;
    const chosenIn = wait ?? (visitor.http && missedBy(match, seat));
    const stands = chosenIn !== undefined && isUnchanged(match, seat, move, chosenIn);
    return take(match, {
      type: "move",
      seat,
      move,
      id,
      wait: stands ? undefined : chosenIn,
      at: 0,
    });
  },

  undo(match, visitor, body) {
    const request = parseOrRefuse("undo", undoBody, body ?? {});
    const seat = seatFor(match, visitor);
    return seat === undefined ? REFUSALS.noSeat : take(match, { type: "undo", seat, ...request });
  },

  resign(match, visitor) {
    const seat = seatFor(match, visitor);
    if (seat === undefined) return REFUSALS.noSeat;
    const refusal = take(match, { type: "leave", seat, reason: "resigned" });
    // In a lobby the seat itself goes.
    if (seatFor(match, visitor) === undefined) {
      dismiss(match, (each) => isPlaying(each, visitor.player.id), "removed", true);
    }
    return refusal;
  },

  /** Gives up the seat for one in another lobby, unless somebody has come meanwhile. */
  moveOn(match, visitor): Refused | undefined {
    if (!waitsAlone(match, visitor.player.id)) return refused("Somebody has come.");
    return REQUESTS.resign(match, visitor);
  },

  finish(match, visitor) {
    const { rules, state } = match.machine;
    if (seatFor(match, visitor) === undefined) return REFUSALS.noSeat;
    if (state.phase !== "playing") {
      return state.phase === "lobby" ? REFUSALS.notStarted : REFUSALS.matchOver;
    }
    if (
      match.record.standing ||
      !onlyBotsPlay(rules, state.seats, () => rules.shared(state.world))
    ) {
      return refused("A match can be ended early only when bots alone are playing.");
    }
    return take(match, { type: "finish" });
  },

  rename(match, visitor, body) {
    const { name } = parseOrRefuse("name", renameBody, body);
    const seat = match.machine.state.phase === "over" ? undefined : seatFor(match, visitor);
    visitor.player.name = name;
    return seat === undefined ? undefined : take(match, { type: "rename", seat, name });
  },

  salt(match, { player: { id: player } }, body) {
    const { salt } = parseOrRefuse("salt", saltBody, body);
    const { salts } = match.machine.state;
    if (salts.some((given) => given.player === player && given.salt === salt)) return undefined;
    if (!maySalt(match, player))
      return refused("Only the players and the host can salt the shuffle.");
    return take(match, { type: "salt", player, salt });
  },

  page(match, visitor, body) {
    visitor.page = parseOrRefuse("page", pageBody, body).state;
    if (match.machine.state.phase === "lobby" || match.hold) touch(match);
    return undefined;
  },

  /** From a client that lacks the rules, and so cannot work out its legal moves. */
  listMoves(match, visitor) {
    visitor.needsMoves = true;
    touch(match);
    return undefined;
  },

  start(match, visitor) {
    const refusal = unlessHost(match, visitor, "start the match") ?? match.machine.whyNoStart();
    match.asked ||= !refusal;
    return refusal;
  },

  addBot(match, visitor, body) {
    const { level } = parseOrRefuse("bot", addBotBody, body ?? {});
    const { game, machine } = match;
    if (!hasBot(game)) return refused("This game has no bot.");
    if (match.record.arena) return refused("An arena seats its own bots.");
    const refusal = unlessHost(match, visitor, "add a bot") ?? machine.whyNoSeat();
    if (refusal) return refusal;
    // Otherwise a host who is losing could make the match unrated.
    if (isRated(match) && machine.state.phase === "playing") {
      return refused("A bot cannot join a rated match that has started.", "alreadyStarted");
    }
    return take(match, botJoining(level, machine.state.seats));
  },

  removeSeat(match, visitor, body) {
    const { seat, player: meant } = parseOrRefuse("seat", removeSeatBody, body);
    const { state } = match.machine;
    const host = visitor.player.id;
    const notHost = unlessHost(match, visitor, "remove a player");
    if (notHost) return notHost;
    // A host who plays could otherwise remove whoever is winning.
    const presides = match.record.creatorWatches && seatOf(state, host) === undefined;
    if (state.phase !== "lobby" && !(presides && state.phase === "playing")) {
      return REFUSALS.alreadyStarted;
    }
    const player = state.seats[seat]?.player;
    // Seats move up when someone leaves the lobby.
    if ((meant ?? player) !== player) return refused("That player has left already.");
    // A host who frees their own seat may come back.
    const refusal = take(match, {
      type: "leave",
      seat,
      reason: player === host ? "resigned" : "removed",
    });
    if (!refusal) dismiss(match, (each) => isPlaying(each, player), "removed");
    return refusal;
  },
} satisfies Record<string, Handler>;

export type RequestName = keyof typeof REQUESTS | "rematch";

export function waitsAlone(match: Match, player: string): boolean {
  const { phase, seats } = match.machine.state;
  const isOnly = seats.length === 1 && seats[0].player === player;
  return phase === "lobby" && isOnly && promisedSeats(match) === 0;
}

function unlessHost(match: Match, { player }: Visitor, what: string): Refused | undefined {
  return hostOf(match) === player.id ? undefined : refused(`Only the host can ${what}.`, "notHost");
}
