// Plain data in words, for a game that has no view to say it better.
import { isRecord, sameData } from "../../../rules/data.ts";
import { verbatim } from "../../view/names.ts";
import { capitalized } from "../text/wording.ts";

const MAX_CHANGES = 4;
const MAX_VALUE_LENGTH = 40;

/** Data does not say what it means, so these go by the names that games usually give. */
const HOLDS_A_SEAT = /^(seat|player|leader|dealer|bidder|owner|winner)$/;
const LISTS_BY_SEAT =
  /^(seats|players|scores|points|wins|lives|coins|chips|hands|held|taken|bids)$/;

export function isPlain(data: unknown): boolean {
  return typeof data !== "object" || data === null;
}

export function isSeat(key: string, value: unknown, seats: number): value is number {
  return HOLDS_A_SEAT.test(key) && Number.isInteger(value) && +value! >= 0 && +value! < seats;
}

export function isBySeat(key: string, value: unknown, seats: number): value is unknown[] {
  return LISTS_BY_SEAT.test(key) && Array.isArray(value) && value.length === seats;
}

/** `cardsLeft` reads "Cards left". */
export function keyInWords(key: string): string {
  const spaced = key.replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (letter) => ` ${letter.toLowerCase()}`);
  return capitalized(spaced.replaceAll("_", " "));
}

/** `{ from: { x: 1, y: 2 } }` reads "from (x 1, y 2)". */
export function inWords(data: unknown, nested = false): string {
  if (typeof data === "boolean") return data ? "yes" : "no";
  if (data === undefined || data === null) return "none";
  if (isPlain(data)) return typeof data === "string" ? data : JSON.stringify(data);
  const parts = Array.isArray(data)
    ? data.map((item) => inWords(item, true))
    : Object.entries(data).map(([key, value]) => `${key} ${inWords(value, true)}`);
  return nested ? `(${parts.join(", ")})` : parts.join(", ");
}

/** A flow's `{ answer }` and `{ pass: true }` lose their wrapping. */
export function moveInWords(move: unknown): string {
  if (!isRecord(move) || Object.keys(move).length !== 1) return inWords(move);
  if (move.pass === true) return "pass";
  return inWords("answer" in move ? move.answer : move);
}

function* changes(from: unknown, to: unknown, path: string[], seats: number): Generator<string> {
  if (sameData(from, to)) return;
  const name = path.at(-1) ?? "";
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length) {
    const bySeat = isBySeat(name, to, seats);
    for (const [index, item] of to.entries()) {
      yield* changes(from[index], item, [...path, bySeat ? `@${index}` : `#${index + 1}`], seats);
    }
  } else if (isRecord(from) && isRecord(to)) {
    for (const key of Object.keys({ ...to, ...from })) {
      yield* changes(from[key], to[key], [...path, verbatim(key)], seats);
    }
  } else {
    const grew =
      Array.isArray(from) && Array.isArray(to) && sameData(from, to.slice(0, from.length));
    const words = isSeat(name, to, seats)
      ? `@${to}`
      : verbatim(inWords(grew ? to.slice(from.length) : to));
    const short = words.length > MAX_VALUE_LENGTH ? `${words.slice(0, MAX_VALUE_LENGTH)}…` : words;
    yield `${keyInWords(path.join(" "))} ${grew ? "+" : "→"} ${short || "none"}`;
  }
}

/** What differs, as in "Scores @1 → 4 · Round → 2". Empty if nothing does. */
export function changesInWords(from: unknown, to: unknown, seats: number): string {
  const said: string[] = [];
  for (const change of changes(from, to, [], seats)) {
    if (said.length === MAX_CHANGES) return `${said.join(" · ")} · and more`;
    said.push(change);
  }
  return said.join(" · ");
}
