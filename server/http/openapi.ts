import type { IncomingMessage } from "node:http";
import {
  OpenApiGeneratorV31,
  type ResponseConfig,
  type RouteConfig,
} from "@asteasolutions/zod-to-openapi";
import type { Request } from "express";
import { z } from "zod";
import { failureShape } from "../../schema/api.ts";
import { packageVersion } from "../package.ts";
import type { Operation } from "./route.ts";

/** An OpenAPI 3.1 description, but for its `servers`. The paths start at the site's root. */
export function describeApi(operations: Operation[]): object {
  const component = { type: "http", scheme: "bearer" };
  return new OpenApiGeneratorV31([
    { type: "component", componentType: "securitySchemes", name: "token", component },
    ...operations.map((operation) => ({ type: "route" as const, route: routeOf(operation) })),
  ]).generateDocument({
    openapi: "3.1.0",
    info: { title: "Roomwright", version: packageVersion() },
  });
}

/**
 * The site's root as the sender of a request below `/api` sees it. Paths are appended to it, so it
 * has no final slash. The headers need no trust, since only their sender gets the answer.
 */
export function baseAddressOf(request: IncomingMessage): string {
  // An application's Express adds these two.
  const {
    headers,
    protocol = "http",
    baseUrl = "",
  } = request as IncomingMessage & Partial<Request>;
  const forwarded = (name: string): string | undefined =>
    (headers[`x-forwarded-${name}`] as string | undefined)?.split(",")[0].trim();
  const origin = `${forwarded("proto") ?? protocol}://${forwarded("host") ?? headers.host}`;
  return origin + (forwarded("prefix")?.replace(/\/$/, "") ?? "") + baseUrl;
}

function contentOf(shape: Operation["answer"]): Record<string, { schema: z.ZodType }> {
  if (shape === "application/json") return { [shape]: { schema: z.unknown() } };
  return typeof shape === "string"
    ? { [shape]: { schema: z.string() } }
    : { "application/json": { schema: shape } };
}

function routeOf(operation: Operation): RouteConfig {
  const { method, path, name, summary, token, query, body, answer, refusals } = operation;
  const response = (
    description: string,
    shape: Operation["answer"] = failureShape,
  ): ResponseConfig => ({ description, content: contentOf(shape) });
  const refused = Object.entries(refusals ?? {}).map(([status, text]) => [
    status,
    response(text, operation.refusal),
  ]);
  const params = [...path.matchAll(/:(\w+)/g)].map(([, each]) => [each, z.string()]);
  return {
    method,
    path: path.replace(/:(\w+)/g, "{$1}"),
    operationId: name,
    summary,
    security: token === undefined ? [] : [{ token: [] }, ...(token === "optional" ? [{}] : [])],
    request: {
      params: z.object(Object.fromEntries(params)),
      query,
      body: body && { required: !body.safeParse({}).success, content: contentOf(body) },
    },
    responses: {
      200: response("Done.", answer),
      ...(token === "needed" && { 401: response("The token is missing or wrong.") }),
      ...Object.fromEntries(refused),
      default: response(
        "400 for a bad request, 429 past a limit, 503 if it is worth asking again.",
      ),
    },
  };
}
