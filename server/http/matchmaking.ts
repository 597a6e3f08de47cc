import { matchMaker, ServerError } from "@colyseus/core";
import { z } from "zod";
import { reserveSeat } from "../../rooms/colyseus/matchmaker.ts";
import { createShape } from "../../match/record.ts";
import { OPTIONS_BYTES, route, type Operation, type Route } from "./route.ts";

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
 * Takes the place of Colyseus's own route, which takes a body of any size, and lets any origin call
 * it with credentials. The room's admission checks the token and the body.
 */
export function matchmakingRoute(redisTrouble?: () => string | undefined): Route {
  return route({
    ...MATCHMAKE,
    token: "unchecked",
    body: z.custom<object>(),
    bodyBytes: OPTIONS_BYTES,
    makes: ({ method }) => (/^(create|joinOrCreate)$/.test(method) ? "matches" : undefined),
    handle({ params: { method, room }, body, request }) {
      if (matchMaker.state !== matchMaker.MatchMakerState.READY) {
        throw new ServerError(503, "The server is stopping. Try again.");
      }
      if (redisTrouble?.() !== undefined) {
        throw new ServerError(503, "Matchmaking is away just now. Try again.");
      }
      // Admission reads the method from the address as it is spelt.
      if (!request.url!.startsWith(`/matchmake/${method}/`)) {
        throw new ServerError(404, "There is no such route.");
      }
      return reserveSeat(method, room, body, request) as Promise<z.output<typeof MATCHMAKE.answer>>;
    },
  });
}
