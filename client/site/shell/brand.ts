import type { GameInfo } from "../../../schema/api.ts";

function given(name: string): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content;
}

const ownName = given("application-name");

/** What the site's author has chosen. It comes with the page, so that nothing stock shows first. */
export const brand = {
  name: ownName ?? "Roomwright",
  isNamed: ownName !== undefined,
  logo: given("logo"),
  frontGame: given("front-game"),
  /** The one game of a site that has no server. */
  standalone: (JSON.parse(given("standalone") ?? "null") ?? undefined) as GameInfo | undefined,
};
