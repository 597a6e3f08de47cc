import type { Seat } from "../../rules/contract.ts";
import { shortName } from "../../rules/text/short-name.ts";

// The first seven are Okabe and Ito's palette for colour-blind readers.
const COLORS = [
  "#e69f00",
  "#56b4e9",
  "#009e73",
  "#cc79a7",
  "#f0e442",
  "#0072b2",
  "#d55e00",
  "#a995ff",
  "#a3d977",
  "#ff9da7",
  "#c49a6c",
  "#7fe3d6",
];
const SYMBOLS = ["●", "◆", "▲", "■", "★", "✚", "▼", "✖", "◐", "❖", "✿", "☾"];

/** Always show it with the seat's symbol or name: colour alone does not tell players apart. */
export function seatColor(seat: Seat): string {
  return COLORS[seat % COLORS.length];
}

/** No two seats have the same. Past the shapes, it is the seat's number. */
export function seatSymbol(seat: Seat): string {
  return SYMBOLS[seat] ?? String(seat + 1);
}

/** A seat's name for a sentence: at most so many letters, and unable to reorder the words around it. */
export function seatName(
  { seats }: { seats: readonly { name: string }[] },
  seat: Seat,
  letters?: number,
): string {
  return shortName(seats[seat]?.name ?? "", letters);
}

export function prefersReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Whether a key press belongs to a field, a dialog or a shortcut, and so not to the game. */
export function isForThePage(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  if (!(event.target instanceof Element)) return false;
  const presses = event.key === "Enter" || event.key === " ";
  const owners = `input, textarea, select, dialog${presses ? ", button, a, summary" : ""}`;
  return event.target.closest(owners) !== null;
}
