import { createReadStream, existsSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { MAX_TEXT_LENGTH, readTypedMap, type NuggetsMap } from "../rules/map.ts";
import { DRAWN_MAPS } from "../rules/maps.ts";
import { generateMap } from "../rules/generate.ts";
import { SHIPPED_MAPS } from "../rules/prepare.ts";
import { Refusal, seededRandom } from "roomwright";

/** Enough to tell that a file is too long in any encoding, and no more. */
const MAX_BYTES = 4 * MAX_TEXT_LENGTH + 4;
/** Windows PowerShell saves text as UTF-16. */
const BYTE_ORDER_MARKS: Record<string, string | undefined> = { fffe: "utf-16le", feff: "utf-16be" };

/** The map in a file or, failing that, the shipped map of that name. Throws a `Refusal`. */
export async function loadMap(name: string, seed: string): Promise<NuggetsMap> {
  if (!existsSync(name) && Object.hasOwn(SHIPPED_MAPS, name)) {
    return readTypedMap(DRAWN_MAPS[name] ?? generateMap(seededRandom("map", seed)));
  }
  const bytes = await buffer(createReadStream(name, { end: MAX_BYTES })).catch((error: Error) => {
    const shipped = Object.keys(SHIPPED_MAPS).join(", ");
    throw new Refusal(`${name}: ${error.message}\nGive a map file, or one of: ${shipped}.`);
  });
  const encoding = BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return readTypedMap(new TextDecoder(encoding).decode(bytes), name);
}
