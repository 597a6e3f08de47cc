import { fork, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { join, relative, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { printable } from "../../rules/text/printable.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import { listen } from "../../server/http/addresses.ts";
import { isSourceFile, shownPath } from "../../server/loader/game-file.ts";
import {
  siblingModule,
  typeScriptFlags,
  FROM_SOURCES,
  PACKAGE_ROOT,
} from "../../server/package.ts";
import { faultServer } from "./fault-page.ts";
import { BOOT_VARIABLE } from "../../server/dev/reload.ts";
import { projectOf, watchSources } from "./watch.ts";

const MAIN = fileURLToPath(siblingModule("../../server/main", import.meta.url));
const FAULT_LINES = 40;
const STOP_PATIENCE_MS = 3000;

interface DevFlags {
  port: number;
  host: string;
  game?: string[];
  hooks?: string;
  site?: string;
}

/**
 * Runs the server in a child process, and again after each save. Matches come back from their
 * journals as after any restart. Resolves to the function that stops it all.
 */
export async function supervise(flags: DevFlags): Promise<() => Promise<void>> {
  const files = (flags.game ?? []).concat(flags.hooks ?? []).map((file) => resolve(file));
  files.forEach(isSourceFile);
  // Settles the port once, so that open pages find every later server.
  const probe = createServer();
  const port = await listen(probe, flags.port, flags.host, "--port");
  await close(probe);

  const buildsSite = FROM_SOURCES && flags.site === undefined;
  let siteIsStale = buildsSite;
  let child: ChildProcess | undefined;
  let standIn: Server | undefined;
  let queue = Promise.resolve();
  let restartIsQueued = false;

  function enqueue(work: () => Promise<void>): Promise<void> {
    return (queue = queue.then(work).catch((error: unknown) => console.error(messageOf(error))));
  }

  async function showFault(fault: string): Promise<void> {
    console.error("Save a file to try again.");
    await listen((standIn = faultServer(fault)), port, flags.host, "--port");
  }

  async function stop(): Promise<void> {
    const [running, listening] = [child, standIn];
    child = standIn = undefined;
    if (listening) await close(listening);
    if (!running || running.exitCode !== null || running.signalCode !== null) return;
    // A game's code may be stuck in a loop.
    const patience = setTimeout(() => running.kill("SIGKILL"), STOP_PATIENCE_MS);
    running.kill();
    await once(running, "exit");
    clearTimeout(patience);
  }

  async function restart(): Promise<void> {
    restartIsQueued = false;
    await stop();
    if (siteIsStale) {
      siteIsStale = false;
      const fault = await buildSite();
      siteIsStale ||= fault !== undefined;
      if (fault !== undefined) return showFault(fault);
    }
    const started = (child = startServer(port, (fault) => {
      void enqueue(async () => (child === started ? showFault(fault) : undefined));
    }));
  }

  watchSources([...files.map(projectOf), ...(FROM_SOURCES ? [PACKAGE_ROOT] : [])], (changed) => {
    siteIsStale ||= buildsSite && changed.some(isPartOfSite);
    if (restartIsQueued) return;
    restartIsQueued = true;
    console.log(`\n${printable(shownPath(changed[0]))} changed.`);
    void enqueue(restart);
  });
  void enqueue(restart);
  return () => enqueue(stop);
}

/** `ended` gets the last of what the server wrote to standard error. */
function startServer(port: number, ended: (fault: string) => void): ChildProcess {
  const child = fork(MAIN, [...process.argv.slice(2), "--port", String(port)], {
    execArgv: typeScriptFlags(),
    env: { ...process.env, [BOOT_VARIABLE]: randomUUID() },
    stdio: ["ignore", "inherit", "pipe", "ipc"],
  });
  const tail: string[] = [];
  createInterface(child.stderr!).on("line", (line) => {
    const text = readable(line);
    console.error(text);
    if (tail.push(text) > FAULT_LINES) tail.shift();
  });
  return child.once("close", () => ended(tail.join("\n")));
}

/** A line of the JSON log as a sentence, with its error's stack. Other lines stay as they are. */
function readable(line: string): string {
  try {
    const { msg, match, matches, err } = JSON.parse(line) as Record<string, unknown>;
    if (typeof msg !== "string") return line;
    const about = (match ?? matches) as string | number | undefined;
    const stack = (err as { stack?: string } | undefined)?.stack?.split("\n") ?? [];
    return [about === undefined ? msg : `${msg} (${about})`, ...stack].map(printable).join("\n");
  } catch {
    return line;
  }
}

function isPartOfSite(file: string): boolean {
  return /^(client|rules|schema|vite\.config)\b/.test(relative(PACKAGE_ROOT, file));
}

/** Resolves to what went wrong, if anything did. */
async function buildSite(): Promise<string | undefined> {
  const { build } = await import("vite");
  try {
    await build({ configFile: join(PACKAGE_ROOT, "vite.config.ts"), logLevel: "silent" });
    return undefined;
  } catch (error) {
    console.error(messageOf(error));
    return stripVTControlCharacters(messageOf(error));
  }
}

async function close(server: Server): Promise<void> {
  const closed = new Promise((done) => server.close(done));
  server.closeAllConnections();
  await closed;
}
