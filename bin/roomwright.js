#!/usr/bin/env node
import { createRequire } from "node:module";

// Players wait for a restart, which is mostly the loading of modules. `require` does that a quarter
// faster than `import`, which then finds them loaded.
if (process.argv[2] === "serve" && process.features.require_module) {
  const require = createRequire(import.meta.url);
  require("../dist/server/cli/serve.js");
}
await import("../dist/server/main.js");
