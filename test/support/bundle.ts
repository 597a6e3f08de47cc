import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { build } from "vite";

/** Bundles a module and runs it in the page, where its exports become the global `name`. */
export async function addModule(page: Page, module: URL, name: string) {
  const lib = { entry: fileURLToPath(module), name, formats: ["iife" as const] };
  const built = await build({ configFile: false, logLevel: "error", build: { lib, write: false } });
  await page.addScriptTag({ content: built[0].output[0].code });
}
