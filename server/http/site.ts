import { readFile } from "node:fs/promises";
import { IncomingMessage, ServerResponse } from "node:http";
import { Socket } from "node:net";
import { join } from "node:path";
import { Router, static as serveFiles, type RequestHandler } from "express";
import helmet from "helmet";
import type { GameInfo } from "../../schema/api.ts";
import { escaped, previewTags, type Previewer } from "./link-previews.ts";
import type { Site } from "./site-settings.ts";

const PAGES = [
  "/",
  "/m/:match",
  "/play/:game",
  "/local/:game",
  "/g/:game",
  "/p/:player",
  "/dev/:game",
  "/replay/:game",
];
const LOGO = "own/logo";
const STYLE = "own/style.css";

const OWN_DATA = ["'self'", "data:", "blob:"];

/** `anySocket` is for servers whose rooms have public addresses of their own. */
export function securityHeaders(
  anySocket: boolean,
  framers: string[] = [],
): Record<string, string> {
  const protect = helmet({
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
        frameAncestors: ["'self'", ...framers.map((origin) => origin.replace(/\/$/, ""))],
      },
    },
    // This older header cannot name origins.
    xFrameOptions: framers.length === 0,
    // A home network has plain HTTP, where these only log warnings. TLS is the proxy's business.
    strictTransportSecurity: false,
    crossOriginOpenerPolicy: false,
    originAgentCluster: false,
  });
  // None depends on the request, so they are worked out once.
  const sample = new ServerResponse(new IncomingMessage(new Socket()));
  protect(sample.req, sample, () => {});
  return sample.getHeaders() as Record<string, string>;
}

/** The page with the author's name, logo and styles, which its script reads from these tags. */
export function branded(
  html: string,
  { name, logo, style, frontGame }: Site,
  standalone?: GameInfo,
): string {
  const meta = (key: string, value?: string): string =>
    value === undefined ? "" : `<meta name="${key}" content="${escaped(value)}" />`;
  const tags =
    meta("application-name", name) +
    meta("logo", logo && LOGO) +
    meta("front-game", frontGame) +
    meta("standalone", JSON.stringify(standalone));
  return (
    html
      .replace(
        /<title>.*<\/title>/,
        (stock) => tags + (name ? `<title>${escaped(name)}</title>` : stock),
      )
      .replace(/<link rel="icon"[^>]*>/, (stock) =>
        logo ? `<link rel="icon" href="${LOGO}" />` : stock,
      )
      // Styles that load later join the head, so only in the body does it stay the last.
      .replace("</body>", style ? `<link rel="stylesheet" href="${STYLE}" /></body>` : "$&")
  );
}

/** Its address has no hash, so a browser asks each time whether it has changed. */
function ownFile(path: string | undefined): RequestHandler {
  return (_request, response, next) =>
    path === undefined ? next() : response.sendFile(path, { dotfiles: "allow" });
}

/** The site's files, and its one page at every address that it has a screen for. */
export function siteRoutes(site: Site, previewOf: Previewer, extraHead = ""): Router {
  const { folder } = site;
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
      response.send(branded(html, site).replace(/<base [^>]*>/, () => head + extraHead));
    };
  }

  return Router()
    .get(PAGES, page(200))
    .get(`/${LOGO}`, ownFile(site.logo))
    .get(`/${STYLE}`, ownFile(site.style))
    .use("/assets", serveFiles(join(folder, "assets"), { immutable: true, maxAge: "1y" }))
    .use(serveFiles(folder, { index: false }))
    .get("/{*anything}", page(404));
}
