import type { IncomingMessage, ServerResponse } from "node:http";
import { ServerError } from "@colyseus/core";
import { json, type RequestHandler } from "express";
import type { z } from "zod";
import { authContextOf } from "../../rooms/colyseus/matchmaker.ts";
import type { Player, RoomServices } from "../../rooms/services.ts";

/** Room for the largest map in a game's options. */
export const OPTIONS_BYTES = 256 * 1024;

/** No id holds anything else, and a database may refuse some characters with an error. */
export const ID = /^[\x21-\x7e]{1,128}$/;

/** What the API's description says of a route. The same shapes validate its requests. */
export interface Operation {
  method: "get" | "post" | "patch" | "delete";
  /** From the site's root, with `:name` for each parameter. */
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
  /** What the limits count the request against. */
  address: string;
  params: Record<string, string>;
  query: Query;
  body: Body;
  request: IncomingMessage;
  response: ServerResponse;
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
  /** What it may create, of which an address gets only so many a minute. */
  makes?(params: Record<string, string>): "guests" | "matches" | undefined;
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
  request: IncomingMessage,
  services: Pick<RoomServices, "identify">,
): Promise<Player> {
  const context = authContextOf(request);
  return services.identify(context.token, context);
}

/** Its reason is a `ServerError`, so that no failure is logged. */
export function hangUpOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new ServerError(408, "The caller has gone."));
  if (response.destroyed) abort();
  else response.once("close", abort);
  return controller.signal;
}
