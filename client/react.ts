import { useSyncExternalStore } from "react";
import type { MoveOf, Rules } from "../rules/contract.ts";
import type { LiveMatch } from "./net/live-match.ts";

export { pieceRef, Pieces } from "./react-pieces.ts";

/** What is called, or is protected, and so stays with the match itself. */
const LEFT_OUT = ["hosting", "inputs", "line", "envelope", "changes"] as const;

type Facts<Match> = {
  readonly [
    Key in keyof Match as Match[Key] extends (...parts: never[]) => unknown ? never : Key
  ]: Match[Key];
};

/** All the facts of a match at one moment, as plain data, with its legal moves. */
export type MatchSnapshot<R extends Rules = Rules> = Omit<
  Facts<LiveMatch<R>>,
  (typeof LEFT_OUT)[number]
> & { readonly moves: readonly MoveOf<R>[] };

interface Source {
  subscribe(changed: () => void): () => void;
  read(): Record<string, unknown> | undefined;
}

const NO_MATCH: Source = { subscribe: () => () => {}, read: () => undefined };
const sources = new WeakMap<object, Source>();

/**
 * Renders the component again whenever anything about the match changes. A field whose contents
 * are unchanged stays the same object, so `memo` and dependency lists can rely on it.
 */
export function useMatch<R extends Rules>(match: LiveMatch<R>): MatchSnapshot<R>;
export function useMatch<R extends Rules>(
  match: LiveMatch<R> | undefined,
): MatchSnapshot<R> | undefined;
export function useMatch(match: LiveMatch | undefined): unknown {
  if (match && !sources.has(match)) sources.set(match, sourceOf(match));
  const { subscribe, read } = match ? sources.get(match)! : NO_MATCH;
  return useSyncExternalStore(subscribe, read, read);
}

/** The order of keys counts, since a component may draw them in that order. */
function looksSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Map || a instanceof Set) return looksSame([...a], [...(b as typeof a)]);
  if (a instanceof Date) return Number(a) === Number(b);
  const [before, after] = [Object.entries(a), Object.entries(b)];
  return (
    before.length === after.length &&
    before.every(([key, value], i) => key === after[i][0] && looksSame(value, after[i][1]))
  );
}

/** The names of the getters that it has from its class, and from those above that. */
function gettersOf(instance: object): string[] {
  const parent = Object.getPrototypeOf(instance) as object;
  if (parent === Object.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(parent))
    .filter(([, { get }]) => get !== undefined)
    .map(([name]) => name);
  return [...own, ...gettersOf(parent)];
}

function sourceOf(match: LiveMatch): Source {
  const getters = gettersOf(match);
  let snapshot: Record<string, unknown> = {};
  let stale = true;
  // For as long as the match lives, so that no change is missed between rendering and subscribing.
  match.onChange(() => (stale = true));

  function take(): Record<string, unknown> {
    const facts = [...Object.keys(match), ...getters]
      .filter((name) => !(LEFT_OUT as readonly string[]).includes(name))
      .map((name): [string, unknown] => [name, match[name as keyof LiveMatch]]);
    const next = { ...snapshot };
    let changed = false;
    for (const [name, value] of [...facts, ["moves", match.moves()] as const]) {
      if (name in snapshot && looksSame(snapshot[name], value)) continue;
      // The one fact that the match goes on changing in place.
      next[name] = name === "witness" ? structuredClone(value) : value;
      changed = true;
    }
    return changed ? next : snapshot;
  }

  return {
    subscribe: (changed) => match.onChange(changed),
    read() {
      if (stale) snapshot = take();
      stale = false;
      return snapshot;
    },
  };
}
