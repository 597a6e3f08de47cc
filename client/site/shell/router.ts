import { cell } from "../data/cell.ts";
import { brand } from "./brand.ts";

/** The site's root, which ends in a slash. Behind a proxy it has a path of its own. */
export const ROOT = new URL(".", document.baseURI).href;

export interface Route {
  /** The parts of the path below the root. */
  path: string[];
  query: URLSearchParams;
  /** Counts navigations, so that going to the same address again starts the page afresh. */
  visit: number;
}

/** `id` is the second part of the page's path. */
export interface PageProps {
  id: string;
  query: URLSearchParams;
}

let visits = 0;

function currentRoute(): Route {
  const below = location.pathname.slice(new URL(ROOT).pathname.length);
  return {
    path: below.split("/").filter((part) => part !== ""),
    query: new URLSearchParams(location.search),
    visit: visits++,
  };
}

export const route = cell(currentRoute());

/** `path` is relative to the root, like every link on the site. */
export function urlOf(path: string): string {
  return new URL(path, ROOT).href;
}

/** The address of the current page, less its fragment. */
export function pageItself(): string {
  return location.href.split("#")[0];
}

export function navigate(path: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", urlOf(path));
  scrollTo(0, 0);
  route.set(currentRoute());
}

/** Starts the current page afresh, without loading the site again. */
export function revisit(): void {
  route.set(currentRoute());
}

/** From now on, plain links within the site change the page without loading it again. */
export function followLinks(): void {
  // The server's <base> is relative to the first address, and must not move with the next.
  document.querySelector("base")?.setAttribute("href", ROOT);
  addEventListener("popstate", revisit);
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link?.href.startsWith(ROOT) || link.target || link.hasAttribute("download")) return;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.altKey || event.button !== 0) return;
    event.preventDefault();
    // A static host has just this one page.
    const to = brand.standalone ? pageItself() : link.href;
    navigate(to, { replace: to === location.href });
  });
}
