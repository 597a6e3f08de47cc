import { pino, destination, type Logger } from "pino";

export type { Logger };

const UNWRITTEN_BYTES = 1024 * 1024;

/** JSON lines on standard error, which leaves standard output to what commands print. */
export function createLog(level = "info"): Logger {
  const lines = destination({ fd: 2, sync: true, maxLength: UNWRITTEN_BYTES });
  // A log on a full disk must not end the matches.
  lines.on("error", () => {});
  return pino({ level, base: { pid: process.pid } }, lines);
}
