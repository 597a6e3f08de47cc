// Node's module hooks for game files. They run in a thread of their own, so this is plain JavaScript.

/** @type {{ entries: Record<string, string>, lent: string[] }} */
let host;

export function initialize(data) {
  host = data;
}

export async function resolve(specifier, context, next) {
  // A game gets the copy of Roomwright that runs it, whether or not it has one of its own.
  const entry = Object.hasOwn(host.entries, specifier) ? host.entries[specifier] : undefined;
  let resolved;
  try {
    resolved = await next(entry ?? specifier, context);
  } catch (error) {
    if (!host.lent.includes(specifier)) throw error;
    resolved = await next(specifier, { ...context, parentURL: import.meta.url });
  }
  // Also where no package.json says so: as CommonJS, a game would load a second Roomwright.
  // A tsx that started the process has already marked the URL of what it took for CommonJS.
  const [url] = resolved.url.split(/(?:\?|%3F)tsx-commonjs/);
  const isTypeScript = /\.tsx?$/.test(url) && !url.includes("/node_modules/");
  return isTypeScript ? { ...resolved, url, format: "module" } : resolved;
}
