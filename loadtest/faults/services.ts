// Redis, PostgreSQL and nginx of one's own, on loopback, for the fault run and the tests.

import { execFileSync, spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { program } from "./programs.ts";

const START_TIMEOUT_MS = 60_000;

/**
 * A port below the range that the system hands out, so that no outgoing connection can take it
 * while its server is down.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const probe = createServer().listen(12_000 + Math.floor(Math.random() * 20_000), "127.0.0.1");
    try {
      await once(probe, "listening");
    } catch {
      continue;
    }
    const { port } = probe.address() as AddressInfo;
    await new Promise((resolve) => probe.close(resolve));
    return port;
  }
}

const children = new Map<ChildProcess, NodeJS.Signals>();
const folders: string[] = [];
process.once("exit", () => {
  children.forEach((signal, child) => child.kill(signal));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** It is deleted when this process ends. */
export function folderFor(name: string): string {
  folders.push(mkdtempSync(join(tmpdir(), `roomwright-${name}-`)));
  return folders.at(-1)!;
}

export interface Child {
  process: ChildProcess;
  /** The end of what it has printed. */
  output(): string;
  /** Sends the signal, and waits for the exit. */
  end(signal?: NodeJS.Signals): Promise<void>;
}

/** Starts a program and waits until `isUp` resolves. It gets `lastSignal` when this process ends. */
export async function launch(
  command: string[],
  isUp: () => Promise<unknown>,
  { lastSignal = "SIGKILL", ...options }: SpawnOptions & { lastSignal?: NodeJS.Signals } = {},
): Promise<Child> {
  const child = spawn(command[0], command.slice(1), options);
  children.set(child, lastSignal);
  const exited = once(child, "exit").then(() => void children.delete(child));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (data) => (output = (output + data).slice(-200_000)));
  }
  const end = (signal = lastSignal): Promise<void> => (child.kill(signal), exited);
  for (const deadline = Date.now() + START_TIMEOUT_MS; ; await sleep(40)) {
    try {
      await isUp();
      return { process: child, output: () => output, end };
    } catch {
      if (children.has(child) && Date.now() < deadline) continue;
      await end();
      throw new Error(`${command[0]} did not start:\n${output}`);
    }
  }
}

export async function accepts(port: number): Promise<void> {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  socket.destroy();
}

export interface Service {
  url: string;
  port: number;
  /** Ends it as a crash would. */
  crash(): Promise<void>;
  /** Starts it again, on the same port. */
  start(): Promise<void>;
  remove(): Promise<void>;
}

async function service(url: string, run: () => Promise<Child>): Promise<Service> {
  let child = await run();
  return {
    url,
    port: Number(new URL(url).port),
    crash: () => child.end(),
    start: async () => void (child = await run()),
    remove: () => child.end(),
  };
}

/** It keeps nothing, so it comes back empty. */
export async function startRedis(name = "redis-server", more: string[] = []): Promise<Service> {
  const port = await freePort();
  const folder = folderFor("redis");
  const flags = ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", "--dir", folder];
  const command = [program(name), ...flags, ...more];
  return service(`redis://127.0.0.1:${port}`, () => launch(command, () => accepts(port)));
}

export async function ask<Row>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url);
  client.on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows as Row[];
  } finally {
    await client.end();
  }
}

export interface PostgresService extends Service {
  /** Makes an empty database, and gives its URL. */
  createDatabase(): Promise<string>;
}

export async function startPostgres(): Promise<PostgresService> {
  const port = await freePort();
  const folder = folderFor("postgres");
  const user: SpawnOptions = { cwd: folder };
  // PostgreSQL refuses to run as root.
  if (process.getuid?.() === 0) {
    [user.uid, user.gid] = ["-u", "-g"].map((flag) =>
      Number(execFileSync("id", [flag, "postgres"])),
    );
    chownSync(folder, user.uid, user.gid);
  }
  const setUp = [
    "-D",
    folder,
    "-U",
    "roomwright",
    "-A",
    "trust",
    "-E",
    "UTF8",
    "--no-locale",
    "-N",
  ];
  execFileSync(program("initdb"), setUp, { ...user, stdio: "pipe" });
  // Without fsync a commit still outlives a crash of PostgreSQL, though not one of the machine.
  const flags = ["-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", "", "-F", "-B", "32MB"];
  const root = `postgres://roomwright@127.0.0.1:${port}`;
  const url = `${root}/postgres`;
  const command = [program("postgres"), ...flags];
  const run = (): Promise<Child> =>
    launch(command, () => ask(url, "SELECT 1"), { ...user, lastSignal: "SIGQUIT" });
  let databases = 0;
  return {
    ...(await service(url, run)),
    async createDatabase() {
      const name = `store${databases++}`;
      await ask(url, `CREATE DATABASE ${name}`);
      return `${root}/${name}`;
    },
  };
}
