import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PAGES = ["README.md", "CHANGELOG.md"].concat(
  readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => join("docs", file)),
);
export const read = (file: string) => readFileSync(join(ROOT, file), "utf8");

/** A block is a whole `file=` of its own, or is `from=` an example. */
export const blocks = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```(?:tsx?|python)(?: (\w+)=(\S+))?.*\n([^]*?)^```$/gm)].map(
    ([, kind, file, code]) => ({ page, kind, file, code }),
  ),
);
