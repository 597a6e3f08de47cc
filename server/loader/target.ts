import { existsSync } from "node:fs";
import { Refusal } from "../../rules/text/refusal.ts";
import { BUILT_IN_GAMES, loadCatalog, type Offering } from "./catalog.ts";

/** The built-in game of this name, or every game that this file exports. */
export async function offeringsOf(target: string): Promise<Offering[]> {
  if (/^[\w-]+$/.test(target)) {
    const builtIn = await loadCatalog([BUILT_IN_GAMES]);
    if (builtIn.has(target)) return [builtIn.get(target)!];
    const names = [...builtIn.keys()].join(", ");
    if (!existsSync(target))
      throw new Refusal(`"${target}" is neither a file nor one of ${names}.`);
  }
  return [...(await loadCatalog([target])).values()];
}
