import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Whether this copy of the package runs as TypeScript, from a checkout. */
export const FROM_SOURCES = import.meta.url.endsWith(".ts");

/** The folder of its `package.json`. */
export const PACKAGE_ROOT = fileURLToPath(new URL(FROM_SOURCES ? ".." : "../..", import.meta.url));

export function packageVersion(): string {
  const text = readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8");
  return (JSON.parse(text) as { version: string }).version;
}

/** The URL of each of its entry points. */
export function entryPoints(): Record<string, string> {
  const own = (path: string): string => siblingModule(path, import.meta.url);
  return {
    roomwright: own("./index"),
    "roomwright/client": own("../client/index"),
    "roomwright/games": own("../games/index"),
    "roomwright/local": own("../client/local/index"),
    "roomwright/pixi": own("../client/view/pixi"),
    "roomwright/react": own("../client/react"),
    "roomwright/testing": own("../rules/testing"),
  };
}

/** The URL of one of the package's own modules, whether it runs as TypeScript or as built. */
export function siblingModule(pathWithoutExtension: string, from: string): string {
  return new URL(pathWithoutExtension + extname(from), from).href;
}

/**
 * What a worker thread must start from to run a module and take its default export. Threads do not
 * inherit the loader that runs TypeScript.
 */
export function threadEntry(url: string): { filename: string; argv: string[] } {
  const starter = new URL("../bin/typescript-thread.js", import.meta.url);
  return { filename: fileURLToPath(url.endsWith(".ts") ? starter : url), argv: [url] };
}

/** Node's flags for a child process that runs one of the package's own modules. */
export function typeScriptFlags(): string[] {
  return FROM_SOURCES ? ["--import", import.meta.resolve("tsx")] : [];
}
