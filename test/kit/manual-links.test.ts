import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PAGES, read, ROOT } from "./manual.ts";

const prose = (page: string) => read(page).replace(/^```[^]*?^```$/gm, "");

/** As GitHub names them. */
const anchors = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const links = PAGES.flatMap((page) =>
  [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    file: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

describe("the manual's links", () => {
  it("lead to files and headings that exist", () => {
    const broken = links.filter(
      ({ file, anchor }) =>
        !existsSync(join(ROOT, file)) || (anchor && !anchors(file).includes(anchor)),
    );
    assert.deepEqual(broken, []);
  });

  it("lead from the README to every page", () => {
    const linked = links.filter(({ page }) => page === "README.md").map(({ file }) => file);
    const missed = PAGES.filter((page) => !linked.includes(page));
    assert.deepEqual(missed, ["README.md"]);
  });
});
