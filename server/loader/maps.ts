import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { decodeText } from "../../rules/text/text-file.ts";
import type { Game } from "../../match/game.ts";
import type { Logger } from "../log.ts";

const MAX_MAP_FILE_BYTES = 256 * 1024;

/** The operator's maps, and where to say what is wrong with them. */
export interface MapFolder {
  path: string;
  log: Logger;
}

/**
 * A game's maps by name. Only those to offer are enumerable. A file also answers to its full name,
 * and a bad one stays, so that whoever asks for it is told its fault.
 */
export function loadMaps(game: Game, folder?: MapFolder): Record<string, string> {
  // With no prototype, since a client chooses the name that is looked up.
  const texts = Object.assign(Object.create(null) as Record<string, string>, game.maps?.shipped);
  if (!game.maps || !folder) return texts;
  for (const { file, name, text: value } of filesIn(folder.path, game.maps.extension)) {
    const enumerable = passesCheck(game, value, file, folder.log);
    // A bad file does not take the place of a good map of its name.
    if (enumerable || !(name in texts)) {
      Object.defineProperty(texts, name, { value, enumerable, configurable: true });
    }
    if (!(file in texts)) Object.defineProperty(texts, file, { value, configurable: true });
  }
  return texts;
}

function filesIn(folder: string, ending: string): { file: string; name: string; text: string }[] {
  try {
    return readdirSync(folder)
      .sort()
      .flatMap((file) => {
        const extension = file.slice(-ending.length);
        // macOS leaves a hidden `._` twin beside each file that it copies to another system.
        if (file.startsWith(".") || extension.toLowerCase() !== ending) return [];
        const path = join(folder, file);
        const stats = statSync(path);
        if (!stats.isFile()) return [];
        if (stats.size > MAX_MAP_FILE_BYTES) throw new Error(`${file} is over 256 kB`);
        return { file, name: basename(file, extension), text: decodeText(readFileSync(path)) };
      });
  } catch (error) {
    throw new Refusal(`Cannot read the maps in ${folder}: ${messageOf(error)}`);
  }
}

function passesCheck({ name, maps }: Game, text: string, file: string, log: Logger): boolean {
  try {
    for (const warning of maps!.check?.(text, file) ?? []) log.warn({ game: name }, warning);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    log.warn({ game: name }, `${error.message}; this map is not offered`);
    return false;
  }
}
