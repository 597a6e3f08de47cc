// A socket's requests, on their way to its match.
import { CloseCode } from "@colyseus/core";
import type { Asker, Reply } from "../match/match.ts";
import { REQUESTS, type RequestName } from "../match/requests.ts";
import { helloFor } from "../match/telling.ts";
import { REFUSALS, refused } from "../rules/text/refusals.ts";
import { ask, replyTo } from "./ask.ts";
import { findCompany } from "./company.ts";
import type { Socket } from "./socket.ts";
import type { Caller, Venue } from "./venue.ts";

/** Requests of one socket that may wait for their batch. */
export const MAX_WAITING = 256;

/** It calls `asker` once, and never throws. */
type Handler = (venue: Venue, socket: Socket, body: unknown, asker: Asker) => void;
type Errand = (venue: Venue, socket: Socket, body: unknown) => Promise<Reply>;

/** The requests that take more than a word to the match. */
const ERRANDS: Record<string, Errand> = {
  hello: async ({ driver, services }, socket) => ({
    value: helloFor(driver.match, socket, services.clock.now()),
  }),

  async rename(venue, socket, body) {
    const { rename } = venue.services;
    if (!rename) return { refusal: refused("This site's own login gives you your name.") };
    const reply = await replyTo(venue, socket, "rename", body);
    if (!reply.refusal) await rename(socket.player, socket.player.name);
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

const HANDLERS = new Map<string, Handler>();
for (const name of [...Object.keys(REQUESTS), "rematch"] as RequestName[]) {
  HANDLERS.set(name, (venue, socket, body, asker) => ask(venue, socket, name, body, asker));
}
HANDLERS.delete("moveOn");
for (const [type, errand] of Object.entries(ERRANDS)) {
  HANDLERS.set(type, (venue, socket, body, asker) => {
    errand(venue, socket, body).then(asker, (error: unknown) => {
      const fields = { match: venue.driver.match.record.id, err: error };
      venue.services.log.error(fields, `the ${type} request failed`);
      asker({ refusal: REFUSALS.serverFailed });
    });
  });
}

export function isRequest(type: string): boolean {
  return HANDLERS.has(type);
}

/** `asker` is called at most once: not at all if the socket is closed in place of an answer. */
export function request(
  { venue, socket }: Caller,
  type: string,
  body: unknown,
  asker: Asker,
): void {
  const { driver, services } = venue;
  function answer(reply: Reply): void {
    socket.waiting--;
    if (reply.refusal) services.meter?.refusal(driver.match.game.name);
    asker(reply);
  }
  if (socket.waiting++ < MAX_WAITING) return HANDLERS.get(type)!(venue, socket, body, answer);
  if (type !== "move" || !driver.knows({ visitor: socket, body })) {
    return answer({ refusal: REFUSALS.tooManyWaiting });
  }
  // It has no true answer yet. Its client joins again, and asks again.
  venue.host.kickClient(socket.client.sessionId, CloseCode.WITH_ERROR);
}
