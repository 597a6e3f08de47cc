import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { shellWord } from "./flags.ts";
import { BUILT_IN_NAMES } from "../loader/game-file.ts";
import { PACKAGE_ROOT } from "../package.ts";

const TEMPLATE = join(PACKAGE_ROOT, "template");
const MAX_NAME_LENGTH = 32;

type Versions = Record<string, string>;

/** `kind` is the kind of rules: the template's own, or one of its folders. */
export function scaffold(given: string, kind = "turn"): void {
  const folder = resolve(given);
  if (!existsSync(join(PACKAGE_ROOT, "dist/site"))) {
    throw new Refusal(`Roomwright is not built. Run npm run build in ${PACKAGE_ROOT}`);
  }
  const name = gameName(basename(folder));
  const made = attempt(given, () => claim(folder));
  try {
    attempt(given, () => fill(folder, name, kind));
  } catch (error) {
    const ours = made ? [made] : readdirSync(folder).filter((file) => file !== ".git");
    for (const file of ours) rmSync(resolve(folder, file), { recursive: true, force: true });
    throw error;
  }
  console.log(`Made the game "${name}". Its rules are in game.ts. Next:

  cd ${shellWord(given)}
  npm install
  npm run dev    # play it, with reload on save
  npm test       # types, tests and roomwright check`);
}

function attempt<Value>(folder: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new Refusal(`Cannot make a game in ${folder}: ${messageOf(error)}`);
  }
}

/** Returns the first folder that it had to make. */
function claim(folder: string): string | undefined {
  const made = mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).some((file) => file !== ".git")) throw new Error("it is not empty.");
  return made;
}

function gameName(folderName: string): string {
  const plain = folderName.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const name = plain.replace(/[^a-z0-9]+/g, "-").replace(/^[^a-z]+/, "") || "game";
  const taken = ["roomwright", ...BUILT_IN_NAMES];
  return (taken.includes(name) ? `my-${name}` : name).slice(0, MAX_NAME_LENGTH).replace(/-$/, "");
}

function fill(folder: string, name: string, kind: string): void {
  const title = name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
  const sources = kind === "turn" ? [TEMPLATE] : [TEMPLATE, join(TEMPLATE, kind)];
  for (const entry of sources.flatMap((source) => readdirSync(source, { withFileTypes: true }))) {
    if (entry.isDirectory()) continue;
    const file = entry.name;
    const text = readFileSync(join(entry.parentPath, file), "utf8");
    // npm leaves a file named .gitignore out of a package, so neither of the two has its dot here.
    const target = file.endsWith("ignore") ? `.${file}` : file;
    writeFileSync(
      join(folder, target),
      text.replaceAll("my-game", name).replaceAll("My game", title),
    );
  }
  const own = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")) as {
    devDependencies: Versions;
  };
  const manifest = {
    name,
    private: true,
    type: "module",
    scripts: {
      dev: "roomwright serve --dev --game game.ts",
      start: "roomwright serve --game game.ts",
      build: "roomwright build game.ts --out build",
      check: "roomwright check game.ts",
      test: "tsc && tsx --test *.test.ts && roomwright check game.ts",
    },
    dependencies: { roomwright: `file:vendor/${pack(join(folder, "vendor"))}` },
    devDependencies: {
      "@types/node": own.devDependencies["@types/node"],
      tsx: own.devDependencies.tsx,
      typescript: own.devDependencies.typescript,
    },
  };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Packs this very copy of Roomwright, and returns the tarball's name. */
function pack(folder: string): string {
  mkdirSync(folder);
  // The folder goes in a variable, which no shell has to quote.
  const env = { ...process.env, npm_config_pack_destination: folder };
  execSync("npm pack --loglevel error", { cwd: PACKAGE_ROOT, env, stdio: "pipe" });
  return readdirSync(folder)[0];
}
