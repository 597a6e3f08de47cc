import { ServerError } from "@colyseus/core";
import type { ErrorRequestHandler } from "express";
import type { RefusalCode, Refused } from "../../rules/text/refusals.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Log } from "../../rooms/services.ts";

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

/** Answers every failure as `{ error }`, with the cause if it is the client's and no trace. */
export function answerErrors(log: Log): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    const [status, message] = explain(error);
    if (status === 500) log.error({ path: request.path, err: error }, "a request failed");
    if (response.headersSent) return void response.destroy();
    response.status(status).json({ code: status, error: message, reason: reasonOf(error, status) });
  };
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
