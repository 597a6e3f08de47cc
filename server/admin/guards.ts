import { createHash, timingSafeEqual } from "node:crypto";
import type { Request, RequestHandler } from "express";
import { rateLimit } from "express-rate-limit";

const WRONG_PASSWORDS_A_MINUTE = 30;

function digestOf(text: string | Buffer): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Basic auth as `admin`. An address that keeps guessing is refused for a minute, even if right. */
export function passwordGuard(password: string): RequestHandler[] {
  const expected = digestOf(`admin:${password}`);
  const isRight = ({ headers }: Request): boolean => {
    const [, encoded = ""] = /^Basic (.*)$/i.exec(headers.authorization ?? "") ?? [];
    return timingSafeEqual(digestOf(Buffer.from(encoded, "base64")), expected);
  };
  return [
    rateLimit({
      windowMs: 60_000,
      limit: WRONG_PASSWORDS_A_MINUTE,
      skip: ({ headers }) => headers.authorization === undefined,
      skipSuccessfulRequests: true,
      requestWasSuccessful: isRight,
      validate: false,
      message: { error: "Too many wrong passwords. Wait a minute." },
    }),
    (request, response, next) => {
      if (isRight(request)) return next();
      response.set("WWW-Authenticate", 'Basic realm="Roomwright", charset="UTF-8"');
      response.status(401).json({ error: "Sign in as admin, with ROOMWRIGHT_ADMIN_PASSWORD." });
    },
  ];
}

/**
 * A browser adds the password to a request that any site makes, so a change needs proof of where
 * it came from. Browsers name the origin of every POST, so one that names none is a script's; a
 * GET can be made with no trace at all, and must show that it comes from these pages.
 */
function isOwn(request: Request): boolean {
  const site = request.get("sec-fetch-site");
  if (site !== undefined) return site === "same-origin";
  const source = request.get("origin") ?? request.get("referer");
  if (source === undefined) return request.method === "POST";
  return URL.canParse(source) && new URL(source).host === request.get("host");
}

export const sameSiteGuard: RequestHandler = (request, response, next) => {
  if (isOwn(request)) return next();
  response.status(403).json({ error: "A change must come from the operator's own pages." });
};
