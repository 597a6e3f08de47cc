import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Refusal } from "../../rules/text/refusal.ts";
import { compile } from "../loader/compile.ts";
import { traceOf } from "../loader/evaluate.ts";
import { isSourceFile, productOf, shownPath } from "../loader/game-file.ts";
import type { Logger } from "../log.ts";
import { hooksIn } from "./application.ts";
import { HOOK_NAMES, type Hooks } from "./hooks.ts";

async function importFile(path: string): Promise<object> {
  if (!isSourceFile(path)) throw new Refusal(`${shownPath(path)}: give the file of the hooks.`);
  const source = productOf(path, (await compile("hooks", [path]))[0]);
  process.setSourceMapsEnabled(true);
  const folder = await mkdtemp(join(tmpdir(), "roomwright-"));
  try {
    const compiled = join(folder, "hooks.mjs");
    await writeFile(compiled, source);
    return (await import(pathToFileURL(compiled).href)) as object;
  } catch (error) {
    throw new Refusal(`${shownPath(path)}: it throws when loaded.\n${traceOf(error)}`);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The hooks that a module exports, by name or in its default export. Throws a `Refusal`. */
export async function loadHooks(file: string, log: Logger): Promise<Hooks> {
  const path = resolve(file);
  const { default: together, ...named } = (await importFile(path)) as { default?: object };
  const exported: Record<string, unknown> = { ...together, ...named };
  const hooks = hooksIn(exported, shownPath(path));
  const choice = `The hooks are ${HOOK_NAMES.join(", ")}`;
  const others = Object.keys(exported).filter((name) => !(name in hooks));
  if (Object.keys(hooks).length === 0) {
    const names = others.join(", ") || "nothing";
    throw new Refusal(`${shownPath(path)}: it exports no hook (it exports ${names}). ${choice}.`);
  }
  for (const name of others.filter((other) => typeof exported[other] === "function")) {
    log.warn({ file: shownPath(path) }, `${name} is no hook, and is never called. ${choice}.`);
  }
  return hooks;
}
