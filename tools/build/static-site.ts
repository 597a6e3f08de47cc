// A game as plain files: the site, the build's browser part, and a page that knows no server.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { branded } from "../../server/http/site.ts";
import { siteOf } from "../../server/http/site-settings.ts";
import type { BrowserPart } from "../../server/loader/build.ts";
import type { GameInfo } from "../../schema/api.ts";

const PAGE = "index.html";
const MARK = '<meta name="standalone"';

/** Replaces the static site that the folder holds. Throws if it holds anything else. */
export function writeStaticSite(
  folder: string,
  part: BrowserPart,
  game: GameInfo,
  from?: string,
): void {
  const site = siteOf({ folder: from })!;
  if (!existsSync(join(site.folder, PAGE)))
    throw new Error("the site is not built (npm run build)");
  mkdirSync(folder, { recursive: true });
  const page = join(folder, PAGE);
  const isOurs = existsSync(page) && readFileSync(page, "utf8").includes(MARK);
  const own = isOurs ? [...readdirSync(site.folder), "games"] : [];
  const foreign = readdirSync(folder).find((name) => !own.includes(name) && name[0] !== ".");
  if (foreign) throw new Error(`it holds ${foreign}, which is no part of a static site`);
  for (const name of own) rmSync(join(folder, name), { recursive: true, force: true });

  cpSync(site.folder, folder, { recursive: true });
  for (const [name, content] of part.files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const standalone = { ...game, module: part.entry };
  const html = branded(
    readFileSync(page, "utf8"),
    { ...site, name: game.title, frontGame: game.name },
    standalone,
  );
  // With no base, every address follows the page's own, wherever a host puts it.
  writeFileSync(page, html.replace(/\s*<base [^>]*>/, ""));
}
