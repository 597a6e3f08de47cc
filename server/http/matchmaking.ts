import { createAuthContext, matchMaker, ServerError } from "@colyseus/core";
import { json, Router } from "express";

/** Room for the largest map in a game's options. */
const BODY_BYTES = 256 * 1024;

/**
 * Colyseus's matchmaking route, served by Express. The stock one takes a body of any size, and lets
 * any origin call it with credentials.
 */
export function matchmakingRoutes(isAway: () => boolean = () => false): Router {
  const parse = json({ limit: BODY_BYTES, type: () => true });
  return Router().post("/matchmake/:method/:room", parse, async (request, response) => {
    if (matchMaker.state !== matchMaker.MatchMakerState.READY) {
      throw new ServerError(503, "The server is stopping. Try again.");
    }
    if (isAway()) throw new ServerError(503, "Matchmaking is away just now. Try again.");
    const { method, room } = request.params;
    // Admission and the limits on new matches read the method from the address as it is spelt.
    if (!request.url.startsWith(`/matchmake/${method}/`)) {
      throw new ServerError(404, "There is no such route.");
    }
    const headers = request.headers as Record<string, string | undefined>;
    const context = createAuthContext({ headers, req: request });
    const reserving = matchMaker.controller.invokeMethod(method, room, request.body, context);
    response.json(await reserving.catch(reword));
  });
}

/** No room is ever full to Colyseus. It says so of one that is closing, or whose process is silent. */
function reword(error: Error): never {
  if (!error.message.endsWith(" is already full.")) throw error;
  throw new ServerError(
    503,
    "The match is moving to another server, or has just filled. Try again.",
  );
}
