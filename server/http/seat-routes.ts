import { ServerError } from "@colyseus/core";
import { z } from "zod";
import { MAX_ID_LENGTH } from "../../match/move-request.ts";
import { addBotBody } from "../../match/requests.ts";
import { createShape } from "../../match/record.ts";
import type { Player, RoomServices, SeatRequest } from "../../rooms/services.ts";
import { isRealTime } from "../../rules/contract.ts";
import { REFUSALS } from "../../rules/text/refusals.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { turnShape, type Turn } from "../../schema/api.ts";
import type { Catalog } from "../loader/catalog.ts";
import type { PollLimits } from "../limits.ts";
import type { AddressLimiter } from "./address-limits.ts";
import { Refusing } from "./errors.ts";
import { OPTIONS_BYTES, route, type Route } from "./route.ts";
import type { AskSeat } from "./seat-calls.ts";

/** Within the 60 s after which stock proxies give up on an answer, and the 30 s of some. */
const MAX_POLL_SECONDS = 25;
/** A long poll asks its room anew this often, and so follows a match to another process. */
const POLL_SLICE_MS = 5000;

const doneShape = z.object({ ok: z.literal(true) }).meta({ id: "Done" });
const NO_MATCH = { 404: "There is no such match." };

const createBody = z.object({
  game: z.string().describe("The name of a turn-based game."),
  ...createShape.pick({ options: true, private: true, table: true, seed: true }).shape,
});

const moveBody = z.object({
  move: z
    .unknown()
    .nonoptional("the body needs one")
    .describe("One of the turn's `moves`, or any that the game's rules allow."),
  id: z
    .union([z.number(), z.string().max(MAX_ID_LENGTH)], {
      error: `give a number, or a string of up to ${MAX_ID_LENGTH} characters`,
    })
    .nullish()
    .describe(
      "The same move under one of the seat's last 64 ids gets 200 again, and another gets 409.",
    ),
  wait: z.int().nullish().describe("The turn's `wait`. The move is refused once that is over."),
});

interface SeatParts {
  services: RoomServices;
  catalog: Catalog;
  limits: PollLimits;
  limiter: AddressLimiter;
  ask: AskSeat;
}

/** Lets a program take a seat and play with nothing but HTTP. */
export function seatRoutes({ services, catalog, limits, limiter, ask }: SeatParts): Route[] {
  const pollsOf = new Map<string, number>();
  let polls = 0;

  /** A request that the room answers just as it does a socket's. */
  function action(
    path: string,
    type: SeatRequest["type"],
    summary: string,
    body?: z.ZodType,
  ): Route {
    return route({
      method: "post",
      path: `/api/matches/:id/${path}`,
      name: type,
      summary,
      token: "needed",
      body,
      answer: doneShape,
      refusals: { ...NO_MATCH, 409: "It was refused, and nothing has changed." },
      async handle({ player, params, body }) {
        await ask(params.id, { type, player, body });
        return { ok: true as const };
      },
    });
  }

  function countPoll({ id }: Player, change: 1 | -1): void {
    const count = (pollsOf.get(id) ?? 0) + change;
    if (count > limits.pollsPerPlayer || polls + change > limits.polls) {
      throw new Refusing(429, REFUSALS.tooManyPolls);
    }
    polls += change;
    if (count === 0) pollsOf.delete(id);
    else pollsOf.set(id, count);
  }

  async function poll(id: string, player: Player, ms: number, left: () => boolean): Promise<Turn> {
    for (const ends = performance.now() + ms; ;) {
      const leftMs = ends - performance.now();
      const waitMs = Math.ceil(Math.min(Math.max(0, leftMs), POLL_SLICE_MS));
      const { turn, isNews } = await ask(id, { type: "turn", player, waitMs }, leftMs);
      const isDue = isNews || turn!.canMove || turn!.phase === "over";
      if (isDue || performance.now() >= ends || left()) return turn!;
    }
  }

  return [
    route({
      method: "post",
      path: "/api/matches",
      name: "createMatch",
      summary: "Creates a match, with the caller seated as its host.",
      token: "needed",
      body: createBody,
      bodyBytes: OPTIONS_BYTES,
      makes: () => "matches",
      answer: z.object({ id: z.string() }),
      refusals: { 403: "The application gives the caller no seat.", 404: "There is no such game." },
      async handle({ player: { id, name }, address, body }) {
        const game = catalog.get(body.game)?.game;
        if (!game) throw new ServerError(404, "There is no such game. GET /api/games lists them.");
        if (isRealTime(game.rules)) throw new Refusal(REFUSALS.needsSocket);
        await services.allowNewMatch({ id }, address);
        const steps = [{ type: "join", player: id, name, http: true } as const];
        return { id: await services.create({ ...body, game, creator: id, address, steps }) };
      },
    }),
    route({
      method: "post",
      path: "/api/matches/:id/join",
      name: "join",
      summary: "Takes a seat, or finds the one that the caller has.",
      token: "needed",
      answer: turnShape,
      refusals: { ...NO_MATCH, 403: "The caller may not join.", 409: "There is no free seat." },
      handle: async ({ player, params }) => (await ask(params.id, { type: "join", player })).turn!,
    }),
    route({
      method: "get",
      path: "/api/matches/:id/turn",
      name: "getTurn",
      summary: "What the caller's seat sees and may do.",
      token: "needed",
      query: z.object({
        seconds: z.coerce
          .number()
          .min(0)
          .optional()
          .describe(
            `How long to wait for the caller's turn or the end, up to ${MAX_POLL_SECONDS}.`,
          ),
      }),
      answer: turnShape,
      refusals: { ...NO_MATCH, 403: "The caller has no seat in this match." },
      async handle({ player, params: { id }, query: { seconds = 0 }, request, response }) {
        if (seconds === 0) return (await ask(id, { type: "turn", player })).turn!;
        if (!limiter.admitsSocket(request, response)) {
          throw new ServerError(429, "Too many sockets and long polls from your address.");
        }
        countPoll(player, 1);
        // So that the room does not take a poll that nobody reads for a player who is listening.
        const hangUp = (): void => void ask(id, { type: "hangUp", player }).catch(() => {});
        response.once("close", hangUp);
        try {
          const ms = 1000 * Math.min(seconds, MAX_POLL_SECONDS);
          return await poll(id, player, ms, () => response.destroyed);
        } finally {
          response.off("close", hangUp);
          countPoll(player, -1);
        }
      },
    }),
    action("moves", "move", "Makes a move, and answers once it is committed.", moveBody),
    action("resign", "resign", "Gives up the caller's seat."),
    action("start", "start", "For the host: starts a match whose seats are not all taken."),
    action("bots", "addBot", "For the host: gives a free seat to a bot.", addBotBody),
  ];
}
