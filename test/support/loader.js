// Mocha loads this first. It registers tsx itself, since every thread would inherit a flag.
import { createRequire, register } from "node:module";
import { pathToFileURL } from "node:url";
import * as tsx from "tsx/esm/api";

tsx.register();
// Child processes do need it.
process.execArgv.push("--import", import.meta.resolve("tsx"));

// `npm test` builds first, and tests that build: its threads and compilers start without tsx.
if (process.env.npm_lifecycle_event === "test") register("./built.js", import.meta.url);

// Mocha tries `require` before `import`, and awaits what it gives. Compiled for `require`, a test
// would have a second copy of every module.
createRequire(import.meta.url).extensions[".ts"] = (module, file) => {
  module.exports = import(pathToFileURL(file).href);
};
