import { basename } from "node:path";
import { fileURLToPath } from "node:url";

/** What this needs of a PostCSS rule. */
interface StyleRule {
  selectors: string[];
  parent?: { type: string; name?: string };
  source?: { input: { file?: string } };
}

const SITE = fileURLToPath(new URL("../../client/site/", import.meta.url));
/** The variables, the defaults of plain elements, and the classes that views are offered. */
const OFFERED = ["theme.css", "offered.css"];
const OUTSIDE_VIEWS = ":where(:not([data-view] *))";

/**
 * A step of the site's build, by which no rule of the page matches inside an element that a game
 * draws in. `@scope` says the same, but a browser that lacks it would drop every rule.
 */
export const pageOnly = {
  postcssPlugin: "page-only",
  OnceExit(root: { walkRules(visit: (rule: StyleRule) => void): void }): void {
    root.walkRules((rule) => {
      const file = rule.source?.input.file ?? "";
      if (!file.startsWith(SITE) || OFFERED.includes(basename(file))) return;
      if (rule.parent?.name === "keyframes") return;
      // A pseudo-element has to stay last.
      rule.selectors = rule.selectors.map((each) =>
        each.replace(/(::[\w-]+)?$/, `${OUTSIDE_VIEWS}$1`),
      );
    });
  },
};
