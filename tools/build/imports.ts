// Where a game's imports lead, in both parts of a build.
import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { PluginContext } from "rolldown";
import { entryPoints, PACKAGE_ROOT, siblingModule } from "../../server/package.ts";
import { isPackage, RUNTIME } from "./rewrite.ts";

const own = (path: string): string => fileURLToPath(siblingModule(path, import.meta.url));

const ENTRIES = new Map(
  Object.entries(entryPoints()).map(([name, url]) => [name, fileURLToPath(url)]),
);
const PACKAGES = ["zod", "@colyseus/schema"];
const GAMES = own("../../games/index").replace(/index\.\w+$/, "");
const FRAMEWORK = ["dist", "rules", "match", "bots", "schema", "rooms", "client", "tools"].map(
  (folder) => join(realpathSync(PACKAGE_ROOT), folder, sep),
);

/** Whether the game's author wrote this module. */
export function isAuthors(file: string): boolean {
  if (file.startsWith(GAMES)) return true;
  return !isPackage(file) && !FRAMEWORK.some((folder) => file.startsWith(folder));
}

/** A module that the framework lends, a file to bundle, or undefined to resolve it as usual. */
export type Target = { lent: string } | { file: string } | undefined;

/** A game gets the copy of Roomwright that runs it, whether or not it has one of its own. */
export async function targetOf(
  context: Pick<PluginContext, "resolve">,
  name: string,
  importer: string | undefined,
): Promise<Target> {
  if (name === RUNTIME) return { file: own("./runtime") };
  if (name === "roomwright") return { lent: name };
  if (ENTRIES.has(name)) return { file: ENTRIES.get(name)! };
  // Within this repository, games of tests and benchmarks reach the same module by its path.
  if (/\/rooms\/index\.[jt]s$/.test(name)) {
    const found = await context.resolve(name, importer);
    return found?.id === own("../../rooms/index") ? { lent: "roomwright" } : undefined;
  }
  if (!PACKAGES.includes(name)) return undefined;
  const [theirs, ours] = await Promise.all(
    [importer, own("./imports")].map((from) => context.resolve(name, from)),
  );
  return theirs && theirs.id !== ours?.id ? undefined : { lent: name };
}
