import type { Entry } from "../rules/journal.ts";
import { shown } from "./check/fault.ts";

/** An entry of a journal as a short sentence. */
export function inWords(entry: Entry): string {
  switch (entry.type) {
    case "join":
      return `${entry.name} joins`;
    case "start":
      return "The match starts";
    case "move":
      return `Seat ${entry.seat} plays ${shown(entry.move)}`;
    case "timeout":
      return "The deadline passes";
    case "leave":
      return `Seat ${entry.seat} goes out (${entry.reason})`;
    case "undo":
      if (entry.agree === undefined) return `Seat ${entry.seat} takes a move back, or asks to`;
      return `Seat ${entry.seat} ${entry.agree ? "agrees to" : "declines"} the takeback`;
    case "edit":
      return `Edited: ${entry.changes.map(({ path }) => ["world", ...path].join(".")).join(", ")}`;
    case "halt":
      return `The match is halted (${entry.reason})`;
    case "ticks":
      return `Ticks: ${entry.count}, with ${entry.changes.length} changes of input`;
    default:
      return shown(entry);
  }
}
