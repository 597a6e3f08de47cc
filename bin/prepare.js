// npm runs this after installing a checkout and before packing one: both, for a git URL.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const FOLDERS = "games rules match bots schema rooms store server tools client loadtest".split(" ");
const SETTINGS = ["package.json", "tsconfig.json", "tsconfig.build.json", "vite.config.ts"];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isBuilt() {
  // The benchmarks compile helpers of the tests into it, which neither tests nor a package may get.
  if (existsSync("dist/loadtest/bench")) return false;
  const builtAt = Math.min(changedAt("dist/server/main.js"), changedAt("dist/builds"));
  const within = (folder) => readdirSync(folder, { recursive: true }).map((f) => join(folder, f));
  const sources = [...SETTINGS, ...FOLDERS, ...FOLDERS.flatMap(within)];
  return sources.every((path) => changedAt(path) < builtAt);
}

// A packed copy has no sources.
if (existsSync("tsconfig.build.json") && !isBuilt()) {
  if (existsSync("node_modules/typescript")) {
    // Standard output is left to `npm pack`, which prints the tarball's name there.
    const { status } = spawnSync("npm run build", { shell: true, stdio: ["ignore", 2, 2] });
    process.exitCode = status ?? 1;
  } else {
    console.error("roomwright: not built, since the development dependencies are absent");
  }
}
