import { pino, destination, type Logger } from "pino";

export type { Logger };

/** JSON lines on standard error, which leaves standard output to what commands print. */
export function createLog(level = "info"): Logger {
  return pino({ level, base: { pid: process.pid } }, destination({ fd: 2, sync: true }));
}
