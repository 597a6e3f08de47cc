// A socket's requests, on their way to its match.
import { CloseCode, type Client } from "@colyseus/core";
import type { Reply } from "../match/match.ts";
import { REQUESTS, type RequestName } from "../match/requests.ts";
import { helloFor } from "../match/telling.ts";
import { REFUSALS } from "../rules/text/refusals.ts";
import { ask } from "./ask.ts";
import { findCompany } from "./company.ts";
import type { Socket } from "./socket.ts";
import type { Caller, Venue } from "./venue.ts";

/** Requests of one socket that may wait for their batch. */
export const MAX_WAITING = 256;

type Handler = (venue: Venue, socket: Socket, body: unknown) => Reply | Promise<Reply>;

const { moveOn: _, ...OWN } = REQUESTS;

const HANDLERS: Record<string, Handler> = {
  ...Object.fromEntries(
    ([...Object.keys(OWN), "rematch"] as RequestName[]).map((name): [string, Handler] => [
      name,
      (venue, socket, body) => ask(venue, socket, name, body),
    ]),
  ),

  hello: ({ driver, services }, socket) => ({
    value: helloFor(driver.match, socket, services.clock.now()),
  }),

  async rename(venue, socket, body) {
    const reply = await ask(venue, socket, "rename", body);
    if (!reply.refusal) await venue.services.rename?.(socket.player, socket.player.name);
    return reply;
  },

  async chat({ driver, services }, visitor, body) {
    if (!visitor.remarks.take()) return { refusal: REFUSALS.tooFast };
    // A line may go to hundreds of sockets, so it waits for the match's turn on the thread.
    const turn = services.scheduler.turn(driver.owner);
    if (turn) await turn;
    const reply = driver.notify({ type: "chat", visitor, body });
    return reply.refusal ? reply : driver.ask({ type: "settle" });
  },

  async findCompany(venue, socket) {
    if (!socket.remarks.take()) return { refusal: REFUSALS.tooFast };
    return { value: { id: await findCompany(venue, socket) } };
  },
};

type MessageHandler = (
  client: Client,
  body: unknown,
  context: { reject(reason: unknown): unknown },
) => Promise<unknown>;

/** The handlers as Colyseus calls them. They are shared by all rooms, and never throw. */
export const MESSAGES: Record<string, MessageHandler> = Object.fromEntries(
  Object.entries(HANDLERS).map(([type, handler]) => [type, answering(type, handler)]),
);

function answering(type: string, handler: Handler): MessageHandler {
  return async (client, body, context) => {
    const { venue, socket } = client.userData as Caller;
    const { driver, services } = venue;
    let reply: Reply = { refusal: REFUSALS.tooManyWaiting };
    if (socket.waiting < MAX_WAITING) {
      socket.waiting++;
      try {
        reply = await handler(venue, socket, body);
      } catch (error) {
        services.log.error(
          { match: driver.match.record.id, err: error },
          `the ${type} request failed`,
        );
        reply = { refusal: REFUSALS.serverFailed };
      }
      socket.waiting--;
    } else if (type === "move" && driver.knows({ visitor: socket, body })) {
      // It has no true answer yet. Its client joins again, and asks again.
      venue.host.kickClient(client.sessionId, CloseCode.WITH_ERROR);
      return new Promise(() => {});
    }
    if (!reply.refusal) return reply.value;
    services.meter?.refusal(driver.match.game.name);
    return context.reject(reply.refusal);
  };
}
