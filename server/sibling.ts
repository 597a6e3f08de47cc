import { extname } from "node:path";
import { fileURLToPath } from "node:url";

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
  return import.meta.url.endsWith(".ts") ? ["--import", import.meta.resolve("tsx")] : [];
}
