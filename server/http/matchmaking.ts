import { matchMaker, ServerError } from "@colyseus/core";
import { Router, type Request } from "express";
import { z } from "zod";
import { reserveSeat } from "../../rooms/colyseus/matchmaker.ts";
import { createShape } from "../../match/record.ts";
import { jsonBody, OPTIONS_BYTES, type Operation } from "./route.ts";

export const MATCHMAKE = {
  method: "post",
  path: "/matchmake/:method/:room",
  name: "reserveSocket",
  summary:
    "Colyseus's matchmaking, which its SDK calls before it opens a socket: `create` or `joinOrCreate` with a game's name, or `joinById` with a match's id.",
  token: "needed",
  body: createShape,
  answer: z.object({ roomId: z.string(), sessionId: z.string(), processId: z.string() }),
} as const satisfies Operation;

/**
 * Colyseus's matchmaking route, served by Express. The stock one takes a body of any size, and lets
 * any origin call it with credentials.
 */
export function matchmakingRoutes(isAway: () => boolean = () => false): Router {
  return Router().post(MATCHMAKE.path, jsonBody(OPTIONS_BYTES), async (request, response) => {
    if (matchMaker.state !== matchMaker.MatchMakerState.READY) {
      throw new ServerError(503, "The server is stopping. Try again.");
    }
    if (isAway()) throw new ServerError(503, "Matchmaking is away just now. Try again.");
    const { method, room } = (request as Request<{ method: string; room: string }>).params;
    // Admission and the limits on new matches read the method from the address as it is spelt.
    if (!request.url.startsWith(`/matchmake/${method}/`)) {
      throw new ServerError(404, "There is no such route.");
    }
    response.json(await reserveSeat(method, room, request.body, request));
  });
}
