import { extname } from "node:path";
import type { RequestHandler } from "express";

/** Set for the server that `serve --dev` starts, and new at each start. */
export const BOOT_VARIABLE = "ROOMWRIGHT_DEV_BOOT";

export const RELOAD_TAG = '<script type="module" src="dev/reload.js"></script>';

const POLL_MS = 300;

/** The script that reloads a page once another boot answers at its address. */
export function reloadRoutes(boot: () => string): RequestHandler {
  // It polls, since a browser has only six connections for all its tabs.
  const script = (): string => `for (;;) {
    await new Promise((resume) => setTimeout(resume, ${POLL_MS}));
    const answer = await fetch(new URL("boot.txt", import.meta.url)).catch(() => undefined);
    if (answer?.ok && (await answer.text()) !== ${JSON.stringify(boot())}) break;
  }
  location.reload();`;
  const files = new Map([
    ["/dev/boot.txt", boot],
    ["/dev/reload.js", script],
  ]);
  return ({ path }, response, next) => {
    if (!files.has(path)) return next();
    response.set("Cache-Control", "no-store").type(extname(path)).send(files.get(path)!());
  };
}
