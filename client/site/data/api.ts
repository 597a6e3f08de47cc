import type { RefusalCode } from "../../../rules/text/refusals.ts";
import type { GameInfo, SiteInfo } from "../../../schema/api.ts";
import { refusalIn } from "../../net/http-refusal.ts";
import { urlOf } from "../shell/router.ts";

const TIMEOUT_MS = 20_000;

/** `code` is the HTTP status, or 0 if the server did not answer. */
export class ApiError extends Error {
  readonly code: number;
  readonly reason: RefusalCode | undefined;

  constructor(code: number, message: string, reason?: RefusalCode) {
    super(message);
    this.code = code;
    this.reason = reason;
  }
}

/** The status of a failed request or join, if it has one. */
export function codeOf(error: unknown): unknown {
  return (error as { code?: unknown } | undefined)?.code;
}

interface Call {
  method?: "POST" | "PATCH";
  body?: object;
  token?: string;
}

export async function fetchApi(
  path: string,
  { method, body, token }: Call = {},
): Promise<Response> {
  const headers = new Headers();
  if (body) headers.set("Content-Type", "application/json");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  // Only the answer's start is timed: a long replay may take its time over a slow link.
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
  const request = { method, headers, body: body && JSON.stringify(body), signal: patience.signal };
  const response = await fetch(urlOf(`api/${path}`), request)
    .catch(() => {
      throw new ApiError(0, "The server does not answer. Check your connection.");
    })
    .finally(() => clearTimeout(timer));
  if (response.ok) return response;
  const { status } = response;
  const refusal = refusalIn(status, await response.json().catch(() => null));
  if (refusal) throw new ApiError(status, refusal.message, refusal.code);
  throw new ApiError(0, `The server does not answer. Something in its place said ${status}.`);
}

export async function api<Body>(path: string, call?: Call): Promise<Body> {
  return (await (await fetchApi(path, call)).json()) as Body;
}

/** Asks once, unless that fails. */
function remembered<Body>(path: string): () => Promise<Body> {
  let answer: Promise<Body> | undefined;
  return () =>
    (answer ??= api<Body>(path).catch((error: unknown) => {
      answer = undefined;
      throw error;
    }));
}

export const listGames = remembered<GameInfo[]>("games");
export const siteInfo = remembered<SiteInfo>("site");

export async function gameInfo(name: string): Promise<GameInfo> {
  const info = (await listGames()).find((game) => game.name === name);
  if (!info) throw new ApiError(404, `This site has no game called “${name}”.`);
  return info;
}

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** An address to give to someone else, and whether another device could follow it. */
export function shareable(path: string, site: SiteInfo): { url: string; reachable: boolean } {
  if (!LOOPBACK.test(location.hostname)) return { url: urlOf(path), reachable: true };
  if (site.networkUrl === undefined) return { url: urlOf(path), reachable: false };
  return { url: new URL(path, site.networkUrl.replace(/\/?$/, "/")).href, reachable: true };
}
