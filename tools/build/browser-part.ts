import { readFileSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { build, preprocessCSS, type Plugin, type ResolvedConfig, type Rolldown } from "vite";
import { BOOT_VARIABLE } from "../../server/dev/reload.ts";
import { LENT, type BrowserPart } from "../../server/loader/build.ts";
import { isAuthors, targetOf } from "./imports.ts";
import { INJECTED, rewrite, RUNTIME } from "./rewrite.ts";
import { SCRIPT_FILE } from "./syntax.ts";

const ENTRY = "virtual:games";

function gamePlugin(file: string, rules: ReadonlySet<string>): Plugin {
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
    load(id) {
      if (id !== `\0${ENTRY}`) return undefined;
      return `import * as exported from ${JSON.stringify(file)};
        import { freezeConstants } from "${RUNTIME}";
        freezeConstants();
        export default Object.values(exported);`;
    },
    transform(source, id) {
      if (!rules.has(id) || !SCRIPT_FILE.test(id)) return null;
      return rewrite(id, source, isAuthors(id));
    },
  };
}

/** Notes each file that is read, also those that a style sheet imports. */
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
    generateBundle(_options, bundle) {
      for (const part of Object.values(bundle)) {
        if (part.type !== "asset") continue;
        for (const name of part.originalFileNames) inputs.add(resolve(config.root, name));
      }
    },
  };
}

/** `rules` are the modules of the server part. Adds the files that it reads to `inputs`. */
export async function buildBrowserPart(
  file: string,
  rules: ReadonlySet<string>,
  inputs: Set<string>,
): Promise<BrowserPart> {
  const { output } = (await build({
    root: dirname(file),
    base: "./",
    configFile: false,
    envDir: false,
    publicDir: false,
    logLevel: "silent",
    plugins: [inputsPlugin(inputs), gamePlugin(file, rules)],
    build: {
      write: false,
      assetsDir: "games",
      // The content security policy allows no scripts or workers from `data:` addresses.
      assetsInlineLimit: 0,
      sourcemap: BOOT_VARIABLE in process.env,
      reportCompressedSize: false,
      rolldownOptions: {
        input: { games: ENTRY },
        preserveEntrySignatures: "strict",
        transform: { inject: INJECTED },
        output: {
          paths: (name) => `../${LENT[name as keyof typeof LENT]}`,
          // Compression would turn each `Math.pow` into `**`.
          minify: { compress: false, mangle: true, codegen: true },
        },
      },
    },
  })) as Rolldown.RolldownOutput;
  const files = new Map(
    output.map((part) => [part.fileName, Buffer.from("code" in part ? part.code : part.source)]),
  );
  return { entry: output[0].fileName, files };
}
