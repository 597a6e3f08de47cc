import { z } from "zod";
import { parseOrRefuse } from "../../rules/refusal.ts";
import type { Hello } from "../../schema/protocol.ts";
import { chatShape, nameShape } from "../text.ts";
import { inRound, seatFor, spendRemark, type Handler } from "./request.ts";

const helloBody = z.object({ codes: z.boolean().optional() });
const chatBody = z.object({ text: chatShape });
const renameBody = z.object({ name: nameShape });

/** Who a socket's player is, and what they say. */
export const socialHandlers: Record<string, Handler> = {
  hello(match, socket, body): Hello {
    socket.wantsCodes ||= helloBody.safeParse(body).data?.codes;
    const { player, spectating } = socket;
    return { player: player.id, spectating, now: match.serverTime(), chat: match.chat.lines };
  },

  rename({ runner }, socket, body) {
    const { name } = parseOrRefuse("name", renameBody, body);
    spendRemark(socket);
    return inRound(runner, socket, () => {
      const seat = seatFor(runner, socket);
      const refusal = seat === undefined ? undefined : runner.take({ type: "rename", seat, name });
      if (refusal === undefined) socket.player.name = name;
      return refusal;
    });
  },

  chat({ runner, chat, services }, socket, body) {
    const { text } = parseOrRefuse("chat", chatBody, body);
    spendRemark(socket);
    const seat = seatFor(runner, socket);
    const { name } = seat === undefined ? socket.player : runner.machine.state.seats[seat];
    chat.say({ player: socket.player.id, name, text, at: services.clock.date() });
  },
};
