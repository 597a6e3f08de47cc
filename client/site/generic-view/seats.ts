// Which parts of a view stand for seats. The game declares it: data does not say what it means.
import type { GameInfo } from "../../../schema/api.ts";

export type Declared = Pick<GameInfo, "bySeat" | "seatFields">;

/** Where some data stands in a view, such as `["shared", "trick", 0]`. */
export type Path = readonly (string | number)[];

export interface Seating extends Declared {
  seats: readonly { name: string }[];
}

function isAmong(patterns: readonly string[], path: Path): boolean {
  return patterns.some((pattern) => {
    const parts = pattern.split(".");
    return (
      parts.length === path.length &&
      parts.every((part, i) => part === "*" || part === `${path[i]}`)
    );
  });
}

export function isBySeat({ bySeat, seats }: Seating, path: Path, data: unknown): boolean {
  if (typeof data !== "object" || data === null || !isAmong(bySeat, path)) return false;
  // A table would leave out an item that is no seat's.
  return Object.keys(data).every((key) => /^\d+$/.test(key) && +key < seats.length);
}

/** A declared list holds seats too. A number that is no seat's, such as -1, stays a number. */
export function isSeat({ seatFields, seats }: Seating, path: Path, data: unknown): data is number {
  if (typeof data !== "number" || !(data in seats)) return false;
  const isItem = typeof path.at(-1) === "number";
  return isAmong(seatFields, path) || (isItem && isAmong(seatFields, path.slice(0, -1)));
}
