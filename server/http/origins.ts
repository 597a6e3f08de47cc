import type { IncomingMessage, ServerResponse } from "node:http";
import type { Logger } from "../log.ts";

/** Each origin is logged once, and a client can make up any number of them. */
const MAX_LOGGED = 100;
const MAX_ORIGIN_LENGTH = 300;

/** Whether a request comes from this server's own pages, or from no page at all. */
export function isOwnOrigin(header: (name: string) => string | undefined): boolean {
  const origin = header("origin");
  if (origin === undefined || header("sec-fetch-site") === "same-origin") return true;
  const hosts = [header("host"), header("x-forwarded-host")];
  return URL.canParse(origin) && hosts.includes(new URL(origin).host);
}

/** Lets the pages of these origins read the answers, and logs any other that tries. */
export function allowOrigins(
  given: string[],
  log: Logger,
): (request: IncomingMessage, response: ServerResponse, next: () => void) => void {
  const origins = new Set(given.map((text) => originIn(text.trim(), log)));
  const logged = new Set<string>();
  return (request, response, next) => {
    const { origin } = request.headers;
    if (origin === undefined) return next();
    if (!origins.has(origin)) {
      const isNew = logged.size < MAX_LOGGED && !logged.has(origin);
      if (isNew && isOrigin(origin) && !isOwnOrigin((name) => request.headers[name] as string)) {
        logged.add(origin);
        const advice = `To let it, add --allow-origin ${origin}`;
        log.warn({ origin }, `a page of another origin may not read its answers. ${advice}`);
      }
      return next();
    }
    const headers = {
      Vary: "Origin",
      "Access-Control-Allow-Origin": origin,
      // The Colyseus SDK asks with credentials, though tokens travel in a header.
      "Access-Control-Allow-Credentials": "true",
      "Access-Control-Allow-Headers": "Authorization, Content-Type",
      "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE",
      "Access-Control-Max-Age": "600",
    };
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (request.method === "OPTIONS") response.writeHead(204).end();
    else next();
  };
}

/** The log offers it for pasting into a shell, so it must hold nothing else. A file's is "null". */
function isOrigin(text: string): boolean {
  return text.length <= MAX_ORIGIN_LENGTH && /^(null|[a-z][\w+.-]*:\/\/[\w.:[\]-]+)$/.test(text);
}

/** An address as people copy it from the browser, with a final slash or a path, gives its origin. */
function originIn(text: string, log: Logger): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text).origin;
  if (!isOrigin(text)) {
    log.warn({}, `--allow-origin ${text} matches no page. Write it as https://example.com.`);
  }
  return text;
}
