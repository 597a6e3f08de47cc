import type { Client } from "@colyseus/core";
import { codeOf, REFUSALS } from "../rules/text/refusals.ts";
import { Refusal } from "../rules/text/refusal.ts";
import type { Socket } from "./socket.ts";
import { lobbyHandlers } from "./requests/lobby.ts";
import { playHandlers } from "../match/requests.ts";
import type { Handler, MatchParts } from "./requests/request.ts";
import { socialHandlers } from "./requests/social.ts";

/** What a client carries, as its `userData`, from its join on. */
export interface Caller {
  match: MatchParts;
  socket: Socket;
}

type MessageHandler = (
  client: Client,
  body: unknown,
  context: { reject(reason: unknown): unknown },
) => Promise<unknown>;

export const HANDLERS = { ...playHandlers, ...lobbyHandlers, ...socialHandlers };

/** The handlers as Colyseus calls them. They are shared by all rooms, and never throw. */
export const REQUESTS: Record<string, MessageHandler> = Object.fromEntries(
  Object.entries(HANDLERS).map(([type, handler]) => [type, refusing(type, handler)]),
);

function refusing(type: string, handler: Handler): MessageHandler {
  return async (client, body, context) => {
    const { match, socket } = client.userData as Caller;
    try {
      return await handler(match, socket, body);
    } catch (error) {
      const message = sentenceFor(match, type, error);
      return context.reject(socket.wantsCodes ? { code: codeOf(message), message } : message);
    }
  };
}

/** Counts a request that a handler has thrown for, and gives what to tell its sender. */
export function sentenceFor(
  { runner, services }: MatchParts,
  type: string,
  error: unknown,
): string {
  services.meter?.refusal(runner.game.name);
  if (error instanceof Refusal) return error.message;
  services.log.error({ match: runner.record.id, err: error }, `the ${type} request failed`);
  return REFUSALS.serverFailed;
}
