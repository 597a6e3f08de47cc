import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { siblingModule } from "./sibling.ts";

/** Whether this copy of the package runs as TypeScript, from a checkout. */
export const FROM_SOURCES = import.meta.url.endsWith(".ts");

/** The folder of its `package.json`. */
export const PACKAGE_ROOT = fileURLToPath(new URL(FROM_SOURCES ? ".." : "../..", import.meta.url));

export function packageVersion(): string {
  const text = readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8");
  return (JSON.parse(text) as { version: string }).version;
}

/** Its dependencies that a game file may import without installing them. */
export const LENT_PACKAGES = ["zod", "@colyseus/schema"];

/** The URL of each of its entry points. */
export function entryPoints(side: "server" | "browser"): Record<string, string> {
  const own = (path: string): string => siblingModule(path, import.meta.url);
  return {
    roomwright: own(side === "server" ? "./index" : "../rooms/index"),
    "roomwright/client": own("../client/index"),
    "roomwright/games": own("../rooms/games"),
    "roomwright/pixi": own("../client/pixi"),
    "roomwright/testing": own("../rules/testing"),
  };
}
