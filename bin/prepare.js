// npm runs this after installing a checkout or a git URL, and before packing.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const has = (path) => existsSync(new URL(`../${path}`, import.meta.url));

// A packed copy has no sources. `roomwright new` packs the build that is running it.
if (has("tsconfig.build.json") && !process.env.ROOMWRIGHT_IS_BUILT) {
  if (has("node_modules/typescript")) {
    // Standard output is left to `npm pack`, which prints the tarball's name there.
    const { status } = spawnSync("npm run build", { shell: true, stdio: ["ignore", 2, 2] });
    process.exitCode = status ?? 1;
  } else {
    console.error("roomwright: not built, since the development dependencies are absent");
  }
}
