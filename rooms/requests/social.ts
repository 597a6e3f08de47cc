import { z } from "zod";
import { channelsOf } from "../../rules/channels.ts";
import type { Seat } from "../../rules/contract.ts";
import type { Machine } from "../../rules/machine.ts";
import { REFUSALS } from "../../rules/text/refusals.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Hello } from "../../schema/protocol.ts";
import type { StoredLine } from "../../match/stored.ts";
import { chatShape, nameShape } from "../../match/text.ts";
import { answer, inRound, seatFor, spendRemark, type Handler } from "./request.ts";

const helloBody = z.object({ codes: z.boolean().optional() });
const chatBody = z.object({ text: chatShape, channel: z.string().optional() });
const renameBody = z.object({ name: nameShape });

/** Who a socket's player is, and what they say. */
export const socialHandlers: Record<string, Handler> = {
  hello(match, socket, body): Hello {
    socket.wantsCodes ||= helloBody.safeParse(body).data?.codes;
    const { player, spectating } = socket;
    const chat = match.chat.historyFor(socket.seat);
    return { player: player.id, spectating, now: match.serverTime(), chat };
  },

  async rename({ runner, services }, socket, body) {
    const { name } = parseOrRefuse("name", renameBody, body);
    spendRemark(socket);
    await inRound(runner, socket, () => {
      const seat = seatFor(runner, socket);
      const refusal = seat === undefined ? undefined : runner.take({ type: "rename", seat, name });
      if (refusal === undefined) socket.player.name = name;
      return refusal;
    });
    await services.rename?.(socket.player, name);
  },

  chat({ runner, chat, services }, socket, body) {
    const { text, channel } = parseOrRefuse("chat", chatBody, body);
    spendRemark(socket);
    const seat = seatFor(runner, socket);
    // A finished match takes no rename, and its players talk on.
    const isCurrent = seat === undefined || socket.player.generation !== undefined;
    const { name } = isCurrent ? socket.player : runner.machine.state.seats[seat];
    const audience = addressed(runner.machine, seat, channel);
    // A line may go to hundreds of sockets, so it waits for the match's turn on the thread.
    return answer(socket, async () => {
      const turn = runner.turn();
      if (turn) await turn;
      chat.say({ player: socket.player.id, name, text, at: services.clock.date(), ...audience });
      return runner.enqueue(() => {});
    });
  },
};

/** Who reads a line that names this channel. One that names none goes to the sender's first. */
function addressed(
  { rules, state }: Machine,
  seat: Seat | undefined,
  wanted: string | undefined,
): Pick<StoredLine, "channel" | "readers"> {
  const channels = channelsOf(rules, state, seat);
  if (!channels && wanted === undefined) return {};
  // What was meant for a few must never fall through to everyone.
  const channel = channels?.find(({ name }) => name === (wanted ?? name));
  if (!channel) throw new Refusal(REFUSALS.noChannel);
  return channel.readers === "everyone" ? {} : { channel: channel.name, readers: channel.readers };
}
