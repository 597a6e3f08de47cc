import { Refusal } from "../../rules/text/refusal.ts";
import { importFile, shownPath, urlOfFile } from "../loader/game-file.ts";
import type { Logger } from "../log.ts";
import { hooksIn } from "./application.ts";
import { HOOK_NAMES, type Hooks } from "./hooks.ts";

/** The hooks that a module exports, by name or in its default export. Throws a `Refusal`. */
export async function loadHooks(file: string, log: Logger): Promise<Hooks> {
  const url = urlOfFile(file);
  const { default: together, ...named } = (await importFile(url)) as { default?: object };
  const exported: Record<string, unknown> = { ...together, ...named };
  const hooks = hooksIn(exported, shownPath(url));
  const choice = `The hooks are ${HOOK_NAMES.join(", ")}`;
  const others = Object.keys(exported).filter((name) => !(name in hooks));
  if (Object.keys(hooks).length === 0) {
    const names = others.join(", ") || "nothing";
    throw new Refusal(`${shownPath(url)}: it exports no hook (it exports ${names}). ${choice}.`);
  }
  for (const name of others.filter((other) => typeof exported[other] === "function")) {
    log.warn({ file: shownPath(url) }, `${name} is no hook, and is never called. ${choice}.`);
  }
  return hooks;
}
