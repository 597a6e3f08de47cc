// The compiler's process: it takes one job from its parent, and sends back what it made.
import { readdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Plugin } from "rolldown";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import type { ServerPart } from "../../server/loader/build.ts";
import type { Compiled, CompileJob, Products } from "../../server/loader/compile.ts";
import { evaluate, withAuthorsLines, type Loaded } from "../../server/loader/evaluate.ts";
import { PACKAGE_ROOT } from "../../server/package.ts";
import { buildHooks } from "./hooks.ts";
import { isAuthors } from "./imports.ts";
import { buildServerPart, emptyGraph } from "./server-part.ts";

const HERE = dirname(fileURLToPath(import.meta.url));
/** Another compiler makes other builds. */
const OWN_FILES = [
  join(PACKAGE_ROOT, "package.json"),
  ...["rolldown", "vite"].map((name) =>
    createRequire(import.meta.url).resolve(`${name}/package.json`),
  ),
  ...readdirSync(HERE).map((name) => join(HERE, name)),
];

/** The bundlers take the nearest of each, so one that is not there yet counts too. */
function settingsAbove(path: string): string[] {
  const folder = dirname(path);
  if (folder === path) return [];
  return [join(folder, "tsconfig.json"), join(folder, "package.json"), ...settingsAbove(folder)];
}

function failing(what: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof Refusal) throw error;
    const cause = stripVTControlCharacters(messageOf(error))
      .replace(/^Build failed with \d+ errors?:\s*/, "")
      .replace(/\n\s+at .*/g, "");
    throw new Refusal(`${what}.\n${cause.trimEnd()}`);
  };
}

/** Refuses a draw of the author's that the rewriting could not give a generator. */
async function load(part: ServerPart): Promise<Loaded> {
  const { random } = Math;
  let stray: string | undefined;
  Math.random = () => {
    const caller = withAuthorsLines(/build:\w+:\d+:\d+/.exec(new Error().stack!)?.[0] ?? "");
    if (isAbsolute(caller) && isAuthors(caller)) stray ??= caller;
    return random();
  };
  const loaded = await evaluate(part).finally(() => (Math.random = random));
  if (!stray) return loaded;
  throw new Refusal(`${stray} draws another random number at each load. Make the draw in setup.`);
}

/** Has a file of scenes export its game file as `$games`, so that a scene's rules name their game. */
function withGames(file: string): Plugin {
  const games = JSON.stringify(file.replace(/\.scenes(?=\.\w+$)/, ""));
  return {
    name: "roomwright:scenes",
    transform: (source, id) =>
      id === file ? { code: `${source}\n;export * as $games from ${games};`, map: null } : null,
  };
}

async function make(
  kind: keyof Products,
  file: string,
  inputs: Set<string>,
): Promise<Products[keyof Products]> {
  if (kind === "hooks") return buildHooks(file, inputs).catch(failing("it does not compile"));
  const graph = { ...emptyGraph(), modules: inputs };
  const lent = kind === "scenes" ? ["roomwright/testing"] : [];
  const first = kind === "scenes" ? [withGames(file)] : [];
  const part = await buildServerPart(file, graph, lent, first).catch(
    failing("it does not compile"),
  );
  if (kind !== "game") return part;
  const { buildBrowserPart } = await import("./browser-part.ts");
  const { games } = await load(part);
  const rules = { ...graph, modules: new Set(inputs) };
  const browser = await buildBrowserPart(file, games, rules, inputs).catch(
    failing("it does not compile for browsers"),
  );
  return { ...part, browser };
}

async function compile(kind: keyof Products, given: string): Promise<Compiled> {
  const file = realpathSync(given);
  const read = new Set([file]);
  const result = await make(kind, file, read).then(
    (product) => ({ product }),
    (error: unknown) => ({ fault: messageOf(error) }),
  );
  const files = [...read].filter(isAbsolute);
  const settings = [file, ...files.filter(isAuthors)].flatMap(settingsAbove);
  const inputs = new Set([given, ...files, ...settings, ...OWN_FILES]);
  return { ...result, inputs: [...inputs] };
}

async function work({ kind, files }: CompileJob): Promise<void> {
  const results: Compiled[] = [];
  for (const file of files) results.push(await compile(kind, file));
  process.send!(results);
}

process.once("disconnect", () => process.exit());
process.once("message", (job: CompileJob) => void work(job));
