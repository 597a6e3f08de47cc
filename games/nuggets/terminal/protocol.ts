// The classic protocol: one ASCII message in each UDP datagram. Existing clients fix these bytes.

import type { Seat } from "roomwright";
import { NOWHERE, ROCK, UNKNOWN, type Cell, type Grid } from "../rules/grid.ts";
import { GAME_IS_FULL, KEYS } from "../rules/rules.ts";
import { UNKNOWN_KEYSTROKE } from "../rules/status.ts";
import { letterOf } from "../rules/world.ts";

export type Key = (typeof KEYS)[number];

type Request =
  | { type: "play"; name: string }
  | { type: "spectate" }
  | { type: "key"; key: Key }
  | { type: "error"; text: string };

export type Reply =
  | { type: "ok"; letter: string }
  | { type: "grid"; rows: number; cols: number }
  | { type: "gold"; collected: number; purse: number; unclaimed: number }
  | { type: "display"; lines: string[] }
  | { type: "error" | "quit"; text: string };

/** What one Ethernet frame carries. */
const MAX_REQUEST_BYTES = 1472;
const MAX_NAME_LENGTH = 50;
const NEWLINE = 10;

export const QUIT = {
  full: `QUIT ${GAME_IS_FULL}`,
  nameless: "QUIT Sorry - you must provide player's name.",
  played: "QUIT Thanks for playing!",
  watched: "QUIT Thanks for watching!",
  replaced: "QUIT You have been replaced by a new spectator.",
  stopped: "QUIT The server has stopped.",
  failed: "QUIT The server could not keep you in the match.",
} as const;

/** Printable ASCII, with `_` for each other character. */
function ascii(text: string): string {
  return text.replace(/[^ -~]/gu, "_");
}

function classicName(name: string): string {
  return ascii(name.trim()).slice(0, MAX_NAME_LENGTH).trimEnd();
}

/** An error's text never repeats the datagram. A `play` has an empty name if none was given. */
export function parseRequest(datagram: Buffer): Request {
  if (datagram.length > MAX_REQUEST_BYTES) return { type: "error", text: "message too long" };
  const message = datagram.toString("utf8");
  if (message === "SPECTATE") return { type: "spectate" };
  if (/^PLAY( |$)/.test(message)) return { type: "play", name: classicName(message.slice(5)) };
  if (!message.startsWith("KEY ")) return { type: "error", text: "malformed message" };
  const key = KEYS.find((known) => known === message.slice(4));
  return key ? { type: "key", key } : { type: "error", text: UNKNOWN_KEYSTROKE };
}

/** Undefined for what is not a message. Nothing in the result can command a terminal. */
export function parseReply(datagram: Buffer): Reply | undefined {
  const lines = datagram.toString("utf8").replace(/\n$/, "").split("\n").map(ascii);
  const [first] = lines;
  const numbers = first.split(" ").slice(1).map(Number);
  if (/^OK [A-Z]$/.test(first)) return { type: "ok", letter: first[3] };
  if (/^GRID( \d{1,5}){2}$/.test(first))
    return { type: "grid", rows: numbers[0], cols: numbers[1] };
  if (/^GOLD( \d{1,9}){3}$/.test(first)) {
    return { type: "gold", collected: numbers[0], purse: numbers[1], unclaimed: numbers[2] };
  }
  if (first === "DISPLAY") return { type: "display", lines: lines.slice(1) };
  if (/^ERROR( |$)/.test(first)) return { type: "error", text: first.slice(6) };
  if (/^QUIT( |$)/.test(first)) return { type: "quit", text: lines.join("\n").slice(5) };
  return undefined;
}

/** `places` is by seat, and the viewer's own is drawn as `@`. */
export function displayOf(
  chart: Grid,
  gold: Iterable<Cell>,
  places: Iterable<Cell>,
  viewer: Seat | undefined,
): Buffer {
  const { rows, cols, cells } = chart;
  const header = "DISPLAY\n";
  const message = Buffer.alloc(header.length + rows * (cols + 1), NEWLINE);
  message.write(header);
  const offsetOf = (cell: Cell): number => header.length + cell + Math.floor(cell / cols);
  for (let cell = 0; cell < cells.length; cell++) {
    message[offsetOf(cell)] = cells[cell] === UNKNOWN ? ROCK : cells[cell];
  }
  for (const cell of gold) message.write("*", offsetOf(cell));
  for (const [seat, cell] of [...places].entries()) {
    if (cell !== NOWHERE) message.write(seat === viewer ? "@" : letterOf(seat), offsetOf(cell));
  }
  return message;
}

/** Both lists are by seat. */
export function scoreboardOf(purses: Iterable<number>, names: readonly string[]): string {
  const rows = [...purses].map(
    (purse, seat) =>
      `${letterOf(seat)} ${String(purse).padStart(10)} ${classicName(names[seat])}\n`,
  );
  return `GAME OVER:\n${rows.join("")}`;
}
