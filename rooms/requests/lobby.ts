import { z } from "zod";
import { hasBot } from "../../bots/bot.ts";
import { LEVELS } from "../../rules/journal.ts";
import { REFUSALS } from "../../rules/text/refusals.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { seatOf } from "../../rules/state.ts";
import { CLOSE_CODES, PAGE_STATES } from "../../schema/protocol.ts";
import { isRated } from "../ids.ts";
import type { Work } from "../match/rounds.ts";
import type { Runner } from "../../match/driver.ts";
import { findCompany } from "../company.ts";
import { hostOf } from "../../match/roster.ts";
import { closeSockets, type Socket } from "../socket.ts";
import { botJoining } from "../../match/bot-seat.ts";
import { inRound, spendRemark, type Handler } from "./request.ts";

const MAX_SALT_LENGTH = 256;

const saltBody = z.object({ salt: z.string().min(1).max(MAX_SALT_LENGTH) });
const pageBody = z.object({ state: z.enum(PAGE_STATES) });
export const addBotBody = z.object({ level: z.enum(LEVELS).default("medium") });
const removeSeatBody = z.object({ seat: z.int().min(0), player: z.string().optional() });

/** What makes a match ready: its seats, its salts and its start. */
export const lobbyHandlers: Record<string, Handler> = {
  start: ({ runner, lobby }, socket) =>
    asHost(runner, socket, "start the match", () => lobby.ask()),

  salt({ runner, lobby }, socket, body) {
    const { salt } = parseOrRefuse("salt", saltBody, body);
    const player = socket.player.id;
    return inRound(runner, socket, () => {
      const { salts } = runner.machine.state;
      if (salts.some((given) => given.player === player && given.salt === salt)) return undefined;
      if (!lobby.maySalt(player)) return "Only the players and the host can salt the shuffle.";
      return runner.take({ type: "salt", player, salt });
    });
  },

  page({ runner }, socket, body) {
    const { state } = parseOrRefuse("page", pageBody, body);
    if (socket.page === state) return undefined;
    socket.page = state;
    if (runner.machine.state.phase !== "lobby" && !runner.countdown.before) return undefined;
    return inRound(runner, socket, () => runner.touch());
  },

  async findCompany({ runner, lobby }, socket) {
    spendRemark(socket);
    const id = await findCompany(runner, lobby, socket.player.id);
    // The socket follows the seat once its reply has left.
    if (id !== undefined) setImmediate(() => socket.close(CLOSE_CODES.removed));
    return { id };
  },

  addBot({ runner }, socket, body) {
    const { level } = parseOrRefuse("bot", addBotBody, body ?? {});
    const { game, machine } = runner;
    if (!hasBot(game)) throw new Refusal("This game has no bot.");
    return asHost(runner, socket, "add a bot", () => {
      // Otherwise a host who is losing could make the match unrated.
      if (isRated(runner) && machine.state.phase === "playing") {
        return machine.whyNoSeat() ?? "A bot cannot join a rated match that has started.";
      }
      return runner.take(botJoining(level, machine.state.seats));
    });
  },

  removeSeat({ runner, sockets }, socket, body) {
    const { seat, player: meant } = parseOrRefuse("seat", removeSeatBody, body);
    return asHost(runner, socket, "remove a player", () => {
      const { state } = runner.machine;
      // A host who plays could otherwise remove whoever is winning.
      const presides =
        runner.record.creatorWatches && seatOf(state, socket.player.id) === undefined;
      if (state.phase !== "lobby" && !(presides && state.phase === "playing")) {
        return REFUSALS.alreadyStarted;
      }
      const player = state.seats[seat]?.player;
      // Seats move up when someone leaves the lobby.
      if ((meant ?? player) !== player) return "That player has left already.";
      // A host who frees their own seat may come back.
      const reason = player === socket.player.id ? "resigned" : "removed";
      const refusal = runner.take({ type: "leave", seat, reason });
      const isTheirs = (other: Socket): boolean => !other.spectating && other.player.id === player;
      if (refusal === undefined) closeSockets(sockets, isTheirs, CLOSE_CODES.removed);
      return refusal;
    });
  },
};

function asHost(runner: Runner, socket: Socket, what: string, work: Work): Promise<void> {
  spendRemark(socket);
  return inRound(runner, socket, () =>
    hostOf(runner) === socket.player.id ? work() : `Only the host can ${what}.`,
  );
}
