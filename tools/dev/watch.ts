import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { watch } from "chokidar";
import { FROM_SOURCES, PACKAGE_ROOT } from "../../server/package.ts";

/** An editor's save is several events. */
const SETTLE_MS = 80;
const SETTINGS = /[\\/](tsconfig|package)\.json$/;
const FRAMEWORK = "rules match bots schema rooms store server tools client vite.config.ts".split(
  " ",
);

export interface Change {
  file: string;
  /** In a checkout: it is one of Roomwright's own. */
  ofFramework: boolean;
}

export interface Sources {
  /** The files that the builds read, and the folders that they search. After a fault, a new file beside one may be what was missing. */
  follow(inputs: string[], faulty: boolean): void;
  close(): Promise<unknown>;
}

export function watchSources(changed: (changes: Change[]) => void): Sources {
  let followed = new Set<string>();
  let isFaulty = false;
  const changes: Change[] = [];
  let settling: NodeJS.Timeout | undefined;

  function note(file: string, ofFramework: boolean): void {
    changes.push({ file, ofFramework });
    clearTimeout(settling);
    settling = setTimeout(() => changed(changes.splice(0)), SETTLE_MS);
  }

  const known = new Set<string>();
  /** Those above the project are watched only for their settings, and may hold thousands of files. */
  let ofSources = new Set<string>();
  const ignored = (path: string): boolean =>
    !known.has(path) && !followed.has(path) && !ofSources.has(dirname(path));
  const settings = { ignoreInitial: true, ignorePermissionErrors: true };
  // Folders, since a file that is watched by itself is lost when it is deleted.
  const folders = watch([], { ...settings, depth: 0, ignored }).on("all", (event, file) => {
    const isSought = event !== "change" && followed.has(dirname(file));
    if (followed.has(file) || isSought || (isFaulty && event === "add")) note(file, false);
  });
  const own = FROM_SOURCES ? FRAMEWORK.map((name) => join(PACKAGE_ROOT, name)) : [];
  const framework = watch(own, settings).on("all", (_event, file) => note(file, true));

  return {
    follow(inputs, faulty) {
      // Installed packages change only all at once, and are thousands of files.
      const files = inputs.filter((file) => !/[\\/]node_modules[\\/]/.test(file));
      followed = new Set(faulty ? [...followed, ...files] : files);
      isFaulty = faulty;
      const folderOf = (file: string): string => (isFolder(file) ? file : dirname(file));
      ofSources = new Set([...followed].filter((file) => !SETTINGS.test(file)).map(folderOf));
      for (const folder of files.map(folderOf)) {
        // Chokidar may take the root for deleted, and then drops every folder that it watches below.
        const isBareRoot = dirname(folder) === folder && !ofSources.has(folder);
        if (known.has(folder) || isBareRoot) continue;
        known.add(folder);
        folders.add(folder);
      }
    },
    close() {
      clearTimeout(settling);
      return Promise.all([folders.close(), framework.close()]);
    },
  };
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}
