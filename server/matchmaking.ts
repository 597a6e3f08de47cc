import { createAuthContext, matchMaker, ServerError } from "@colyseus/core";
import { json, Router } from "express";

/** Room for the largest map in a game's options. */
const BODY_BYTES = 256 * 1024;

/**
 * Colyseus's matchmaking route, served by Express. The stock one takes a body of any size, and lets
 * any origin call it with credentials.
 */
export function matchmakingRoutes(): Router {
  const parse = json({ limit: BODY_BYTES, type: () => true });
  return Router().post("/matchmake/:method/:room", parse, async (request, response) => {
    if (matchMaker.state !== matchMaker.MatchMakerState.READY) {
      throw new ServerError(503, "The server is stopping. Try again.");
    }
    const { method, room } = request.params;
    const headers = request.headers as Record<string, string | undefined>;
    const context = createAuthContext({ headers, req: request });
    response.json(await matchMaker.controller.invokeMethod(method, room, request.body, context));
  });
}
