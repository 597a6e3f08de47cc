import { CloseCode } from "@colyseus/core";
import { z } from "zod";
import { onlyBotsPlay } from "../rules/waits/only-bots.ts";
import { REFUSALS } from "../rules/text/refusals.ts";
import { parseOrRefuse } from "../rules/text/complaint.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { CLOSE_CODES } from "../schema/protocol.ts";
import { parseMoveRequest } from "./move-request.ts";
import {
  answer,
  inRound,
  MAX_WAITING,
  seatFor,
  spendRemark,
  type Handler,
} from "../rooms/requests/request.ts";

const undoBody = z.object({ agree: z.boolean().optional(), wait: z.int().optional() });

/** What a seated player asks of the game. */
export const playHandlers: Record<string, Handler> = {
  move({ runner }, socket, body) {
    const request = parseMoveRequest(body);
    const player = socket.player.id;
    if (socket.spectating) throw new Refusal(REFUSALS.noSeat);
    if (socket.waiting >= MAX_WAITING && runner.knowsMove(player, request.id)) {
      // It has no true answer yet. Its client joins again, and asks again.
      socket.close(CloseCode.WITH_ERROR);
      return new Promise(() => {});
    }
    return answer(socket, () => runner.move(player, request));
  },

  async resign({ runner }, socket) {
    await inRound(runner, socket, () => {
      const seat = seatFor(runner, socket);
      if (seat === undefined) return REFUSALS.noSeat;
      return runner.take({ type: "leave", seat, reason: "resigned" });
    });
    // In a lobby the seat itself goes, and the socket follows once its reply has left.
    if (seatFor(runner, socket) !== undefined) return;
    setImmediate(() => socket.close(CLOSE_CODES.removed));
  },

  undo({ runner }, socket, body) {
    const request = parseOrRefuse("undo", undoBody, body ?? {});
    return inRound(runner, socket, () => {
      const seat = seatFor(runner, socket);
      return seat === undefined ? REFUSALS.noSeat : runner.take({ type: "undo", seat, ...request });
    });
  },

  finish({ runner }, socket) {
    return inRound(runner, socket, () => {
      const { machine, record } = runner;
      const { rules, state } = machine;
      if (seatFor(runner, socket) === undefined) return REFUSALS.noSeat;
      if (state.phase !== "playing") {
        return state.phase === "lobby" ? REFUSALS.notStarted : REFUSALS.matchOver;
      }
      if (record.standing || !onlyBotsPlay(rules, state.seats, () => rules.shared(state.world))) {
        return "A match can be ended early only when bots alone are playing.";
      }
      return runner.take({ type: "finish" });
    });
  },

  async rematch({ rematch }, socket) {
    spendRemark(socket);
    return { id: await rematch.ask(socket) };
  },
};
