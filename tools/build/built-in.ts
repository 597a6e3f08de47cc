// The last step of `npm run build`: the built-in games take the same step as any other.
import { writeBuild } from "../../server/loader/build.ts";
import { BUILT_IN_NAMES, builtInFile, builtInFolder } from "../../server/loader/game-file.ts";
import { openGameFiles } from "../../server/loader/game-file.ts";

for (const { build, games } of await openGameFiles(BUILT_IN_NAMES.map(builtInFile), true)) {
  writeBuild(builtInFolder(games[0].name), build);
}
