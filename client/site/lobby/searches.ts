import type { MatchSummary } from "../../../schema/api.ts";
import { api } from "../data/api.ts";
import { storedCell } from "../data/cell.ts";
import { identity } from "../identity/identity.ts";

/** A lobby in which this browser has waited for a quick match, and what it had asked for. */
interface Search {
  wish: string;
  id: string;
}

const MAX_KEPT = 20;

const searches = storedCell("searches", (stored) =>
  Array.isArray(stored) ? (stored as Search[]).filter((each) => typeof each?.id === "string") : [],
);

export function isSearch(id: string): boolean {
  return searches.get().some((search) => search.id === id);
}

export function keepSearch(wish: string, id: string): void {
  const others = searches.get().filter((search) => search.wish !== wish);
  searches.set([...others, { wish, id }].slice(-MAX_KEPT));
}

export function moveSearch(from: string, to: string): void {
  searches.set(searches.get().map((each) => (each.id === from ? { ...each, id: to } : each)));
}

/** The lobby of the last such search, if this player still sits there alone. */
export async function pendingSearch(wish: string): Promise<string | undefined> {
  const id = searches.get().find((search) => search.wish === wish)?.id;
  const summary = id && (await api<MatchSummary>(`matches/${id}`).catch(() => undefined));
  if (!summary || summary.phase !== "lobby" || summary.seats.length !== 1) return undefined;
  return summary.seats[0].player === identity.get()?.id ? id : undefined;
}
