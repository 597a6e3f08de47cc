import type { Request } from "express";
import { shortName } from "../../rules/text/short-name.ts";
import type { MatchSummary } from "../../schema/api.ts";
import { within } from "../within.ts";
import type { Catalog } from "../loader/catalog.ts";
import type { Records } from "../../store/store.ts";

/** What a chat program shows of a link. Such programs run no script, so the server must say it. */
export interface Preview {
  title: string;
  description: string;
}

export type Previewer = (request: Request) => Promise<Preview | undefined>;

/** A page is served without its preview rather than wait for a store that is in trouble. */
const PATIENCE_MS = 250;
const MAX_NAMES = 4;

/** `login` rejects for a request that may not read of matches. */
export function linkPreviews(
  catalog: Catalog,
  records: Pick<Records, "summary">,
  login?: (request: Request) => Promise<unknown>,
): Previewer {
  async function summaryOf(match: string, request: Request): Promise<MatchSummary | undefined> {
    await login?.(request);
    return records.summary(match);
  }
  return async (request) => {
    const { game, match } = request.params as { game?: string; match?: string };
    const summary =
      match === undefined
        ? undefined
        : await within(PATIENCE_MS, summaryOf(match, request)).catch(() => undefined);
    const info = catalog.get(summary?.game ?? game ?? "")?.info;
    if (!info) return undefined;
    const title = summary ? titleOf(summary, info.title) : info.title;
    return { title, description: info.description };
  };
}

function titleOf({ phase, seats }: MatchSummary, game: string): string {
  const verb = { lobby: "Play", playing: "Watch", over: "Replay" }[phase];
  const names = seats.slice(0, MAX_NAMES).map(({ name }) => shortName(name, Infinity));
  if (seats.length > MAX_NAMES) names.push("others");
  const company = new Intl.ListFormat("en-GB").format(names);
  return `${verb} ${game}${company && ` with ${company}`}`;
}

/** Text for an element or a quoted attribute. */
export function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The preview as Open Graph tags. */
export function previewTags({ title, description }: Preview): string {
  return Object.entries({ title, description })
    .map(([name, text]) => `<meta property="og:${name}" content="${escaped(text)}" />`)
    .join("");
}
