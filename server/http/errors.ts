import type { IncomingMessage, ServerResponse } from "node:http";
import { ServerError } from "@colyseus/core";
import type { ErrorRequestHandler } from "express";
import type { RefusalCode, Refused } from "../../rules/text/refusals.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Log } from "../../rooms/services.ts";

export const JSON_TYPE = "application/json; charset=utf-8";

interface BodyError {
  type?: string;
  status?: number;
  limit?: number;
}

/** A refusal with its code, and the status that it is answered with. */
export class Refusing extends ServerError {
  readonly reason: RefusalCode;

  constructor(status: number, { code, message }: Refused) {
    super(status, message);
    this.reason = code;
  }
}

/** Answers a failure as `{ error }`, with the cause if it is the client's and no trace. */
export function answerError(
  log: Log,
  error: unknown,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const [code, message] = explain(error);
  if (code === 500) log.error({ path: request.url!.split("?")[0], err: error }, "a request failed");
  if (response.headersSent) return void response.destroy();
  const text = JSON.stringify({ code, error: message, reason: reasonOf(error, code) });
  const headers = { "Content-Type": JSON_TYPE, "Content-Length": Buffer.byteLength(text) };
  response.writeHead(code, headers).end(text);
}

/** The same for all of an Express application's failures. */
export function answerErrors(log: Log): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => answerError(log, error, request, response);
}

function reasonOf(error: unknown, status: number): RefusalCode {
  if (error instanceof Refusing) return error.reason;
  if (error instanceof Refusal) return error.code;
  return status === 400 ? "badRequest" : status === 500 ? "serverFailed" : "refused";
}

function explain(error: unknown): [status: number, message: string] {
  if (error instanceof Refusal) return [400, error.message];
  if (error instanceof ServerError && error.code >= 400 && error.code < 600) {
    return [error.code, error.message];
  }
  if (error instanceof Error && error.name === "Outage") {
    return [503, "The server's database is away just now. Try again."];
  }
  const { type, status = 500, limit } = (error ?? {}) as BodyError;
  if (type === "entity.too.large") return [413, `The body is larger than ${limit} bytes.`];
  if (type === "entity.parse.failed") return [400, "The body is not a JSON object."];
  if (status >= 400 && status < 500) return [status, "The request is malformed."];
  return [500, "The server failed. Try again."];
}
