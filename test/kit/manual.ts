import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PAGES = [
  "README",
  "docs/tutorial",
  "docs/writing-a-game",
  "docs/turn-rules",
  "docs/views",
  "docs/testing",
  "docs/flow",
  "docs/bots",
  "docs/local-play",
  "docs/real-time",
  "docs/reference",
  "docs/application",
  "docs/http",
];
export const read = (file: string) => readFileSync(join(ROOT, file), "utf8");

/** A block is a whole `file=` of its own, or is `from=` an example. */
export const blocks = PAGES.flatMap((page) =>
  [...read(`${page}.md`).matchAll(/^```(?:tsx?|python)(?: (\w+)=(\S+))?\n([^]*?)^```$/gm)].map(
    ([, kind, file, code]) => ({ page, kind, file, code }),
  ),
);
