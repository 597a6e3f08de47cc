import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { pageOnly } from "./tools/build/page-styles.ts";
import { LENT } from "./server/loader/build.ts";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** What the browser parts of builds import from the site, under names that never change. */
const lent = {
  [LENT.roomwright]: source("rooms/index.ts"),
  [LENT["roomwright/client"]]: source("client/index.ts"),
  [LENT.zod]: "zod",
  [LENT["@colyseus/schema"]]: "@colyseus/schema",
};

/** The worker of local play. It is built with the site, since it must share what the site lends. */
const unhashed = { ...lent, "bots.js": source("client/site/local/worker.ts") };

export default defineConfig({
  root: source("client/site"),
  // Every address is relative to the page's <base>, so the site works under any path.
  base: "./",
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  css: { postcss: { plugins: [pageOnly] } },
  build: {
    outDir: source("dist/site"),
    emptyOutDir: true,
    // A font's subsets are fetched only where a page needs them.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: {
      input: { index: source("client/site/index.html"), ...unhashed },
      preserveEntrySignatures: "exports-only",
      output: {
        entryFileNames: ({ name }) => (name in unhashed ? name : "assets/[name]-[hash].js"),
      },
    },
  },
});
