import { pino, destination, stdSerializers, type Logger } from "pino";
import { withAuthorsLines } from "./loader/evaluate.ts";

export type { Logger };

const UNWRITTEN_BYTES = 1024 * 1024;

/** JSON lines on standard error, which leaves standard output to what commands print. */
export function createLog(level = "info"): Logger {
  const lines = destination({ fd: 2, sync: true, maxLength: UNWRITTEN_BYTES });
  // A log on a full disk must not end the matches.
  lines.on("error", () => {});
  return pino({ level, base: { pid: process.pid }, serializers: { err: loggedError } }, lines);
}

function loggedError(error: Error): unknown {
  const logged = stdSerializers.err(error);
  if (typeof logged?.stack === "string") logged.stack = withAuthorsLines(logged.stack);
  return logged;
}

/** From now on, whatever else is written to standard error becomes a line of the log. */
export function captureStandardError(log: Logger): void {
  // Node's warnings, `console.error` and the output of threads all pass through here.
  process.stderr.write = (text: string | Uint8Array, ...rest: unknown[]): boolean => {
    log.warn({ from: "stderr" }, Buffer.from(text).toString().trimEnd());
    rest.find((each): each is () => void => typeof each === "function")?.();
    return true;
  };
  process.on("uncaughtException", (error) => {
    log.fatal({ err: error }, "the server failed");
    process.exit(1);
  });
}
