import type { ShownMatch } from "../../view/match.ts";
import { seatName } from "../../view/look.ts";
import { cell, type Cell } from "../data/cell.ts";
import type { Declared } from "./seats.ts";
import { changesInWords, inWords, keyInWords } from "./words.ts";

const MAX_LINES = 100;

export interface Line {
  key: number;
  text: string;
  /** Its number in a flow's log, if it is from there. */
  number?: number;
  /** Where a replay stood when the line was added. */
  position: number;
}

/**
 * What has happened: a flow's own log, and the events that this page has heard. Rules that log
 * nothing get a line for each change to what everyone sees.
 */
export function followLog(
  match: ShownMatch & { position?: number },
  declared: Declared,
): {
  lines: Cell<Line[]>;
  stop(): void;
} {
  const lines = cell<Line[]>([]);
  let keys = 0;
  let lastNumber = 0;
  let logsItself = false;
  let before = moment();

  function moment(): { shared: unknown; awaited: ShownMatch["awaited"]; position: number } {
    const { view, awaited, position = 0 } = match;
    return { shared: view?.shared, awaited, position };
  }

  function add(text: string, number?: number): void {
    const line = { key: keys++, text, number, position: match.position ?? 0 };
    lines.set([...lines.get().slice(1 - MAX_LINES), line]);
  }

  function update(): void {
    const now = moment();
    const log = match.view?.log ?? [];
    const isInLog = ({ number, text }: Line): boolean =>
      number! < log[0]?.number || log.some((line) => line.number === number && line.text === text);
    // An undo takes lines back, and so does a replay that goes back.
    const stands = (line: Line): boolean =>
      line.number === undefined ? line.position <= now.position : isInLog(line);
    if (!lines.get().every(stands)) {
      lines.set(lines.get().filter(stands));
      lastNumber = lines.get().findLast(({ number }) => number)?.number ?? 0;
    }
    for (const { text, number } of log) if (number > lastNumber) add(text, (lastNumber = number));

    const steps = now.position - before.position;
    logsItself ||= log.length > 0;
    if (!logsItself && steps >= 0 && !match.inputs) {
      const { seats } = match;
      const changed = changesInWords(before.shared, now.shared, { ...declared, seats });
      const movers = before.awaited === "anyone" || steps > 1 ? [] : before.awaited;
      const whose = movers.length === 1 ? `${seatName(match, movers[0])}’s turn: ` : "";
      if (changed) add(whose + changed);
    }
    before = now;
  }

  update();
  const stops = [
    match.onChange(update),
    match.onEvent(({ type, ...details }) =>
      add([keyInWords(type), inWords(details)].filter(Boolean).join(": ")),
    ),
  ];
  return { lines, stop: () => stops.forEach((stop) => stop()) };
}
