import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: source("client/site"),
  // Every address is relative to the page's <base>, so the site works under any path.
  base: "./",
  resolve: {
    alias: {
      "roomwright/client": source("client/index.ts"),
      "roomwright/pixi": source("client/view/pixi.ts"),
      roomwright: source("rooms/index.ts"),
    },
  },
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  build: {
    outDir: source("dist/site"),
    emptyOutDir: true,
    // The content security policy allows no fonts from `data:` addresses.
    assetsInlineLimit: 0,
    // three.js is one large chunk, which only the games that draw with it load.
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
  },
});
