import { resolve } from "node:path";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import type { GameInfo } from "../../schema/api.ts";
import { shellWord } from "../../server/cli/flags.ts";
import { writeBuild } from "../../server/loader/build.ts";
import { describe } from "../../server/loader/catalog.ts";
import { openGameFiles } from "../../server/loader/game-file.ts";
import { writeStaticSite } from "./static-site.ts";

interface Flags {
  out?: string;
  static?: boolean;
  site?: string;
}

export async function buildCommand(file: string, flags: Flags): Promise<void> {
  const { out = flags.static ? "static" : "build" } = flags;
  const [{ build, games }] = await openGameFiles([resolve(file)], true);
  // Whatever a server would refuse is refused now, before it is deployed.
  const infos = games.map((game) => describe(game, []));
  const names = infos.map(({ name }) => name).join(", ");
  const unfit = flags.static && whyNotStatic(infos);
  if (unfit) throw new Refusal(`${file}: ${unfit}`);
  try {
    if (flags.static) writeStaticSite(out, build.browser!, infos[0], flags.site);
    else writeBuild(out, build);
  } catch (error) {
    throw new Refusal(`Cannot write the build to ${out}: ${messageOf(error)}. Give --out DIR.`);
  }
  const next = flags.static
    ? `Put the files of ${shellWord(out)} on any static host.`
    : `Serve it: roomwright serve --game ${shellWord(out)}`;
  console.log(`Built ${names} as ${build.id}. ${next}`);
}

function whyNotStatic([game, other]: GameInfo[]): string | undefined {
  if (other)
    return "a static site has one game, and this file exports several. Give it a file of its own.";
  if (!game.publicRules) {
    return "a static site gives the rules to every visitor, and these are private. Say publicRules: true in defineGame().";
  }
  if (game.realTime && game.bots === undefined && game.seats.min > 1) {
    return `a static site has one player in real time, and this game needs ${game.seats.min}. Give it a bot.`;
  }
  return undefined;
}
