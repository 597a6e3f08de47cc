import { existsSync, readdirSync, watch, type FSWatcher } from "node:fs";
import { dirname, join } from "node:path";

const MAX_FOLDERS = 1000;
/** An editor's save is several events. */
const SETTLE_MS = 80;
const IGNORED_FOLDER = /^(\.|node_modules$|dist$)/;
const SOURCE_FILE = /^[^.].*\.([cm]?[jt]sx?|json|css|html|svg|png|jpe?g|webp|txt|map)$/;

/** The folder of the nearest `package.json` or, without one, the file's own. */
export function projectOf(file: string): string {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, "package.json"))) return folder;
  }
  return dirname(file);
}

/** Tells of source files that change. Node's recursive watch would walk `node_modules` too. */
export function watchSources(roots: string[], changed: (files: string[]) => void): void {
  let watchers: FSWatcher[] = [];
  const files = new Set<string>();
  let settling: NodeJS.Timeout | undefined;

  function settled(): void {
    scan();
    if (files.size > 0) changed([...files]);
    files.clear();
  }

  function scan(): void {
    const old = watchers;
    watchers = [];
    const folders = new Set(roots);
    for (const folder of folders) {
      try {
        const watcher = watch(folder, (event, name) => {
          if (name && SOURCE_FILE.test(name)) files.add(join(folder, name));
          // It may be a new folder.
          else if (event !== "rename") return;
          clearTimeout(settling);
          settling = setTimeout(settled, SETTLE_MS);
        });
        watchers.push(watcher.on("error", () => watcher.close()));
        for (const entry of readdirSync(folder, { withFileTypes: true })) {
          const wanted = entry.isDirectory() && !IGNORED_FOLDER.test(entry.name);
          if (wanted && folders.size < MAX_FOLDERS) folders.add(join(folder, entry.name));
        }
      } catch {
        // It has gone, or is not ours to read.
      }
    }
    for (const watcher of old) watcher.close();
  }

  scan();
}
