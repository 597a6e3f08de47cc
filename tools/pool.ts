import { Piscina } from "piscina";
import { threadEntry } from "../server/package.ts";

/** Threads that run a module's default export. Each starts when it is first needed. */
export function poolOf(module: string, maxThreads: number): Piscina {
  const settings = { minThreads: 0, maxThreads, idleTimeout: 60_000, recordTiming: false };
  return new Piscina({ ...threadEntry(module), ...settings });
}
