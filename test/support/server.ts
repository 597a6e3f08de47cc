import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { pino } from "pino";
import { roomwrightArguments } from "../../loadtest/faults/programs.ts";
import { BUILT_IN_GAMES } from "../../server/loader/catalog.ts";
import { startServer, type ServerSettings } from "../../server/server.ts";
import { tempFolder } from "./temp-folder.ts";
import { until } from "./until.ts";

/** Its `paths` lead the built-in games' imports of "roomwright" to the sources. */
const TSCONFIG = fileURLToPath(new URL("../../tsconfig.json", import.meta.url));

/** A server in this process, with its store in memory. Only one can run at a time. */
export async function testServer(settings: Partial<ServerSettings> = {}) {
  const logs: string[] = [];
  const log = pino({ level: "debug" }, { write: (line) => void logs.push(line) });
  const defaults = { games: [BUILT_IN_GAMES], port: 0, host: "127.0.0.1", rateLimits: false };
  const server = await startServer({ ...defaults, fsync: false, log, ...settings });
  if (settings.port) await dropStaleConnections(server.url);
  return Object.assign(server, { logs });
}

/** `fetch` may still hold connections to the last server on this port, and fails on one of those. */
async function dropStaleConnections(url: string) {
  await until(() => fetch(`${url}/healthz`, { method: "HEAD" }).catch(() => undefined));
}

export type TestServer = Awaited<ReturnType<typeof testServer>>;

const children = new Set<ReturnType<typeof spawn>>();
process.prependListener("exit", () => children.forEach((child) => child.kill("SIGKILL")));

/** Starts the command line from the sources. */
export function spawnCli(args: string[], env: Record<string, string> = {}, cwd?: string) {
  const child = spawn(process.execPath, [...roomwrightArguments(), ...args], {
    env: { ...process.env, TSX_TSCONFIG_PATH: TSCONFIG, ...env },
    cwd,
  });
  children.add(child);
  const run = {
    child,
    stdout: "",
    stderr: "",
    running: true,
    exited: once(child, "close").then(([code]): number | null => {
      children.delete(child);
      run.running = false;
      return code;
    }),
  };
  child.stdout.on("data", (text) => (run.stdout += text));
  child.stderr.on("data", (text) => (run.stderr += text));
  return run;
}

export async function runCli(args: string[], env: Record<string, string> = {}, cwd?: string) {
  const run = spawnCli(args, env, cwd);
  const code = await run.exited;
  return { code, stdout: run.stdout, stderr: run.stderr };
}

/** `roomwright serve` in a process of its own, which a test may kill and start again. */
export async function spawnServer({
  flags = ["--no-rate-limits"],
  data = tempFolder(),
  port = 0,
  env = {},
}: { flags?: string[]; data?: string; port?: number; env?: Record<string, string> } = {}) {
  const run = spawnCli(["serve", "--port", String(port), "--data", data, ...flags], env);
  const url = await until(() => {
    if (!run.running) throw new Error(`the server ended: ${run.stderr}`);
    return /http:\/\/\S+/.exec(run.stdout)?.[0];
  }, 60_000);
  const taken = Number(new URL(url!).port);
  return Object.assign(run, {
    url: url!,
    data,
    port: taken,
    stop(signal: NodeJS.Signals = "SIGTERM") {
      run.child.kill(signal);
      return run.exited;
    },
    /** Another server on the same port and folder. Stop this one first. */
    again: () => spawnServer({ flags, data, port: taken, env }),
  });
}
