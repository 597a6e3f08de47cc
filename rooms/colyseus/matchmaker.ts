// What Roomwright needs of Colyseus's matchmaker beyond its documented interface.
import type { IncomingMessage } from "node:http";
import { createAuthContext, matchMaker, ServerError, type AuthContext } from "@colyseus/core";

/**
 * Colyseus marks `createAuthContext` as internal. With it, `identify` is given the same context
 * for a request to the API as for a join through Colyseus's own route.
 */
export function authContextOf(request: IncomingMessage): AuthContext {
  const headers = request.headers as Record<string, string | undefined>;
  return createAuthContext({ headers, req: request });
}

/** Does what Colyseus's own matchmaking route does, which cannot be given limits. */
export async function reserveSeat(
  method: string,
  room: string,
  settings: object | undefined,
  request: IncomingMessage,
): Promise<unknown> {
  try {
    return await matchMaker.controller.invokeMethod(method, room, settings, authContextOf(request));
  } catch (error) {
    // No room is ever full to Colyseus. It says so of one that is closing, or whose process is
    // silent, and that error has no code of its own.
    if (!(error as Error).message.endsWith(" is already full.")) throw error;
    const message = "The match is moving to another server, or has just filled. Try again.";
    throw new ServerError(503, message);
  }
}
