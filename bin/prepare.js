// npm runs this after installing a checkout or a git URL, and before packing.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const has = (path) => existsSync(new URL(`../${path}`, import.meta.url));

// A packed copy has no sources. `roomwright new` packs the build that is running it.
if (has("tsconfig.build.json") && !process.env.ROOMWRIGHT_IS_BUILT) {
  if (has("node_modules/typescript")) execSync("npm run build", { stdio: ["ignore", 2, 2] });
  else console.error("roomwright: not built, since the development dependencies are absent");
}
