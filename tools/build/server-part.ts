import { isBuiltin } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import { build, RUNTIME_MODULE_ID, type Plugin } from "rolldown";
import { idOf, INTERFACE, type ServerPart } from "../../server/loader/build.ts";
import { HOST, SERVER_MODULES } from "../../server/loader/evaluate.ts";
import { isAuthors, targetOf } from "./imports.ts";
import { INJECTED, rewrite, RUNTIME, type Edit } from "./rewrite.ts";
import { parse, SCRIPT_FILE, type Node } from "./syntax.ts";

const ENTRY = "\0entry";
const LENT = "\0lent:";
const DRAWING =
  /\.(css|s[ac]ss|less|svg|png|jpe?g|gif|webp|avif|gl[bs]l?|gltf|mp3|ogg|wav|woff2?)$/;

/** An import that leads nowhere would otherwise be left for run time. */
export function failOnMissingImport(_level: string, log: { code?: string; message: string }): void {
  if (log.code !== "UNRESOLVED_IMPORT") return;
  throw new Error(log.message.replace(", treating it as an external dependency", ""));
}

function lentModule(name: string): string {
  if (name !== "roomwright") return `module.exports = ${HOST}.lend(${JSON.stringify(name)});`;
  // One by one, so that a build names only what it uses, and a misspelt import does not compile.
  return Object.keys(SERVER_MODULES.roomwright)
    .map((key) => `export const ${key} = /* @__PURE__ */ ${HOST}.take("${key}");`)
    .join("\n");
}

/** Leaves a view out, so that no change to it makes new rules. Only its path stays. */
function markViews(module: string, root: string): Edit {
  const isView = (node: Node): boolean =>
    node.type === "Property" && node.key.type === "Identifier" && node.key.name === "view";
  return (node, above, text) => {
    if (node.type !== "ImportExpression") return;
    const name = node.source.type === "Literal" ? String(node.source.value) : "";
    const isOwn = name.startsWith(".");
    // Rules cannot await, so what a function of the game imports later is no part of them.
    if (!above.some((each) => isView(each) || (isOwn && each.type.includes("Function")))) return;
    const path = relative(root, resolve(dirname(module), name)).replaceAll(sep, "/");
    const mark = JSON.stringify(isOwn ? `./${path}` : name);
    text.overwrite(node.start, node.end, `${HOST}.view(${mark})`);
  };
}

/** The files that the rules are made of. */
export interface RulesGraph {
  modules: Set<string>;
  /** Those that a module of the author's imports, */
  imported: Set<string>;
  /** and those of them that it imports only so that they run. */
  run: Set<string>;
}

export function emptyGraph(): RulesGraph {
  return { modules: new Set(), imported: new Set(), run: new Set() };
}

function gamePlugin(file: string, graph: RulesGraph, lent: string[]): Plugin {
  return {
    name: "roomwright",
    async resolveId(name, importer) {
      if (name === ENTRY) return ENTRY;
      // Its one import is for a `require`, which the host gives.
      if (importer === RUNTIME_MODULE_ID)
        return { id: name, external: true, moduleSideEffects: false };
      if (isBuiltin(name) || lent.includes(name)) return LENT + name;
      const target = await targetOf(this, name, importer);
      return target && ("lent" in target ? LENT + target.lent : target.file);
    },
    load(id) {
      if (id.startsWith(LENT)) return lentModule(id.slice(LENT.length));
      if (id === ENTRY) {
        return `import * as exported from ${JSON.stringify(file)};
          import { freezeConstants } from "${RUNTIME}";
          freezeConstants();
          ${HOST}.provide(exported);`;
      }
      graph.modules.add(id);
      if (!DRAWING.test(id.replace(/\?.*/, ""))) return undefined;
      throw new Error(`A server cannot load ${id}: import styles and pictures from the view.`);
    },
    async transform(source, id) {
      if (!SCRIPT_FILE.test(id) || /tools[\\/]build[\\/]runtime/.test(id)) return null;
      for (const node of (isAuthors(id) && parse(id, source)?.body) || []) {
        if (node.type !== "ImportDeclaration" || node.importKind === "type") continue;
        const target = (await this.resolve(node.source.value, id))?.id ?? "";
        graph.imported.add(target);
        if (node.specifiers.length === 0) graph.run.add(target);
      }
      return rewrite(dirname(file), id, source, isAuthors(id), markViews(id, dirname(file)));
    },
  };
}

/**
 * Fills in `graph`, as far as it comes. `lent` are more modules that it is to borrow. The plugins of
 * `first` see each module as it is written.
 */
export async function buildServerPart(
  file: string,
  graph = emptyGraph(),
  lent: string[] = [],
  first: Plugin[] = [],
): Promise<ServerPart> {
  const { output } = await build({
    input: ENTRY,
    cwd: dirname(file),
    platform: "node",
    plugins: [...first, gamePlugin(file, graph, lent)],
    transform: { target: "node20", inject: INJECTED, define: { "import.meta": `${HOST}.meta` } },
    // The same rules get the same name on every machine, whatever their comments say.
    experimental: { attachDebugInfo: "none" },
    onLog: failOnMissingImport,
    write: false,
    output: {
      dir: dirname(file),
      format: "esm",
      codeSplitting: false,
      polyfillRequire: false,
      comments: false,
      minify: false,
      sourcemap: "hidden",
      sourcemapExcludeSources: true,
    },
  });
  const script = output[0].code.replace(/^export \{\s*\};\s*$/m, "");
  return { id: idOf(script), interface: INTERFACE, script, map: output[0].map!.toString(), file };
}
