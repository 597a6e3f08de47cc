import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Router, static as serveFiles, type RequestHandler } from "express";
import helmet from "helmet";
import { previewTags, type Previewer } from "./link-previews.ts";

const PAGES = [
  "/",
  "/m/:match",
  "/play/:game",
  "/g/:game",
  "/p/:player",
  "/dev/:game",
  "/replay/:game",
];

/** Where `npm run build` puts the site, seen from the sources or from the build. */
export const BUILT_SITE = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../../dist/site" : "../../site", import.meta.url),
);

const OWN_DATA = ["'self'", "data:", "blob:"];

/** `anySocket` is for servers whose rooms have public addresses of their own. */
export function securityHeaders(anySocket: boolean): RequestHandler {
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        scriptSrc: ["'self'", "'wasm-unsafe-eval'"],
        // The loaders of Pixi and three.js make workers, and fetch what they have made themselves.
        workerSrc: ["'self'", "blob:"],
        connectSrc: anySocket ? [...OWN_DATA, "ws:", "wss:"] : OWN_DATA,
        imgSrc: OWN_DATA,
        mediaSrc: OWN_DATA,
        fontSrc: OWN_DATA,
        styleSrc: ["'self'", "'unsafe-inline'"],
        objectSrc: ["'none'"],
        baseUri: ["'self'"],
        formAction: ["'self'"],
        frameAncestors: ["'self'"],
      },
    },
    // A home network has plain HTTP, where these only log warnings. TLS is the proxy's business.
    strictTransportSecurity: false,
    crossOriginOpenerPolicy: false,
    originAgentCluster: false,
  });
}

/** The site's files, and its one page at every address that it has a screen for. */
export function siteRoutes(folder: string, previewOf: Previewer, extraHead = ""): Router {
  function page(status: number): RequestHandler {
    return async (request, response) => {
      // Without its final slash, the root of a mounted site would resolve links against its parent.
      if (request.path === "/" && !request.originalUrl.split("?")[0].endsWith("/")) {
        return response.redirect(`${request.baseUrl}/`);
      }
      const html = await readFile(join(folder, "index.html"), "utf8").catch(() => undefined);
      if (html === undefined) {
        return void response.status(503).type("text").send("The site is not built: npm run build");
      }
      // Relative, so that the site works under any prefix that a proxy gives it.
      const root = "../".repeat(request.path.split("/").length - 2) || "./";
      const preview = await previewOf(request);
      const head = `<base href="${root}" />${preview ? previewTags(preview) : ""}`;
      response.status(status).set("Cache-Control", "no-cache");
      response.send(html.replace(/<base [^>]*>/, () => head + extraHead));
    };
  }

  return Router()
    .get(PAGES, page(200))
    .use("/assets", serveFiles(join(folder, "assets"), { immutable: true, maxAge: "1y" }))
    .use(serveFiles(folder, { index: false }))
    .get("/{*anything}", page(404));
}
