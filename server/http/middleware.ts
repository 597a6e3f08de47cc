import type { IncomingMessage, ServerResponse } from "node:http";
import type { Request, RequestHandler, Response } from "express";

/** A step of a request. It resolves once the next may begin, and rejects to refuse. */
export type Stage = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Runs middleware without Express. It must use only what Node's own request and response have. */
export function passing(middleware: RequestHandler): Stage {
  return (request, response) =>
    new Promise((resolve, reject) => {
      void middleware(request as Request, response as Response, (error?: unknown) =>
        error ? reject(error) : resolve(),
      );
    });
}
