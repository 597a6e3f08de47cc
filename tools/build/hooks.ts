import { isBuiltin } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { build, RolldownMagicString, type Plugin } from "rolldown";
import { entryPoints } from "../../server/package.ts";
import { targetOf } from "./imports.ts";
import { isPackage, rewritten } from "./rewrite.ts";
import { failOnMissingImport } from "./server-part.ts";
import { parse, SCRIPT_FILE, walk } from "./syntax.ts";

function hooksPlugin(modules: Set<string>): Plugin {
  const external = (id: string): { id: string; external: true } => ({ id, external: true });
  const entries = new Map(Object.entries(entryPoints()));
  return {
    name: "roomwright",
    async resolveId(name, importer) {
      if (isBuiltin(name) || entries.has(name)) return external(entries.get(name) ?? name);
      const target = await targetOf(this, name, importer);
      if (target && "lent" in target) {
        return external(entries.get(target.lent) ?? import.meta.resolve(target.lent));
      }
      const found = await this.resolve(name, importer);
      return found && isPackage(found.id) ? external(pathToFileURL(found.id).href) : found;
    },
    load: (id) => void modules.add(id),
    transform(source, id) {
      const program = SCRIPT_FILE.test(id) && parse(id, source);
      if (!program) return null;
      const text = new RolldownMagicString(source);
      const meta = JSON.stringify({ url: pathToFileURL(id), filename: id, dirname: dirname(id) });
      walk(program, (node) => {
        if (node.type !== "MetaProperty" || node.meta.name !== "import") return;
        text.overwrite(node.start, node.end, `(${meta})`);
      });
      return rewritten(text);
    },
  };
}

/**
 * The application's own files as one module. Hooks are no part of a match, so nothing is frozen, and
 * Node loads their packages, which may have native code.
 */
export async function buildHooks(file: string, modules: Set<string>): Promise<string> {
  const { output } = await build({
    input: file,
    cwd: dirname(file),
    platform: "node",
    plugins: [hooksPlugin(modules)],
    resolve: { mainFields: ["main"] },
    transform: { target: "node20" },
    onLog: failOnMissingImport,
    write: false,
    output: {
      dir: dirname(file),
      codeSplitting: false,
      polyfillRequire: false,
      intro: `const require = process.getBuiltinModule("module").createRequire(${JSON.stringify(file)});`,
      sourcemap: "inline",
      sourcemapExcludeSources: true,
      sourcemapPathTransform: (source) => new URL(source, pathToFileURL(file)).href,
    },
  });
  return output[0].code;
}
