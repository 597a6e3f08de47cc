import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";

/**
 * The number of what a build takes from the framework: the modules of `LENT`, and on the server the
 * `Host` of evaluate.ts. Stores hold builds, so under one number that may only grow.
 */
export const INTERFACE = 1;

/** The modules that a build does not bundle, and the site's file for each. */
export const LENT = {
  roomwright: "lent/roomwright.js",
  "roomwright/client": "lent/client.js",
  zod: "lent/zod.js",
  "@colyseus/schema": "lent/schema.js",
};

/** The part of a build that a server runs. */
export interface ServerPart {
  /** The hash of `script`. It names the build. */
  id: string;
  interface: number;
  /** The body of an async function. */
  script: string;
  /** The script's source map, whose paths start at the game file's folder. */
  map: string;
  /** The game file, if it is on this machine. */
  file?: string;
}

/** The part that browsers get. Each name is relative to the site's root, and holds a hash. */
export interface BrowserPart {
  entry: string;
  files: Map<string, Uint8Array>;
}

/** A game file and all that it imports. Commands that draw nothing build no browser part. */
export interface Build extends ServerPart {
  browser?: BrowserPart;
}

export function idOf(script: string): string {
  return createHash("sha256").update(`${INTERFACE}\n${script}`).digest("hex").slice(0, 20);
}

const MANIFEST = "build.json";
const SCRIPT = "rules.js";
const MAP = "rules.js.map";

const manifestShape = z.object({
  id: z.string(),
  interface: z.int(),
  entry: z.string(),
  files: z.array(z.string().regex(/^games\/[^/\\]+$/)),
});

export function isBuildFolder(folder: string): boolean {
  return existsSync(join(folder, MANIFEST));
}

export function readBuild(folder: string): Required<Omit<Build, "file">> {
  const text = (name: string): string => readFileSync(join(folder, name), "utf8");
  try {
    const { entry, files, ...named } = manifestShape.parse(JSON.parse(text(MANIFEST)));
    const script = text(SCRIPT);
    if (named.interface === INTERFACE && idOf(script) !== named.id) {
      throw new Error(`${SCRIPT} has changed since it was built`);
    }
    const read = new Map(files.map((name) => [name, readFileSync(join(folder, name))]));
    return { ...named, script, map: text(MAP), browser: { entry, files: read } };
  } catch (error) {
    const cause = error instanceof z.ZodError ? `${MANIFEST} is not a build's` : messageOf(error);
    throw new Refusal(`${folder}: this build is damaged (${cause}). Run roomwright build again.`);
  }
}

/** Replaces the build that the folder holds. Throws if it holds anything else. */
export function writeBuild(folder: string, build: Build): void {
  const { entry, files } = build.browser!;
  mkdirSync(folder, { recursive: true });
  const own = isBuildFolder(folder) ? [MANIFEST, SCRIPT, MAP, "games"] : [];
  const foreign = readdirSync(folder).find((name) => !own.includes(name) && name[0] !== ".");
  if (foreign) throw new Error(`it holds ${foreign}, which is no part of a build`);
  rmSync(join(folder, "games"), { recursive: true, force: true });
  const manifest = { id: build.id, interface: build.interface, entry, files: [...files.keys()] };
  const all: [string, string | Uint8Array][] = [
    [MANIFEST, `${JSON.stringify(manifest, null, 2)}\n`],
    [SCRIPT, build.script],
    [MAP, build.map],
    ...files,
  ];
  for (const [name, content] of all) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
