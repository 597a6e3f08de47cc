// Node's module hooks for game files. They may run in a thread of their own, so this is plain
// JavaScript.

/** @type {{ entries: Record<string, string>, lent: string[] }} */
let host;

export function initialize(data) {
  host = data;
}

/** For `module.register`. */
export function resolve(specifier, context, next) {
  return next(entryOf(specifier), context)
    .catch((error) => next(specifier, lending(specifier, context, error)))
    .then(asModule);
}

/** For `module.registerHooks`. */
export function resolveAtOnce(specifier, context, next) {
  try {
    return asModule(next(entryOf(specifier), context));
  } catch (error) {
    return asModule(next(specifier, lending(specifier, context, error)));
  }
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
