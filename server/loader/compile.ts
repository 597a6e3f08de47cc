// Has files compiled, unless they are unchanged since the last time. The compiler runs in a process
// of its own, since it keeps its memory and changes `NODE_ENV`.
import { fork } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { BOOT_VARIABLE } from "../dev/reload.ts";
import { PACKAGE_ROOT, siblingModule, typeScriptFlags } from "../package.ts";
import type { Build } from "./build.ts";

const COMPILE_MS = 300_000;
const CACHE = join(PACKAGE_ROOT, "node_modules/.cache/roomwright");
const MAX_CACHED = 100;

/** What each kind of job makes. */
export interface Products {
  /** With no browser part. */
  rules: Build;
  game: Build;
  /** A file of scenes, which also borrows "roomwright/testing". */
  scenes: Build;
  /** The source of an ES module. */
  hooks: string;
}

export interface CompileJob {
  kind: keyof Products;
  files: string[];
}

/** `inputs` are the files that went into it and the folders that it searched, as far as the compiler came. */
export type Compiled<Product = unknown> = { inputs: string[] } & (
  | { product: Product; fault?: undefined }
  | { fault: string }
);

interface Cached {
  compiled: Compiled;
  stamps: string;
}

export async function compile<Kind extends keyof Products>(
  kind: Kind,
  files: string[],
): Promise<Compiled<Products[Kind]>[]> {
  const results = await Promise.all(files.map((file) => recall(kind, file)));
  const stale = files.filter((_file, index) => !results[index]);
  const began = Date.now();
  const fresh = stale.length > 0 ? await runCompiler({ kind, files: stale }) : [];
  // A cache that cannot be written, as in a read-only image, only costs the next start its time.
  await Promise.allSettled(fresh.map((each, index) => remember(kind, stale[index], each, began)));
  return results.map((cached) => cached ?? fresh.shift()) as Compiled<Products[Kind]>[];
}

function runCompiler(job: CompileJob): Promise<Compiled[]> {
  const child = fork(fileURLToPath(siblingModule("../../tools/build/main", import.meta.url)), {
    execArgv: typeScriptFlags(),
    env: { ...process.env, NODE_ENV: "production" },
    // What a game prints as it loads is printed once, by the process that runs it.
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    serialization: "advanced",
    timeout: COMPILE_MS,
  });
  child.send(job);
  return new Promise((resolve, reject) => {
    child.once("message", (results: Compiled[]) => {
      resolve(results);
      child.disconnect();
    });
    child.once("error", reject);
    child.once("close", (code, signal) => {
      const fault = `the compiler ended with ${signal ?? `status ${code}`}.`;
      resolve(job.files.map((file) => ({ fault, inputs: [file] })));
    });
  });
}

function cacheFile(kind: string, file: string): string {
  // A build for development has source maps, which production must not serve.
  const key = JSON.stringify([kind, file, BOOT_VARIABLE in process.env]);
  return join(CACHE, createHash("sha256").update(key).digest("hex").slice(0, 32));
}

/** Unlike the time of modification, no copy or unpacking can set this one back. */
function changedAt(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

async function recall(kind: string, file: string): Promise<Compiled | undefined> {
  try {
    const { compiled, stamps } = deserialize(await readFile(cacheFile(kind, file))) as Cached;
    return compiled.inputs.map(changedAt).join() === stamps ? compiled : undefined;
  } catch {
    // There is none, or another version of Node wrote it.
    return undefined;
  }
}

async function remember(
  kind: string,
  file: string,
  compiled: Compiled,
  began: number,
): Promise<void> {
  const stamps = compiled.inputs.map(changedAt);
  // A file that was saved meanwhile may or may not be in it.
  if (compiled.fault !== undefined || stamps.some((stamp) => stamp >= began)) return;
  await mkdir(CACHE, { recursive: true });
  const target = cacheFile(kind, file);
  const draft = `${target}.${process.pid}`;
  await writeFile(draft, serialize({ compiled, stamps: stamps.join() } satisfies Cached));
  await rename(draft, target);
  const all = (await readdir(CACHE)).map((name) => join(CACHE, name));
  all.sort((a, b) => changedAt(b) - changedAt(a));
  await Promise.all(all.slice(MAX_CACHED).map((old) => rm(old, { force: true })));
}
