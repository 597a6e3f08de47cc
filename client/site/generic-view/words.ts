// Plain data in words, for a game that has no view to say it better.
import { isRecord, sameData } from "../../../rules/data.ts";
import { shortName } from "../../../rules/text/short-name.ts";
import { seatName } from "../../view/look.ts";
import { capitalized } from "../text/wording.ts";
import { isBySeat, isSeat, type Path, type Seating } from "./seats.ts";

const MAX_CHANGES = 4;
const MAX_VALUE_LENGTH = 40;

export function isPlain(data: unknown): boolean {
  return typeof data !== "object" || data === null;
}

function spaced(key: string): string {
  return key
    .replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replaceAll("_", " ");
}

/** `cardsLeft` reads "Cards left". */
export function keyInWords(key: string): string {
  return capitalized(spaced(key));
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

function isOfAction(key: string): boolean {
  return key === "action" || key === "answer";
}

/** A flow's `{ action, answer }`, `{ answer }` and `{ pass: true }` lose their wrapping. */
export function moveInWords(move: unknown): string {
  if (isRecord(move) && typeof move.action === "string" && Object.keys(move).every(isOfAction)) {
    return [spaced(move.action), ...("answer" in move ? [inWords(move.answer)] : [])].join(": ");
  }
  if (!isRecord(move) || Object.keys(move).length !== 1) return inWords(move);
  if (move.pass === true) return "pass";
  return inWords("answer" in move ? move.answer : move);
}

/** Any value may be a player's own text, and so is cut and isolated as a name is. */
function valueInWords(data: unknown, path: Path, seating: Seating): string {
  const nameOf = (item: unknown, at: Path): string | undefined =>
    isSeat(seating, at, item) ? seatName(seating, item) : undefined;
  const names = Array.isArray(data)
    ? data.map((item, index) => nameOf(item, [...path, index]))
    : [nameOf(data, path)];
  if (names.length > 0 && !names.includes(undefined)) return names.join(", ");
  return shortName(inWords(data) || "none", MAX_VALUE_LENGTH);
}

/** What differs in `shared`, as in "Scores Ann → 4 · Round → 2". Empty if nothing does. */
export function changesInWords(before: unknown, after: unknown, seating: Seating): string {
  function* changes(from: unknown, to: unknown, path: Path, words: string[]): Generator<string> {
    if (sameData(from, to)) return;
    const bySeat = isBySeat(seating, path, from) && isBySeat(seating, path, to);
    const nameOf = (key: string | number): string => {
      if (bySeat) return seatName(seating, +key);
      return typeof key === "number" ? `#${key + 1}` : spaced(key);
    };
    if (Array.isArray(from) && Array.isArray(to) && from.length === to.length) {
      for (const [index, item] of to.entries()) {
        yield* changes(from[index], item, [...path, index], [...words, nameOf(index)]);
      }
    } else if (isRecord(from) && isRecord(to)) {
      for (const key of Object.keys({ ...to, ...from })) {
        yield* changes(from[key], to[key], [...path, key], [...words, nameOf(key)]);
      }
    } else {
      const grew =
        Array.isArray(from) && Array.isArray(to) && sameData(from, to.slice(0, from.length));
      const value = valueInWords(grew ? to.slice(from.length) : to, path, seating);
      yield `${capitalized(words.join(" "))} ${grew ? "+" : "→"} ${value}`;
    }
  }
  const said: string[] = [];
  for (const change of changes(before, after, ["shared"], [])) {
    if (said.length === MAX_CHANGES) return `${said.join(" · ")} · and more`;
    said.push(change);
  }
  return said.join(" · ");
}
