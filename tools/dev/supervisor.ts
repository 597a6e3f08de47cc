import { fork, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { dirname, join, relative, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { printable } from "../../rules/text/printable.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import { listen } from "../../server/http/addresses.ts";
import { compile } from "../../server/loader/compile.ts";
import { isSourceFile, pathsOf, shownPath } from "../../server/loader/game-file.ts";
import {
  siblingModule,
  typeScriptFlags,
  FROM_SOURCES,
  PACKAGE_ROOT,
} from "../../server/package.ts";
import { faultServer } from "./fault-page.ts";
import { BOOT_VARIABLE } from "../../server/dev/reload.ts";
import { watchSources } from "./watch.ts";

const MAIN = fileURLToPath(siblingModule("../../server/main", import.meta.url));
const FAULT_LINES = 40;
const STOP_PATIENCE_MS = 3000;

interface DevFlags {
  port: number;
  host: string;
  hooks?: string;
  site?: string | boolean;
  siteStyle?: string;
  siteLogo?: string;
}

/**
 * Runs the server in a child process, and again when its rules or hooks are saved: matches come
 * back from their journals. A saved view or style only reloads the pages. Resolves to the function
 * that stops it all.
 */
export async function supervise(
  flags: DevFlags,
  games: (string | URL)[],
): Promise<() => Promise<void>> {
  const paths = games.flatMap(pathsOf);
  const files = paths.filter(isSourceFile);
  const folders = paths.filter((path) => !files.includes(path));
  const hooks = flags.hooks === undefined ? [] : [resolve(flags.hooks)].filter(isSourceFile);
  const ofSite = [flags.siteStyle, flags.siteLogo].flatMap((file) => (file ? resolve(file) : []));
  // So that what is compiled here is what the server would compile, and it finds that ready.
  process.env[BOOT_VARIABLE] = "";
  // Settles the port once, so that open pages find every later server.
  const probe = createServer();
  const port = await listen(probe, flags.port, flags.host, "--port");
  await close(probe);

  const buildsSite = FROM_SOURCES && flags.site === undefined;
  let siteIsStale = buildsSite;
  let child: ChildProcess | undefined;
  let standIn: Server | undefined;
  let queue = Promise.resolve();
  let updateIsQueued = false;
  let mustRestart = false;
  /** What the server that is ready runs, apart from the views. */
  let serving: string | undefined;

  function enqueue(work: () => Promise<void>): Promise<void> {
    return (queue = queue.then(work).catch((error: unknown) => console.error(messageOf(error))));
  }

  async function showFault(fault: string): Promise<void> {
    console.error("Save a file to try again.");
    await listen((standIn = faultServer(fault)), port, flags.host, "--port");
  }

  async function stop(): Promise<void> {
    const [running, listening] = [child, standIn];
    child = standIn = serving = undefined;
    if (listening) await close(listening);
    if (!running || running.exitCode !== null || running.signalCode !== null) return;
    // A game's code may be stuck in a loop.
    const patience = setTimeout(() => running.kill("SIGKILL"), STOP_PATIENCE_MS);
    running.kill();
    await once(running, "exit");
    clearTimeout(patience);
  }

  /** Gives what the server would run, or undefined if something does not compile. */
  async function compileAll(): Promise<string | undefined> {
    const [builds, modules] = await Promise.all([compile("game", files), compile("hooks", hooks)]);
    const all = [...builds, ...modules];
    const faulty = all.some(({ fault }) => fault !== undefined);
    const manifests = folders.map((folder) => join(folder, "build.json"));
    sources.follow([...all.flatMap(({ inputs }) => inputs), ...manifests, ...ofSite], faulty);
    if (faulty) return undefined;
    const products = all.map((each) => (each.fault === undefined ? each.product : ""));
    return JSON.stringify(products.map((each) => (typeof each === "string" ? each : each.id)));
  }

  async function update(): Promise<void> {
    updateIsQueued = false;
    const code = await compileAll();
    if (code !== undefined && code === serving && !mustRestart)
      return void child!.send(randomUUID());
    mustRestart = false;
    await stop();
    if (siteIsStale) {
      siteIsStale = false;
      const fault = await buildSite();
      siteIsStale ||= fault !== undefined;
      if (fault !== undefined) return showFault(fault);
    }
    // A fault of the compiler is reported by the server too, as every other is.
    const started = (child = startServer(port, (fault) => {
      if (child === started) serving = undefined;
      void enqueue(async () => (child === started ? showFault(fault) : undefined));
    }));
    started.once("message", () => void (child === started && (serving = code)));
  }

  const sources = watchSources((changes) => {
    const ofFramework = changes.filter((change) => change.ofFramework);
    siteIsStale ||= buildsSite && ofFramework.some(({ file }) => isPartOfSite(file));
    mustRestart ||=
      ofFramework.length > 0 || changes.some(({ file }) => folders.includes(dirname(file)));
    if (updateIsQueued) return;
    updateIsQueued = true;
    console.log(`\n${printable(shownPath(changes[0].file))} changed.`);
    void enqueue(update);
  });
  void enqueue(update);
  return () => sources.close().then(() => enqueue(stop));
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
  return /^(client|rules|match|bots|rooms|schema|vite\.config)\b/.test(
    relative(PACKAGE_ROOT, file),
  );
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
