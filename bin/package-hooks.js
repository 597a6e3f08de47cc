// Node's module hooks for game files. They may run in a thread of their own, so this is plain
// JavaScript.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { withLoopChecks } from "./loop-checks.js";

/** @type {{ entries: Record<string, string>, lent: string[], loader: string }} */
let host;
/** The URLs of game files, and of the files that they import by a path. */
const gameCode = new Set();

export function initialize(data) {
  host = data;
}

/** For `module.register`. */
export function resolve(specifier, context, next) {
  return next(entryOf(specifier), context)
    .catch((error) => next(specifier, lending(specifier, context, error)))
    .then((resolved) => noted(specifier, context, asModule(resolved)));
}

/** For `module.registerHooks`. */
export function resolveAtOnce(specifier, context, next) {
  try {
    return noted(specifier, context, asModule(next(entryOf(specifier), context)));
  } catch (error) {
    return asModule(next(specifier, lending(specifier, context, error)));
  }
}

/** For both. It runs before the compiler's hook, which was registered later. */
export function load(url, context, next) {
  if (!gameCode.has(url) || context.format !== "module") return next(url, context);
  const path = fileURLToPath(url);
  const source = withLoopChecks(readFileSync(path, "utf8"), path);
  return { format: "module", source, shortCircuit: true };
}

function noted(specifier, { parentURL }, resolved) {
  const isWanted = parentURL === host.loader || gameCode.has(parentURL);
  const isOurs = Object.values(host.entries).includes(resolved.url);
  if (isWanted && !isOurs && /^(\.|file:)/.test(specifier)) gameCode.add(resolved.url);
  return resolved;
}

/** A game gets the copy of Roomwright that runs it, whether or not it has one of its own. */
function entryOf(specifier) {
  return Object.hasOwn(host.entries, specifier) ? host.entries[specifier] : specifier;
}

function lending(specifier, context, error) {
  if (!host.lent.includes(specifier)) throw error;
  return { ...context, parentURL: import.meta.url };
}

/** Also where no package.json says so: as CommonJS, a game would load a second Roomwright. */
function asModule(resolved) {
  // A tsx that started the process has already marked the URL of what it took for CommonJS.
  const [url] = resolved.url.split(/(?:\?|%3F)tsx-commonjs/);
  const isTypeScript = /\.tsx?$/.test(url) && !url.includes("/node_modules/");
  return isTypeScript ? { ...resolved, url, format: "module" } : resolved;
}
