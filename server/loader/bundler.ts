// The process that bundles one game file, with its views, and sends the result to its parent.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { build, type Plugin, type Rolldown } from "vite";
import { messageOf } from "../../rules/text/refusal.ts";
import { BOOT_VARIABLE } from "../dev/reload.ts";
import type { Bundle, BundlerReply } from "./game-bundle.ts";
import { siblingModule, entryPoints, LENT_PACKAGES } from "../package.ts";

const ENTRY = "virtual:games";

/** Resolves imports as the server's module hooks do. */
function gamePlugin(file: string): Plugin {
  const entries = entryPoints("browser");
  const game = fileURLToPath(siblingModule("../../rooms/game", import.meta.url));
  return {
    name: "roomwright",
    enforce: "pre",
    async resolveId(id, importer) {
      if (id === ENTRY) return `\0${ENTRY}`;
      if (Object.hasOwn(entries, id)) return fileURLToPath(entries[id]);
      // `roomwright/pixi` must draw with the game's own copy.
      if (/^pixi\.js(\/|$)/.test(id)) return this.resolve(id, file);
      if (!LENT_PACKAGES.includes(id)) return undefined;
      return (await this.resolve(id, importer)) ?? this.resolve(id, game);
    },
    load(id) {
      if (id !== `\0${ENTRY}`) return undefined;
      return `import * as exported from ${JSON.stringify(file)};
        import { gamesIn } from ${JSON.stringify(game)};
        export default gamesIn(exported);`;
    },
  };
}

async function bundle(file: string): Promise<Bundle> {
  const { output } = (await build({
    root: dirname(file),
    base: "./",
    configFile: false,
    envDir: false,
    publicDir: false,
    logLevel: "silent",
    plugins: [gamePlugin(file)],
    build: {
      write: false,
      assetsDir: "games",
      // The content security policy allows only pictures from `data:` addresses.
      assetsInlineLimit: 0,
      sourcemap: BOOT_VARIABLE in process.env,
      reportCompressedSize: false,
      rolldownOptions: { input: { games: ENTRY }, preserveEntrySignatures: "strict" },
    },
  })) as Rolldown.RolldownOutput;
  const files = new Map(
    output.map((part) => [part.fileName, Buffer.from("code" in part ? part.code : part.source)]),
  );
  return { entry: output[0].fileName, files };
}

const reply: BundlerReply = await bundle(process.argv[2]).catch((error: unknown) => ({
  fault: stripVTControlCharacters(messageOf(error))
    .replace(/^Build failed with \d+ errors?:\s*/, "")
    .replace(/\n\s+at .*/g, "")
    .trimEnd(),
}));
process.once("disconnect", () => process.exit());
process.send!(reply);
