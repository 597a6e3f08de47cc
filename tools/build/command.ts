import { resolve } from "node:path";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { shellWord } from "../../server/cli/flags.ts";
import { writeBuild } from "../../server/loader/build.ts";
import { describe } from "../../server/loader/catalog.ts";
import { openGameFiles } from "../../server/loader/game-file.ts";

export async function buildCommand(file: string, { out }: { out: string }): Promise<void> {
  const [{ build, games }] = await openGameFiles([resolve(file)], true);
  // Whatever a server would refuse is refused now, before it is deployed.
  const names = games.map((game) => describe(game, []).name).join(", ");
  try {
    writeBuild(out, build);
  } catch (error) {
    throw new Refusal(`Cannot write the build to ${out}: ${messageOf(error)}. Give --out DIR.`);
  }
  console.log(`Built ${names} as ${build.id}. Serve it: roomwright serve --game ${shellWord(out)}`);
}
