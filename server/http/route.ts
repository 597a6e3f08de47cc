import { ServerError } from "@colyseus/core";
import { json, Router, type Request, type RequestHandler, type Response } from "express";
import type { z } from "zod";
import { authContextOf } from "../../rooms/colyseus/matchmaker.ts";
import type { Player, RoomServices } from "../../rooms/services.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { FRAME_BYTES, REFUSED } from "../../schema/protocol.ts";

/** Room for the largest map in a game's options. */
export const OPTIONS_BYTES = 256 * 1024;

/** What the API's description says of a route. The same shapes validate its requests. */
export interface Operation {
  method: "get" | "post" | "patch" | "delete";
  /** With `:name` for each parameter. */
  path: string;
  /** Its `operationId`, which generated clients take for the method's name. */
  name: string;
  summary: string;
  /** With "unchecked", the handler must check the token itself. */
  token?: "needed" | "optional" | "unchecked";
  /** It tells nothing of any player, so it needs no token even where the application has a login. */
  public?: true;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** A shape of JSON, or the media type of any other answer. */
  answer: z.ZodType | string;
  /** What the statuses mean that are particular to this route. */
  refusals?: Record<number, string>;
  /** The shape of those answers, if it is not that of every other failure. */
  refusal?: z.ZodType;
}

interface Asked<Token, Query, Body> {
  player: Token extends "needed" ? Player : Player | undefined;
  params: Record<string, string>;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
}

export interface Route<
  Token extends Operation["token"] = Operation["token"],
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Answer extends Operation["answer"] = Operation["answer"],
> extends Operation {
  token?: Token;
  query?: Query;
  body?: Body;
  /** Default: as much as a socket's frame. */
  bodyBytes?: number;
  answer: Answer;
  /** Returns the JSON, or sends any other answer itself. */
  handle(asked: Asked<Token, z.output<Query>, z.output<Body>>): Answered<Answer>;
}

type Answered<Answer> = Answer extends z.ZodType
  ? z.output<Answer> | Promise<z.output<Answer>>
  : Promise<void>;

/** Infers a handler's types from the route's shapes. */
export function route<
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Answer extends Operation["answer"],
  Token extends Operation["token"] = undefined,
>(definition: Route<Token, Query, Body, Answer>): Route {
  return definition as Route;
}

/** Any content type will do, since scripts often leave it out. */
export function jsonBody(bytes: number): RequestHandler {
  return json({ limit: bytes, type: () => true });
}

/** Rejects with a `ServerError` if the request is from nobody who may play here. */
export function senderOf(
  request: Request,
  services: Pick<RoomServices, "identify">,
): Promise<Player> {
  const context = authContextOf(request);
  return services.identify(context.token, context);
}

/** Its reason is a `ServerError`, so that no failure is logged. */
export function hangUpOf(response: Response): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new ServerError(408, "The caller has gone."));
  if (response.destroyed) abort();
  else response.once("close", abort);
  return controller.signal;
}

/** A refused token is as good as none. One that cannot be checked just now is not. */
function asNobody(error: unknown): undefined {
  const code = error instanceof ServerError && error.code;
  if (code !== REFUSED.badToken && code !== REFUSED.forbidden) throw error;
}

/** A client that takes nothing of an answer for `silentMs` loses its connection. */
export function routerOf(
  routes: Route[],
  services: Pick<RoomServices, "identify" | "scheduler">,
  silentMs: number,
): Router {
  async function playerOf(request: Request, { token }: Route): Promise<Player | undefined> {
    if (token === "needed") return senderOf(request, services);
    return token === "optional" ? senderOf(request, services).catch(asNobody) : undefined;
  }

  const router = Router().use((_request, response, next) => {
    response.set("Cache-Control", "no-store");
    next();
  });
  // No id holds anything else, and a database may refuse some characters with an error.
  router.param("id", (_request, _response, next, id: string) => {
    next(
      /^[\x21-\x7e]{1,128}$/.test(id) ? undefined : new ServerError(404, "There is no such id."),
    );
  });
  for (const each of routes) {
    const parse = each.body ? [jsonBody(each.bodyBytes ?? FRAME_BYTES)] : [];
    router[each.method](each.path, parse, async (request: Request, response: Response) => {
      const player = await playerOf(request, each);
      const answer = await each.handle({
        player,
        params: request.params as Record<string, string>,
        query: each.query ? parseOrRefuse("query", each.query, request.query) : {},
        body: each.body && parseOrRefuse("request", each.body, request.body ?? {}),
        request,
        response,
      });
      if (typeof each.answer === "string") return;
      // Many answers may be ready at once, and writing one can cost more than finding it.
      await services.scheduler.run(player?.id ?? "anonymous", () => {
        response.setTimeout(silentMs).json(answer);
      });
    });
  }
  return router.use(() => {
    throw new ServerError(404, "There is no such route. GET /api/openapi.json lists them.");
  });
}
