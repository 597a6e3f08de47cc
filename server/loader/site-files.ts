import { extname } from "node:path";
import type { RequestHandler } from "express";

/** Serves the browser parts of builds. A name holds its content's hash, so it is cached for good. */
export function serveBuildFiles(
  fileOf: (name: string) => Promise<Uint8Array | undefined>,
): RequestHandler {
  return async (request, response, next) => {
    const name = request.path.slice(1);
    const bytes = name.startsWith("games/") && (await fileOf(name));
    if (!bytes) return next();
    response.type(extname(name)).set("Cache-Control", "public, max-age=31536000, immutable");
    response.send(bytes);
  };
}
