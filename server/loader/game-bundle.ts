import { fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import type { RequestHandler } from "express";
import { Refusal } from "../../rules/text/refusal.ts";
import { shownPath } from "./game-file.ts";
import { siblingModule, typeScriptFlags } from "../package.ts";

/** A game file as browsers get it. Each name is relative to the site's root, and holds a hash. */
export interface Bundle {
  entry: string;
  files: Map<string, Uint8Array>;
}

export type BundlerReply = Bundle | { fault: string };

const BUNDLE_MS = 120_000;

/** Vite runs in a process of its own, since it keeps its memory and changes `NODE_ENV`. */
export function bundleGames(url: string): Promise<Bundle> {
  const bundler = fileURLToPath(siblingModule("./bundler", import.meta.url));
  const child = fork(bundler, [fileURLToPath(url)], {
    execArgv: typeScriptFlags(),
    env: { ...process.env, NODE_ENV: "production" },
    serialization: "advanced",
    timeout: BUNDLE_MS,
  });
  return new Promise((resolve, reject) => {
    const fail = (cause: string): void =>
      reject(new Refusal(`${shownPath(url)}: it does not compile for browsers.\n${cause}`));
    child.once("message", (reply: BundlerReply) => {
      if ("fault" in reply) fail(reply.fault);
      else resolve(reply);
      child.disconnect();
    });
    child.once("error", reject);
    child.once("close", (code, signal) => fail(`Vite ended with ${signal ?? `status ${code}`}.`));
  });
}

export function serveBundles(bundles: Bundle[]): RequestHandler {
  const files = new Map(bundles.flatMap((bundle) => [...bundle.files]));
  return (request, response, next) => {
    const name = request.path.slice(1);
    const bytes = files.get(name);
    if (!bytes) return next();
    response.type(extname(name)).set("Cache-Control", "public, max-age=31536000, immutable");
    response.send(bytes);
  };
}
