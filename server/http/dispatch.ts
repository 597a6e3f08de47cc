// Serves the API on Node's own request and response. Express would cost more than a move does.
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { parse as parseQuery } from "node:querystring";
import { constants } from "node:zlib";
import { ServerError } from "@colyseus/core";
import compression from "compression";
import { match, type MatchFunction } from "path-to-regexp";
import type { Player, RoomServices } from "../../rooms/services.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { FRAME_BYTES, REFUSED } from "../../schema/protocol.ts";
import type { AddressLimiter } from "./address-limits.ts";
import { answerError, JSON_TYPE } from "./errors.ts";
import { passing, type Stage } from "./middleware.ts";
import { ID, jsonBody, senderOf, type Route } from "./route.ts";

/** A shorter answer arrives within one round trip anyway, and compressing it costs more than a move. */
const COMPRESSED_FROM = 8192;

const compress = passing(
  compression({
    level: constants.Z_BEST_SPEED,
    brotli: { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } },
  }),
);

interface DispatchParts {
  services: Pick<RoomServices, "identify" | "scheduler" | "log">;
  limiter: AddressLimiter;
  /** Every answer has these. */
  headers: Record<string, string>;
  /** A client that takes nothing of an answer for this long loses its connection. */
  silentMs: number;
}

interface Entry {
  route: Route;
  method: string;
  matches: MatchFunction<Record<string, string>>;
  readBody?: Stage;
}

export function dispatcher(routes: Route[], parts: DispatchParts): RequestListener {
  const { services, limiter, silentMs } = parts;
  const { perMinute } = limiter;
  const headers = Object.entries({ ...parts.headers, "Cache-Control": "no-store" });
  const entries = routes.map((route): Entry => ({
    route,
    method: route.method.toUpperCase(),
    matches: match(route.path, { decode }),
    readBody: route.body && passing(jsonBody(route.bodyBytes ?? FRAME_BYTES)),
  }));

  function find(method: string | undefined, path: string): [Entry, Record<string, string>] {
    for (const entry of entries) {
      const found = entry.method === method && entry.matches(path);
      if (found) return [entry, found.params];
    }
    throw new ServerError(404, "There is no such route. GET /api/openapi.json lists them.");
  }

  function playerOf(request: IncomingMessage, { token }: Route): Promise<Player | void> | void {
    if (token === "needed") return senderOf(request, services);
    if (token === "optional") return senderOf(request, services).catch(asNobody);
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const address = limiter.keyOf(request);
    if (perMinute.requests) await perMinute.requests(request, response);
    const [, path, search] = /^([^?]*)\??(.*)/s.exec(request.url!)!;
    const method = request.method === "HEAD" ? "GET" : request.method;
    const [{ route, readBody }, params] = find(method, path);
    const made = route.makes?.(params);
    if (made) await perMinute[made]?.(request, response);
    if (!ID.test(params.id ?? "none")) throw new ServerError(404, "There is no such id.");
    if (readBody) await readBody(request, response);
    const player = (await playerOf(request, route)) ?? undefined;
    const query = route.query ? parseOrRefuse("query", route.query, parseQuery(search)) : {};
    const given = (request as { body?: unknown }).body ?? {};
    const body = route.body && parseOrRefuse("request", route.body, given);
    const sendsItself = typeof route.answer === "string";
    if (sendsItself) await compress(request, response);
    const answer = await route.handle({ player, address, params, query, body, request, response });
    if (sendsItself) return;

    // Many answers may be ready at once, and writing one can cost more than finding it.
    const turn = services.scheduler.turn(player?.id ?? "anonymous");
    if (turn) await turn;
    const text = JSON.stringify(answer);
    if (text.length >= COMPRESSED_FROM) await compress(request, response);
    response.setHeader("Content-Type", JSON_TYPE).end(text);
    if (!response.writableFinished) response.setTimeout(silentMs);
  }

  return (request, response) => {
    response.removeHeader("X-Powered-By");
    for (const [name, value] of headers) response.setHeader(name, value);
    serve(request, response).catch((error: unknown) =>
      answerError(services.log, error, request, response),
    );
  };
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new ServerError(400, "The request is malformed.");
  }
}

/** A refused token is as good as none. One that cannot be checked just now is not. */
function asNobody(error: unknown): void {
  const code = error instanceof ServerError && error.code;
  if (code !== REFUSED.badToken && code !== REFUSED.forbidden) throw error;
}
