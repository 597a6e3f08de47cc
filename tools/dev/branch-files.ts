// A branch outlives the server, which restarts at each change of the rules, as a file of JSON lines.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Entry, Header } from "../../rules/journal.ts";

const MAX_FILES = 100;

/** Each line adds entries, and may say what world they led to. The first has the header. */
export interface Line {
  header?: Header;
  entries: Entry[];
  /** The hash of the world. */
  world?: string;
}

export interface BranchFiles {
  append(id: string, line: Line): void;
  /** All its lines as one. */
  read(id: string): (Line & { header: Header }) | undefined;
}

export function branchFiles(folder: string): BranchFiles {
  const fileOf = (id: string): string => join(folder, `${id}.jsonl`);

  function makeRoom(): void {
    mkdirSync(folder, { recursive: true });
    const files = readdirSync(folder)
      .filter((name) => /^\w+\.jsonl$/.test(name))
      .map((name) => join(folder, name));
    files.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    for (const old of files.slice(MAX_FILES - 1)) rmSync(old, { force: true });
  }

  return {
    append(id, line) {
      if (line.header) makeRoom();
      // A line that a killed server left unfinished then spoils no other.
      appendFileSync(fileOf(id), `\n${JSON.stringify(line)}`);
    },
    read(id) {
      if (!/^\w+$/.test(id) || !existsSync(fileOf(id))) return undefined;
      const lines = readFileSync(fileOf(id), "utf8").split("\n").flatMap(parsed);
      const header = lines[0]?.header;
      const entries = lines.flatMap((line) => line.entries);
      return header && { header, entries, world: lines.at(-1)!.world };
    },
  };
}

function parsed(text: string): Line[] {
  try {
    return [JSON.parse(text) as Line];
  } catch {
    return [];
  }
}
