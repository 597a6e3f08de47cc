// What Roomwright needs of Colyseus's matchmaker beyond its documented interface.
import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createAuthContext, matchMaker, ServerError, type AuthContext } from "@colyseus/core";

/**
 * Colyseus marks `createAuthContext` as internal. With it, `identify` is given the same context
 * for a request to the API as for a join through Colyseus's own route.
 */
export function authContextOf(request: IncomingMessage): AuthContext {
  const headers = request.headers as Record<string, string | undefined>;
  return createAuthContext({ headers, req: request });
}

/**
 * Each process listens on this prefix and its id, for requests to create a room. Colyseus keeps the
 * name to itself, but a subscriber there is the quickest sign that a process is alive.
 */
export const PROCESS_CHANNEL = "p:";

/** The documented `createRoom` can choose neither the room's id nor its process. */
export async function createRoomHere(game: string, id: string): Promise<void> {
  await matchMaker.handleCreateRoom(game, {}, undefined, id);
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
    if (!isUnreachable(error)) throw error;
    const message = "The match is moving to another server, or has just filled. Try again.";
    throw new ServerError(503, message);
  }
}

/**
 * No room is ever full to Colyseus. It says so of one that is closing, and that the process is not
 * available of one that does not answer. Neither error has a code of its own.
 */
function isUnreachable(error: unknown): boolean {
  return / is (already full|not available)\.$/.test((error as Error).message);
}

const diversions = new WeakMap<AuthContext, string>();

/** Colyseus does not tell `onAuth` which method was called, but the request's address does. */
export function matchmakingMethodOf(context: AuthContext): string {
  if (diversions.has(context)) return "joinById";
  const url = (context.req as { url?: string } | undefined)?.url ?? "";
  return /\/matchmake\/(\w+)\//.exec(url)?.[1] ?? "create";
}

/** From within `onAuth`, which cannot choose the room: has the request join this match by its id. */
export function divert(context: AuthContext, id: string): never {
  diversions.set(context, id);
  throw new ServerError(409, "You have a seat in a match at this table.");
}

/** A silent process costs each try two seconds, so this allows it two. */
const RETRY_WITHIN_MS = 3000;

/**
 * Has `joinById` wake a match that it finds no room for, and try again, and follows `divert`. Colyseus has no hook for
 * that, and an application that mounts Roomwright also serves Colyseus's own route, which calls
 * the same controller. The function returned undoes it.
 */
export function wakeOnJoin(wake: (id: string) => Promise<string>): () => void {
  const { controller } = matchMaker;
  const invoke = controller.invokeMethod.bind(controller);
  controller.invokeMethod = async (method, id, settings, context) => {
    const until = performance.now() + RETRY_WITHIN_MS;
    for (let tries = 0; ; tries++) {
      try {
        return (await invoke(method, id, settings, context)) as unknown;
      } catch (error) {
        const diverted = method !== "joinById" && diversions.get(context!);
        if (diverted) return controller.invokeMethod("joinById", diverted, settings, context);
        const missing = (error as Error).message === `room "${id}" not found`;
        const retries = method === "joinById" && (missing || isUnreachable(error));
        if (!retries || performance.now() > until || (await wake(id)) === "closed") throw error;
        if (tries > 0) await sleep(10 * tries);
      }
    }
  };
  return () => void (controller.invokeMethod = invoke);
}

/**
 * The hash in which Colyseus's Redis driver keeps its listings, by room id. A cluster writes there
 * itself, to change a listing and its index in one step.
 */
export const LISTINGS_KEY = "roomcaches";
