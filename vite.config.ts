import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  root: fileURLToPath(new URL("client/site", import.meta.url)),
  // Every address is relative to the page's <base>, so the site works under any path.
  base: "./",
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  build: {
    outDir: fileURLToPath(new URL("dist/site", import.meta.url)),
    emptyOutDir: true,
    // The content security policy allows no fonts from `data:` addresses.
    assetsInlineLimit: 0,
    // three.js is one large chunk, which only the games that draw with it load.
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
  },
});
