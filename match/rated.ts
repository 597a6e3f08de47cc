// Which matches of a game are rated, and for which of its ratings.
import type { Rules } from "../rules/contract.ts";
import { sameData } from "../rules/data.ts";
import { expectKeys } from "../rules/mistakes.ts";

/** The kind of a match that none of a game's own kinds takes. */
const STANDARD = "standard";
const MAX_KINDS = 20;
const KIND = /^\p{L}[\p{L}\p{N} +-]{0,31}$/u;

// Taken from a method, so that its parameter is bivariant like those of a game's other functions.
type Test<Options> = { of(options: Options): boolean }["of"];

export interface Rated<Options = unknown> {
  /** These may have any value. A match with any other option changed is unrated. */
  options: readonly string[];
  /** Each has a rating and a board of its own. A match is of the first that takes its options. */
  kinds?: Record<string, Test<Options>>;
}

export function defaultsOf(rules: Rules): object {
  return (rules.options?.safeParse({}).data ?? {}) as object;
}

export function expectRated(rated: Rated, defaults: object): void {
  const { options, kinds = {} } = rated;
  expectKeys("its rated", rated, ["options", "kinds"]);
  if (!Array.isArray(options)) throw new TypeError("its rated.options must be a list of names");
  const unknown = options.find((name: string) => !Object.hasOwn(defaults, name)) as
    | string
    | undefined;
  if (unknown !== undefined)
    throw new TypeError(`its rated.options names "${unknown}", which is no option`);
  const entries = Object.entries(kinds);
  if (
    entries.length > MAX_KINDS ||
    entries.some(([name, takes]) => !KIND.test(name) || typeof takes !== "function")
  ) {
    throw new TypeError(
      `its rated.kinds must be up to ${MAX_KINDS} functions, named by up to 32 letters, digits and spaces`,
    );
  }
}

function kindOf(rated: Rated | undefined, options: unknown): string {
  return Object.entries(rated?.kinds ?? {}).find(([, takes]) => takes(options))?.[0] ?? STANDARD;
}

/** The names of a game's ratings. That of its default options comes first. */
export function kindsOf(rated: Rated | undefined, defaults: unknown): string[] {
  return [...new Set([kindOf(rated, defaults), ...Object.keys(rated?.kinds ?? {})])];
}

/** Undefined if these options are unrated. The kind of the default options goes unnamed. */
export function ratingFor(
  rated: Rated | undefined,
  chosen: object,
  defaults: object,
): { kind?: string } | undefined {
  const fixed = (options: object): object =>
    Object.fromEntries(Object.entries(options).filter(([name]) => !rated?.options.includes(name)));
  if (!sameData(fixed(chosen), fixed(defaults))) return undefined;
  const kind = kindOf(rated, chosen);
  if (!kindsOf(rated, defaults).includes(kind)) return undefined;
  return kind === kindOf(rated, defaults) ? {} : { kind };
}
