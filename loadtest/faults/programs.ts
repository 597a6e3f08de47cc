import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const PACKAGES: Record<string, string | undefined> = {
  postgres: "postgresql",
  initdb: "postgresql",
  prlimit: "util-linux",
};

/**
 * Looks on the PATH, and where Debian puts programs that are not on it. A variable such as
 * CHROMIUM_BIN names a program that is elsewhere.
 */
export function findProgram(name: string): string | undefined {
  const chosen = process.env[`${name.replaceAll("-", "_").toUpperCase()}_BIN`];
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort() : [];
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    "/usr/sbin",
    ...versions.toReversed().map((version) => join(DEBIAN_POSTGRES, version, "bin")),
  ];
  return chosen ?? folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function adviceFor(missing: string): string {
  if (missing === "valkey-server") return `${missing} is missing: .ci/run shows how to install it`;
  if (/^node\d/.test(missing)) return `${missing} is missing: set ${missing.toUpperCase()}_BIN`;
  return `${missing} is missing: apt-get install ${PACKAGES[missing] ?? missing}`;
}

export function program(name: string): string {
  const path = findProgram(name);
  if (path) return path;
  throw new Error(adviceFor(name));
}

/** Node's arguments for the `roomwright` command: its sources, or a build that is fresh. */
export function roomwrightArguments(): string[] {
  const path = (file: string): string => fileURLToPath(new URL(`../../${file}`, import.meta.url));
  // These two scripts compile first, and the built server starts in half the time.
  if (["test", "bench"].includes(process.env.npm_lifecycle_event ?? ""))
    return [path("bin/roomwright.js")];
  return ["--import", import.meta.resolve("tsx"), path("server/main.ts")];
}
