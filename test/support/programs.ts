import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const PACKAGES: Record<string, string> = { postgres: "postgresql", initdb: "postgresql" };

function folders() {
  const postgres = "/usr/lib/postgresql";
  const versions = existsSync(postgres) ? readdirSync(postgres).sort().reverse() : [];
  const path = process.env.PATH!.split(delimiter);
  return [...path, "/usr/sbin", ...versions.map((version) => join(postgres, version, "bin"))];
}

/** A variable such as CHROMIUM_BIN names a program that is elsewhere. */
export function findProgram(name: string) {
  const chosen = process.env[`${name.replaceAll("-", "_").toUpperCase()}_BIN`];
  return (
    chosen ??
    folders()
      .map((folder) => join(folder, name))
      .find(existsSync)
  );
}

/** Call it first in a `describe`: without these programs the suite is skipped, or fails in CI. */
export function needs(...names: string[]) {
  before(function () {
    const missing = names.find((name) => !findProgram(name));
    if (!missing) return;
    const advice = `${missing} is missing: apt-get install ${PACKAGES[missing] ?? missing}`;
    if (process.env.CI) throw new Error(advice);
    console.log(`      skipped, since ${advice}`);
    this.skip();
  });
}
