// Node's hook that gives the built module in place of each source file that has one.
import { existsSync } from "node:fs";

const ROOT = new URL("../../", import.meta.url).href;

export async function resolve(specifier, context, nextResolve) {
  const found = await nextResolve(specifier, context);
  if (!found.url.startsWith(ROOT) || !/\.tsx?$/.test(found.url)) return found;
  const built = new URL(`dist/${found.url.slice(ROOT.length).replace(/\.tsx?$/, ".js")}`, ROOT);
  return existsSync(built) ? { url: built.href, format: "module" } : found;
}
