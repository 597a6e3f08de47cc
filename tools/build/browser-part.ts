import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { build, preprocessCSS, type Plugin, type ResolvedConfig, type Rolldown } from "vite";
import type { Game } from "../../match/game.ts";
import { BOOT_VARIABLE } from "../../server/dev/reload.ts";
import { LENT, type BrowserPart } from "../../server/loader/build.ts";
import { SERVER_MODULES } from "../../server/loader/evaluate.ts";
import { entryPoints } from "../../server/package.ts";
import { isAuthors, targetOf } from "./imports.ts";
import { arePublic, privateListing, publicListing } from "./listing.ts";
import { privacyPlugin } from "./privacy.ts";
import { INJECTED, rewrite } from "./rewrite.ts";
import type { RulesGraph } from "./server-part.ts";
import { calledName, parse, SCRIPT_FILE, walk, type Node } from "./syntax.ts";

const ENTRY = "virtual:games";

/** The bundler cannot see into what the site lends, and a browser would fail on a missing name. */
async function checkBorrowed(code: string): Promise<null> {
  for (const node of parse("chunk.js", code)?.body ?? []) {
    if (node.type !== "ImportDeclaration") continue;
    const lent = (["roomwright", "roomwright/client"] as const).find(
      (name) => node.source.value === `../${LENT[name]}`,
    );
    if (!lent) continue;
    const exported = (SERVER_MODULES[lent] ?? (await import(entryPoints()[lent]))) as object;
    for (const each of node.specifiers) {
      if (each.type !== "ImportSpecifier" || each.imported.type !== "Identifier") continue;
      const { name } = each.imported;
      if (!(name in exported)) throw new Error(`"${lent}" has no ${name} for a browser to import.`);
    }
  }
  return null;
}

function gamePlugin(file: string, listing: string): Plugin {
  return {
    name: "roomwright",
    enforce: "pre",
    async resolveId(name, importer) {
      if (name === ENTRY) return `\0${ENTRY}`;
      // `roomwright/pixi` must draw with the game's own copy.
      if (/^pixi\.js(\/|$)/.test(name)) return this.resolve(name, file);
      const target =
        name === "roomwright/client" ? { lent: name } : await targetOf(this, name, importer);
      if (!target || "file" in target) return target?.file;
      return { id: target.lent, external: true, moduleSideEffects: false };
    },
    load: (id) => (id === `\0${ENTRY}` ? listing : undefined),
    renderChunk: (code) => (code.includes("../lent/") ? checkBorrowed(code) : null),
  };
}

/** Rules that a browser plays must go exactly as on the server. */
function publicPlugin(file: string, { modules }: RulesGraph): Plugin {
  return {
    name: "roomwright:public",
    enforce: "pre",
    transform: (source, id) =>
      modules.has(id) && SCRIPT_FILE.test(id)
        ? rewrite(dirname(file), id, source, isAuthors(id))
        : null,
  };
}

/** The paths and patterns of a `new URL`, an `import()` or an `import.meta.glob`. */
function soughtBy(node: Node): string[] {
  const texts = (given?: Node | null): string[] => {
    if (given?.type === "ArrayExpression") return given.elements.flatMap(texts);
    if (given?.type === "Literal") return [String(given.value)];
    if (given?.type !== "TemplateLiteral") return [];
    return [given.quasis.map(({ value }) => value.raw).join("*")];
  };
  if (node.type === "ImportExpression") return texts(node.source);
  if (node.type !== "NewExpression" && node.type !== "CallExpression") return [];
  return ["URL", "glob"].includes(calledName(node) ?? "") ? texts(node.arguments[0]) : [];
}

/** What changes when a pattern comes to find another file: the folders that it searches. */
function searchedBy(pattern: string, from: string): string[] {
  const steps = pattern.replace(/\?.*/, "").split("/");
  const open = steps.findIndex((step) => /[*{[(]/.test(step));
  if (open < 0) return [join(from, ...steps)];
  const below = (folder: string, depth: number): string[] => [
    folder,
    ...(depth > 0 && existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
      .filter((each) => each.isDirectory() && !/^(\.|node_modules$)/.test(each.name))
      .flatMap(({ name }) => below(join(folder, name), depth - 1)),
  ];
  const depth = pattern.includes("**") ? Infinity : steps.length - open - 1;
  return below(join(from, ...steps.slice(0, open)), depth);
}

/** Notes each file that is read, also those that a style sheet imports, and each folder. */
function inputsPlugin(inputs: Set<string>): Plugin {
  let config: ResolvedConfig;
  return {
    name: "roomwright:inputs",
    enforce: "pre",
    configResolved: (resolved) => void (config = resolved),
    async load(id) {
      const path = id.replace(/\?.*/, "");
      if (!isAbsolute(path)) return;
      inputs.add(path);
      if (!/\.(css|s[ac]ss|less)$/.test(path)) return;
      const { deps } = await preprocessCSS(readFileSync(path, "utf8"), path, config);
      for (const each of deps ?? []) inputs.add(each);
    },
    transform(source, id) {
      const program = SCRIPT_FILE.test(id) && isAuthors(id) && parse(id, source);
      if (!program) return;
      walk(program, (node) => {
        for (const pattern of soughtBy(node).filter((each) => /^\.\.?\/./.test(each))) {
          for (const path of searchedBy(pattern, dirname(id))) inputs.add(path);
        }
      });
    },
    generateBundle(_options, bundle) {
      for (const part of Object.values(bundle)) {
        if (part.type !== "asset") continue;
        for (const name of part.originalFileNames) inputs.add(resolve(config.root, name));
      }
    },
  };
}

/** Adds the files that it reads to `inputs`. */
export async function buildBrowserPart(
  file: string,
  games: Game[],
  graph: RulesGraph,
  inputs: Set<string>,
): Promise<BrowserPart> {
  if (!arePublic(games)) {
    const listing = await privateListing(file, games);
    const part = await bundle(file, listing, () => [
      inputsPlugin(inputs),
      privacyPlugin(file, graph),
    ]);
    // The author's own pages get the rules, once it is known that they could do without.
    if (!(BOOT_VARIABLE in process.env)) return part;
  }
  return bundle(file, publicListing(file), () => [inputsPlugin(inputs), publicPlugin(file, graph)]);
}

async function bundle(file: string, listing: string, own: () => Plugin[]): Promise<BrowserPart> {
  const plugins = (): Plugin[] => [...own(), gamePlugin(file, listing)];
  const common = (): Rolldown.RolldownOptions => ({
    transform: { inject: INJECTED },
    output: {
      paths: (name) => `../${LENT[name as keyof typeof LENT]}`,
      // Compression would turn each `Math.pow` into `**`.
      minify: { compress: false, mangle: true, codegen: true },
    },
  });
  const { output } = (await build({
    root: dirname(file),
    base: "./",
    configFile: false,
    envDir: false,
    publicDir: false,
    logLevel: "silent",
    plugins: plugins(),
    // Each worker is a bundle of its own, which inherits none of this.
    worker: { format: "es", plugins, rolldownOptions: common() },
    build: {
      write: false,
      assetsDir: "games",
      // The content security policy allows no scripts or workers from `data:` addresses.
      assetsInlineLimit: 0,
      sourcemap: BOOT_VARIABLE in process.env,
      reportCompressedSize: false,
      rolldownOptions: { ...common(), input: { games: ENTRY }, preserveEntrySignatures: "strict" },
    },
  })) as Rolldown.RolldownOutput;
  const files = new Map(
    output.map((part) => [part.fileName, Buffer.from("code" in part ? part.code : part.source)]),
  );
  return { entry: output[0].fileName, files };
}
